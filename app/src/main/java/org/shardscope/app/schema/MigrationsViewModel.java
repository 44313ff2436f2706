package org.shardscope.app.schema;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.Migration;
import org.shardscope.client.admin.schema.MigrationCommand;

/** The keyspace's online schema changes: it lists them, submits new ones and gives them commands. */
final class MigrationsViewModel {

    private final AdminWorkspace workspace;
    private final Polled<List<Migration>> migrations;
    private final Consumer<String> onSubmitted;

    /** Kept until it has been applied, so that a second thought costs no typing. */
    private final StringProperty unapplied = new SimpleStringProperty("");

    /** {@code onSubmitted} gets the id of each new migration. */
    MigrationsViewModel(AdminWorkspace workspace, Consumer<String> onSubmitted) {
        this.workspace = workspace;
        this.onSubmitted = onSubmitted;
        migrations = new Polled<>(workspace.tasks());
        workspace.keyspaceProperty().subscribe(name -> migrations.readFrom(() -> read(name)));
    }

    private List<Migration> read(String keyspace) throws ClusterException {
        return workspace.admin().migrations().of(workspace.keyspace(keyspace));
    }

    Polled<List<Migration>> migrations() {
        return migrations;
    }

    void submit() {
        submission().propose(unapplied, List.of(), outcome -> {
            if (outcome.done()) {
                unapplied.set("");
            }
            migrations.refresh();
        });
    }

    private SchemaSubmission submission() {
        return new SchemaSubmission(workspace, workspace.keyspaceProperty().get(), Optional.empty(), onSubmitted);
    }

    boolean allows(Migration migration, MigrationCommand command) {
        return migration.allows(command)
                && (command != MigrationCommand.POSTPONE
                        || workspace.capabilities().postponesCutOver());
    }

    static String verb(MigrationCommand command) {
        return switch (command) {
            case LAUNCH -> "Launch";
            case POSTPONE -> "Postpone";
            case COMPLETE -> "Complete";
            case FORCE_CUT_OVER -> "Force the cut-over";
            case CANCEL -> "Cancel";
            case RETRY -> "Retry";
            case CLEAN_UP -> "Clean up";
        };
    }

    void command(Migration migration, MigrationCommand command) {
        long complete = migration.shardsIn(Migration.State.COMPLETE);
        String consequence =
                switch (command) {
                    case LAUNCH -> "Every shard begins it.";
                    case POSTPONE -> "Shards that have not cut over yet wait until you choose Complete.";
                    case COMPLETE ->
                        "Each shard swaps in the new table as soon as it is ready, and holds writes briefly to do so.";
                    case FORCE_CUT_OVER ->
                        "As soon as a shard is ready to swap in the new table, the transactions and queries that stand in the way are ended. Their clients get errors, and their work is rolled back. This cannot be taken back.";
                    case CANCEL ->
                        "The copy is abandoned, and the table stays as it is."
                                + (complete == 0
                                        ? ""
                                        : " It is complete on " + Words.count(complete, "shard")
                                                + ", so the shards will differ.");
                    case RETRY -> "It starts anew on the shards where it failed or was cancelled.";
                    case CLEAN_UP ->
                        "Its spare table and its stream are dropped within a few minutes."
                                + (workspace.capabilities().revertsMigrations()
                                        ? " It can then no longer be reverted."
                                        : "");
                };
        String verb = verb(command) + (command == MigrationCommand.FORCE_CUT_OVER ? "" : " the change");
        Action action = new Action(
                        verb + " of " + migration.keyspace() + "." + migration.table(),
                        consequence,
                        verb,
                        Action.doing(
                                () -> workspace.admin().migrations().command(migration, command),
                                "The shards took the order. The list shows what each does."))
                .withDetails(identity(migration))
                .thatOnlyStarts();
        if (command == MigrationCommand.POSTPONE) {
            workspace.actions().performHarmless(action, _ -> migrations.refresh());
        } else {
            workspace.actions().perform(action, _ -> migrations.refresh());
        }
    }

    private static String identity(Migration migration) {
        return migration.uuid() + "\n" + migration.statement();
    }

    /** Vitess accepts any revert, and fails it later, shard by shard. So what would fail it is looked for first. */
    void revert(Migration shown) {
        String title = "Revert the change of " + shown.keyspace() + "." + shown.table();
        SchemaSubmission submission = submission();
        Callable<Action> check = () -> {
            List<Migration> all = read(shown.keyspace());
            Migration migration = all.stream()
                    .filter(each -> each.uuid().equals(shown.uuid()))
                    .findFirst()
                    .orElseThrow(() -> new InvalidEntry("The change is no longer listed."));
            Optional<String> obstacle = migration.obstacleToRevert(all);
            InvalidEntry.unless(obstacle.isEmpty(), obstacle.orElse(""));
            return new Action(
                            title,
                            "A new online change takes the table back to its earlier definition. After an ALTER, it keeps the rows written since, for which each primary must still have its binary logs.",
                            "Revert the change",
                            _ -> submission.submitted(
                                    workspace.admin().migrations().revert(migration)))
                    .withWarnings(
                            List.of(
                                    "What the change added goes, be it a column or a whole table, with all that was stored in it."))
                    .withDetails(identity(migration))
                    .thatOnlyStarts();
        };
        workspace
                .actions()
                .proposeChecked(
                        new FormModel(title + "?", "Revert the change"), () -> check, _ -> migrations.refresh());
    }
}
