package org.shardscope.app.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.property.Property;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.Capabilities;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.Migrations;
import org.shardscope.client.admin.schema.SchemaChange;
import org.shardscope.client.admin.schema.SchemaChange.Strategy;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.value.SqlError;

/**
 * The form that takes DDL to a keyspace, to one of its shards, or to a plain server's database.
 *
 * @param shard empty for all
 * @param onSubmitted gets the id of the first new migration
 */
record SchemaSubmission(
        AdminWorkspace workspace, String keyspace, Optional<String> shard, Consumer<String> onSubmitted) {
    /** The form edits {@code draft}. {@code warnings} are about the text that it starts with. */
    void propose(Property<String> draft, List<String> warnings, Consumer<Outcome> onEnd) {
        FormModel form = new FormModel(title(), "Submit");
        FormField.Text sql = form.sql("change-sql", "Statements", "ALTER TABLE …");
        String first = draft.getValue();
        sql.set(first);
        sql.valueProperty().subscribe(draft::setValue);
        Capabilities able = workspace.capabilities();
        boolean online = shard.isPresent() ? able.migratesOneShard() : able.sharded();
        FormField.Choice<Strategy> strategy = form.choice(
                "strategy",
                "How",
                online ? List.of(Strategy.values()) : List.of(Strategy.DIRECT),
                SchemaSubmission::name);
        form.explain(() -> strategy.get().map(this::meaning).orElse(""));
        workspace
                .actions()
                .propose(
                        form,
                        () -> action(sql.get(), strategy.chosen(), sql.get().equals(first) ? warnings : List.of()),
                        onEnd);
    }

    private String title() {
        return "Change the schema of " + keyspace + shard.map("/"::concat).orElse("");
    }

    private Action action(String sql, Strategy strategy, List<String> known) throws InvalidEntry {
        Dialect dialect =
                workspace.admin().client().server().map(ParsedSql::dialectOf).orElse(Dialect.DEFAULT);
        List<String> statements = new ArrayList<>();
        List<String> emptied = new ArrayList<>();
        try {
            for (Script.Piece piece : Script.splitFile(sql, dialect)) {
                if (!(Parser.parse(piece.text(), dialect) instanceof Ddl ddl)
                        || !ddl.kind().belongsInKeyspace()) {
                    throw new InvalidEntry(
                            "Line " + piece.line() + ": only tables, views and indexes can be changed here.");
                }
                statements.add(piece.text());
                if (ddl.kind() == ObjectKind.TABLE
                        && (ddl.action() == Ddl.Action.DROP || ddl.action() == Ddl.Action.TRUNCATE)) {
                    ddl.names().forEach(table -> emptied.add(table.name()));
                }
            }
        } catch (SqlError e) {
            throw new InvalidEntry(Words.reason(e));
        }
        InvalidEntry.unless(!statements.isEmpty(), "");
        SchemaChange change = new SchemaChange(keyspace, statements, strategy);
        String where = shard.isEmpty() && workspace.capabilities().sharded() ? ", on every shard." : ".";
        Action action = new Action(
                        title(),
                        meaning(strategy),
                        strategy == Strategy.DIRECT ? "Run now" : "Submit",
                        _ -> submit(change))
                .withWarnings(
                        known.isEmpty() && !emptied.isEmpty()
                                ? List.of("Every row of " + Words.list(emptied) + " goes" + where)
                                : known)
                .withDetails(String.join(";\n", statements));
        return strategy == Strategy.DIRECT ? action : action.thatOnlyStarts();
    }

    private String submit(SchemaChange change) throws ClusterException {
        Migrations migrations = workspace.admin().migrations();
        return submitted(
                shard.isEmpty() && workspace.admin().client().hasVtctld()
                        ? migrations.submit(change)
                        : migrations.submitBySql(change, shard));
    }

    String submitted(List<String> ids) {
        if (ids.isEmpty()) {
            return shard.isEmpty() && workspace.capabilities().sharded() ? "It ran on every shard." : "It ran.";
        }
        workspace.tasks().foreground().execute(() -> onSubmitted.accept(ids.getFirst()));
        return "Submitted as " + Words.list(ids) + ". The list of schema changes shows how it goes.";
    }

    private static String name(Strategy strategy) {
        return switch (strategy) {
            case ONLINE -> "Online";
            case ONLINE_POSTPONED -> "Online, and postpone the cut-over";
            case ONLINE_UNLAUNCHED -> "Online, and postpone the launch";
            case DIRECT -> "Direct";
        };
    }

    private String meaning(Strategy strategy) {
        String copier = shard.isPresent() ? "The shard" : "Each shard";
        return switch (strategy) {
            case ONLINE -> copier + " copies the table in the background, and holds writes briefly to swap it in.";
            case ONLINE_POSTPONED ->
                copier + " copies the table in the background, and swaps it in once you choose Complete.";
            case ONLINE_UNLAUNCHED -> "Nothing happens until you choose Launch.";
            case DIRECT ->
                (shard.isEmpty() && workspace.capabilities().sharded() ? "Each primary" : "The server")
                        + " runs it at once. It may lock the table and make replicas lag, and cannot be cancelled.";
        };
    }
}
