package org.shardscope.app.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextArea;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.Form;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.schema.Migration;
import org.shardscope.client.admin.schema.MigrationCommand;
import org.shardscope.client.admin.schema.SchemaChange;
import org.shardscope.client.admin.schema.SchemaChange.Strategy;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.value.SqlError;

/** Submits schema changes, and gives commands to the online ones. */
final class MigrationActions {
    private final AdminWorkspace workspace;
    private final Node anchor;
    private final Runnable onChange;
    private final Consumer<String> onSubmitted;

    /** Kept until it has been applied, so that a mistake or a second thought costs no typing. */
    private String unapplied = "";

    /** {@code onSubmitted} gets the id of the new migration. */
    MigrationActions(AdminWorkspace workspace, Node anchor, Runnable onChange, Consumer<String> onSubmitted) {
        this.workspace = workspace;
        this.anchor = anchor;
        this.onChange = onChange;
        this.onSubmitted = onSubmitted;
    }

    void submit() {
        String keyspace = workspace.keyspaceProperty().get();
        Form form = new Form(anchor, "Change the schema of " + keyspace);
        TextArea sql = form.lines("change-sql", "Statements", "ALTER TABLE …");
        sql.setText(unapplied);
        ComboBox<Strategy> strategy =
                form.choice("strategy", "How", List.of(Strategy.values()), MigrationActions::name);
        form.explain(() -> meaning(strategy.getValue()));
        Optional<SchemaChange> change =
                form.ask(() -> new SchemaChange(keyspace, statements(sql.getText()), Form.chosen(strategy)));
        unapplied = sql.getText();
        change.ifPresent(this::submit);
    }

    static List<String> statements(String sql) throws Form.Problem {
        List<String> statements = new ArrayList<>();
        try {
            for (Script.Piece piece : Script.splitFile(sql, Dialect.MYSQL)) {
                Form.require(
                        Parser.parse(piece.text(), Dialect.MYSQL) instanceof Ddl ddl
                                && ddl.kind().belongsInKeyspace(),
                        "Line " + piece.line() + ": only tables, views and indexes can be changed here.");
                statements.add(piece.text());
            }
        } catch (SqlError e) {
            throw new Form.Problem(Words.reason(e));
        }
        Form.require(!statements.isEmpty(), "");
        return statements;
    }

    private static String name(Strategy strategy) {
        return switch (strategy) {
            case ONLINE -> "Online";
            case ONLINE_POSTPONED -> "Online, and postpone the cut-over";
            case ONLINE_UNLAUNCHED -> "Online, and postpone the launch";
            case DIRECT -> "Direct";
        };
    }

    private static String meaning(Strategy strategy) {
        return switch (strategy) {
            case ONLINE -> "Each shard copies the table in the background, and holds writes briefly to swap it in.";
            case ONLINE_POSTPONED ->
                "Each shard copies the table in the background, and swaps it in once you choose Complete.";
            case ONLINE_UNLAUNCHED -> "Nothing happens until you choose Launch.";
            case DIRECT ->
                "Each primary runs it at once. It may lock the table and make replicas lag, and cannot be cancelled.";
        };
    }

    private void submit(SchemaChange change) {
        List<String> ids = new CopyOnWriteArrayList<>();
        Action action = new Action(
                "Change the schema of " + change.keyspace(),
                meaning(change.strategy()) + "\n\n" + String.join(";\n", change.statements()),
                change.strategy() == Strategy.DIRECT ? "Run now" : "Submit",
                _ -> {
                    ids.addAll(workspace.admin().migrations().submit(change));
                    return ids.isEmpty() ? "It ran on every shard." : "Submitted as " + String.join(", ", ids) + ".";
                });
        workspace.actions().perform(action, outcome -> {
            if (outcome.done()) {
                unapplied = "";
            }
            ids.stream().findFirst().ifPresent(onSubmitted);
            onChange.run();
        });
    }

    static String verb(MigrationCommand command) {
        return switch (command) {
            case LAUNCH -> "Launch";
            case POSTPONE -> "Postpone";
            case COMPLETE -> "Complete";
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
                    case CANCEL ->
                        "The copy is abandoned, and the table stays as it is."
                                + (complete == 0
                                        ? ""
                                        : " It is complete on " + Words.count(complete, "shard")
                                                + ", so the shards will differ.");
                    case RETRY -> "It starts anew on the shards where it failed or was cancelled.";
                    case CLEAN_UP ->
                        "Its spare table and its stream are dropped within a few minutes. It can then no longer be reverted.";
                };
        Action action = new Action(
                verb(command) + " the change of " + migration.keyspace() + "." + migration.table(),
                consequence + "\n\n" + migration.uuid() + "\n" + migration.statement(),
                verb(command) + " the change",
                Action.doing(
                        () -> workspace.admin().migrations().command(migration, command),
                        "The shards have been told."));
        if (command == MigrationCommand.POSTPONE) {
            workspace.actions().performHarmless(action, _ -> onChange.run());
        } else {
            workspace.actions().perform(action, _ -> onChange.run());
        }
    }
}
