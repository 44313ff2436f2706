package org.shardscope.app.schema;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalDouble;
import javafx.scene.Node;
import javafx.scene.control.TextArea;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.schema.Migration;
import org.shardscope.client.admin.schema.Migration.ShardRun;
import org.shardscope.client.admin.schema.Migration.State;
import org.shardscope.client.admin.schema.MigrationCommand;

/** The keyspace's online schema changes, and the chosen one shard by shard. */
final class MigrationsPane implements AdminPane {
    private final MigrationsViewModel model;
    private final Rows<Migration> list = new Rows<Migration>("migrations", Migration::uuid)
            .text(
                    "Submitted",
                    150,
                    migration -> migration.submitted().map(Words::moment).orElse("Unknown"))
            .wide("Statement", 420, Migration::statement)
            .status("State", 230, MigrationsPane::status)
            .progress("Slowest shard", 130, migration -> progress(migration.progress()))
            .number("Time left", 100, MigrationsPane::timeLeft);
    private final Rows<ShardRun> shards = new Rows<ShardRun>("migration-shards", ShardRun::shard)
            .text("Shard", 200, run -> run.shard() + (run.serving() ? "" : " (not serving)"))
            .status(
                    "State",
                    190,
                    run -> run.serving()
                            ? status(run.state())
                            : new Status(status(run.state()).text(), Tone.NEUTRAL))
            .progress(
                    "Progress",
                    130,
                    run -> progress(
                            run.state() == State.FAILED || run.state() == State.CANCELLED
                                    ? OptionalDouble.empty()
                                    : OptionalDouble.of(run.progress())))
            .count("Rows copied", 125, ShardRun::rowsCopied)
            .wide("Message", 400, ShardRun::note);
    private final TextArea details = Widgets.readable("migration-details");
    private final VBox root = Layouts.column();

    MigrationsPane(AdminWorkspace workspace) {
        model = new MigrationsViewModel(workspace, list::select);
        list.follow(
                model.migrations(),
                all -> all,
                StateView.empty(
                        Feather.LAYERS,
                        "No online schema changes",
                        "Direct changes are listed only in the audit log."));

        list.selectedProperty()
                .subscribe(migration ->
                        shards.show(migration.map(Migration::shards).orElse(List.of())));
        list.selectedProperty().subscribe(_ -> describe());
        shards.selectedProperty().subscribe(_ -> describe());
        details.setPrefHeight(62);
        details.setMinHeight(Region.USE_PREF_SIZE);
        HBox commands = Layouts.row();
        for (MigrationCommand command : MigrationCommand.values()) {
            commands.getChildren()
                    .add(list.button(
                            command.name().toLowerCase(Locale.ROOT).replace('_', '-') + "-migration",
                            MigrationsViewModel.verb(command),
                            migration -> model.allows(migration, command),
                            migration -> model.command(migration, command)));
        }
        if (workspace.capabilities().revertsMigrations()) {
            commands.getChildren()
                    .add(list.button(
                            "revert-migration",
                            "Revert",
                            migration -> migration.state() == State.COMPLETE,
                            model::revert));
        }
        Panel chosen = new Panel("By shard", new VBox(Layouts.even(shards.view()), details), new Spacer(), commands);
        Widgets.showWhile(chosen, list.selectedProperty().map(Optional::isPresent));
        root.getChildren()
                .addAll(
                        Layouts.even(new Panel(
                                "Online schema changes",
                                list.view(),
                                new Spacer(),
                                Widgets.mainButton("new-change", "New change…", model::submit))),
                        Layouts.even(chosen));
    }

    private void describe() {
        String note = shards.selected()
                .filter(run -> !run.note().isEmpty())
                .map(run -> "\n" + run.shard() + ": " + run.note())
                .orElse("");
        Widgets.update(
                details,
                list.selected()
                        .map(migration ->
                                migration.uuid() + ", " + migration.strategy() + note + "\n" + migration.statement())
                        .orElse(""));
    }

    /** Says on how many shards, where some have ended otherwise than the others. */
    static Status status(Migration migration) {
        State state = migration.state();
        Status status = status(state);
        long count = migration.shardsIn(state);
        int all = migration.counted().size();
        return count == all || !state.ended()
                ? status
                : new Status(status.text() + " on " + count + " of " + all + " shards", Tone.DANGER);
    }

    private static Status status(State state) {
        return switch (state) {
            case FAILED -> new Status("Failed", Tone.DANGER);
            case UNKNOWN -> new Status("Unknown", Tone.WARNING);
            case RUNNING -> new Status("Running", Tone.ACCENT);
            case QUEUED -> new Status("Queued", Tone.ACCENT);
            case AWAITING_LAUNCH -> new Status("Waiting for launch", Tone.WARNING);
            case AWAITING_COMPLETION -> new Status("Ready to complete", Tone.WARNING);
            case CANCELLED -> new Status("Cancelled", Tone.NEUTRAL);
            case COMPLETE -> new Status("Complete", Tone.SUCCESS);
        };
    }

    private static Rows.Progress progress(OptionalDouble share) {
        return new Rows.Progress(share, share.isPresent() ? (int) (share.getAsDouble() * 100) + "%" : Words.NONE);
    }

    private static String timeLeft(Migration migration) {
        return migration.state() == State.RUNNING
                ? migration.timeLeft().map(Words::span).orElse("Unknown")
                : Words.NONE;
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void tick() {
        model.migrations().tick();
    }
}
