package org.shardscope.app.operations;

import atlantafx.base.controls.Spacer;
import java.util.ArrayList;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.Backup;
import org.shardscope.client.admin.wire.Wire;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Shard;

/** The backups of the keyspace's shards. It reads them when it is opened and after each action, as listing them can cost money. */
final class BackupsPane implements AdminPane {
    private final AdminWorkspace workspace;
    private final Polled<FanOut<Shard, List<Backup>>> backups;
    private final Rows<Backup> list = new Rows<Backup>("backups", backup -> backup.shard() + "/" + backup.name())
            .text("Shard", 110, Backup::shard)
            .text("Taken", 160, backup -> backup.taken().map(Words::moment).orElse("Unknown"))
            .number("Age", 110, backup -> backup.taken().map(Words::age).orElse("Unknown"))
            .text("From tablet", 170, Backup::tablet)
            .wide(
                    "Name",
                    420,
                    backup -> backup.name() + backup.flaw().map("  ·  "::concat).orElse(""));
    private final VBox root = Layouts.column();

    BackupsPane(AdminWorkspace workspace) {
        this.workspace = workspace;
        backups = new Polled<>(workspace.tasks());
        BackupActions actions = new BackupActions(workspace, root, backups::refresh);
        Label gaps = Widgets.notice("backup-gaps", Tone.WARNING);
        backups.stateProperty()
                .subscribe(state ->
                        gaps.setText(state.value().map(BackupsPane::gaps).orElse("")));
        list.follow(backups, BackupsPane::all, StateView.empty(Feather.ARCHIVE, "No backups were found", ""));
        HBox buttons = Layouts.row(
                Widgets.smallButton("refresh-backups", "Refresh", this::shown),
                list.button(
                        "remove-backup",
                        "Remove…",
                        _ -> true,
                        backup -> actions.remove(backup, list.view().getItems())),
                list.button(
                        "restore-backup", "Restore…", backup -> backup.flaw().isEmpty(), actions::restore),
                Widgets.mainButton("take-backup", "Take backup…", actions::take));
        root.getChildren().addAll(gaps, Layouts.even(new Panel("Backups", list.view(), new Spacer(), buttons)));
        workspace.keyspaceProperty().subscribe((_, _) -> {
            if (root.getScene() != null) {
                shown();
            }
        });
    }

    private static List<Backup> all(FanOut<Shard, List<Backup>> replies) {
        return replies.answers().values().stream().flatMap(List::stream).toList();
    }

    private static String gaps(FanOut<Shard, List<Backup>> replies) {
        List<String> sentences = new ArrayList<>();
        List<String> bare = replies.answers().entrySet().stream()
                .filter(shard -> shard.getKey().serving() && shard.getValue().isEmpty())
                .map(shard -> shard.getKey().name())
                .toList();
        if (!bare.isEmpty() && !all(replies).isEmpty()) {
            sentences.add("There is no backup of " + Words.list(bare) + ".");
        }
        Wire.reasons(replies).values().stream()
                .findFirst()
                .ifPresent(reason -> sentences.add("The backups of "
                        + Words.list(replies.failures().keySet().stream()
                                .map(Shard::name)
                                .toList()) + " are unknown: " + reason));
        return String.join(" ", sentences);
    }

    @Override
    public Node view() {
        return root;
    }

    /** The ages go on, though the list is not read again. */
    @Override
    public void tick() {
        list.view().refresh();
    }

    @Override
    public void shown() {
        String name = workspace.keyspaceProperty().get();
        backups.readFrom(() -> FanOut.ask(
                workspace.currentKeyspace(name).shards(), workspace.admin().backups()::of));
    }
}
