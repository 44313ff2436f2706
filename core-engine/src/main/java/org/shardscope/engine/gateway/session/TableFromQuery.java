package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.VSchemaAlteration;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.sql.ColumnSpec;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.MarginComments;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.replicaset.TabletSettings;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.RowStream;

/** CREATE TABLE ... SELECT: a server derives the columns, the shards get an empty table, and an ordinary insert fills it. */
final class TableFromQuery {
    private static final String MODEL = TabletSettings.SCRATCH + ".selected_columns";

    private final SessionState session;
    private final Ddl ddl;
    private final CreateTable create;
    private final CreateTable.Filling filling;
    private final Set<TableName> sources;

    TableFromQuery(SessionState session, Ddl ddl, CreateTable create) {
        this.session = session;
        this.ddl = ddl;
        this.create = create;
        this.filling = requireNonNull(create.asSelect());
        this.sources = new StatementFacts(filling.query()).tables;
    }

    Ok run(String keyspace) {
        TableName name = new TableName(keyspace, ddl.names().getFirst().name());
        // No other session may see the table before it has its rows.
        Map<TableName, Boolean> held = session.tableLocks.lock(Map.of(name, true));
        try {
            return createAndFill(session.catalog().keyspace(keyspace), name);
        } finally {
            session.tableLocks.keepOnly(held);
        }
    }

    private Ok createAndFill(Keyspace keyspace, TableName name) {
        Schema schema = requireNonNull(keyspace.schema());
        if (ddl.action() != Ddl.Action.CREATE_OR_REPLACE
                && (schema.tables().containsKey(name.name()) || schema.views().containsKey(name.name()))) {
            return SchemaStatements.noteOrFail(
                    ddl, new SqlError(ErrorCode.TABLE_EXISTS, "Table '" + name.name() + "' already exists"), session);
        }
        CreateTable derived = derive();
        if (sources.stream().anyMatch(source -> mayRead(source, name))) {
            throw new SqlError(
                    ErrorCode.TARGET_TABLE_READ,
                    "The table '" + name.name() + "' cannot be replaced by a query that reads it");
        }
        boolean placed = keyspace.findTable(name.name()) != null;
        if (!placed && hasRows()) {
            throw SqlError.general(VSchemaAlteration.howToName(keyspace, name.name()));
        }
        define(create.sqlWithColumnsOf(derived), keyspace);
        try {
            return placed ? fill(name, derived) : Ok.EMPTY;
        } catch (RuntimeException e) {
            session.link.rollback();
            session.link.beginStatement(MarginComments.of(ddl.text()));
            define("DROP TABLE " + Printer.print(name), keyspace);
            throw e;
        }
    }

    private boolean mayRead(TableName source, TableName table) {
        return ddl.action() == Ddl.Action.CREATE_OR_REPLACE
                && source.name().equals(table.name())
                && session.keyspaceOf(source.schema()).equals(table.schema());
    }

    /** Under the binary character set, the server spells out each column's own. */
    private CreateTable derive() {
        Set<String> keyspaces = sources.stream()
                .flatMap(table -> session.keyspaceHolding(table).stream())
                .collect(Collectors.toSet());
        if (keyspaces.size() > 1) {
            throw SqlError.unsupported(
                    "CREATE TABLE ... SELECT from several keyspaces. Create the table, then INSERT ... SELECT");
        }
        Query empty = new SessionValues(session).query(SessionQueries.withLimit(filling.query(), Limit.of(0)));
        RowStream shown = (RowStream) session.link.run(false, session.diagnostics, shards -> {
            SideConnection scratch =
                    shards.scratch(keyspaces.stream().findFirst().orElseGet(session::anyKeyspace));
            scratch.execute("CREATE TEMPORARY TABLE " + MODEL + " CHARSET binary AS " + Printer.print(empty));
            return scratch.execute("SHOW CREATE TABLE " + MODEL);
        });
        return CreateTable.shown(requireNonNull(shown.toList().getFirst().text(1)), session.dialect)
                .orElseThrow();
    }

    private boolean hasRows() {
        try (RowStream rows = (RowStream) new DataStatements(session).run(filling.query(), null)) {
            return rows.next() != null;
        } finally {
            session.commit();
        }
    }

    private void define(String sql, Keyspace keyspace) {
        new SchemaStatements(session).direct((Ddl) Parser.parse(sql, session.dialect), keyspace.name());
    }

    private Ok fill(TableName name, CreateTable derived) {
        Ok ok = (Ok) new DataStatements(session)
                .run(
                        new Statement.Insert(
                                filling.duplicates().equals("replace"),
                                filling.duplicates().equals("ignore")
                                        ? Statement.Modifiers.IGNORE
                                        : Statement.Modifiers.NONE,
                                TableExpression.Table.of(name, null),
                                derived.columns().stream().map(ColumnSpec::name).toList(),
                                filling.query(),
                                null,
                                List.of(),
                                List.of()),
                        null);
        session.commit();
        return ok;
    }
}
