package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.VSchemaAlteration;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.gateway.schema.DdlStrategy;
import org.shardscope.engine.gateway.schema.ManagedChanges;
import org.shardscope.engine.gateway.schema.SchemaChanges;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.tablet.query.PlanType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Results;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** DDL and table maintenance, which commit the open transaction and go to every shard. */
final class SchemaStatements {
    private final SessionState session;

    SchemaStatements(SessionState session) {
        this.session = session;
    }

    Reply ddl(Ddl ddl) {
        if (ddl.kind() == ObjectKind.DATABASE) {
            return new KeyspaceStatements(session).database(ddl);
        }
        SchemaChanges.checkKind(ddl);
        if (ddl.temporary()) {
            return dropTemporary(ddl);
        }
        if (ddl.detail() instanceof DdlDetail.CreateView view) {
            StatementFacts facts = new StatementFacts(view.query());
            if (facts.asksSession || facts.hasSideEffects()) {
                throw SqlError.unsupported("a view that uses the session, as USER() or GET_LOCK() does");
            }
        }
        session.requireWritable();
        session.commit();
        Set<String> keyspaces = ddl.names().stream()
                .map(name -> session.keyspaceOf(name.schema()))
                .collect(Collectors.toSet());
        if (keyspaces.size() != 1) {
            throw SqlError.unsupported("one schema change in several keyspaces");
        }
        String keyspace = keyspaces.iterator().next();
        session.link.enter(keyspace);
        List<ShardId> chosen = session.chosenShards();
        if (!chosen.isEmpty() && !chosen.getFirst().keyspace().equals(keyspace)) {
            throw SqlError.general("The target '%s' has no keyspace '%s'".formatted(session.target, keyspace));
        }
        if (chosen.isEmpty() && liveKeyspace(ddl, keyspace) instanceof String live) {
            Reply reply = change(
                    (Ddl) Parser.parse(ddl.withoutQualifier(keyspace, session.dialect), session.dialect), live, chosen);
            direct(ddl, keyspace);
            return reply;
        }
        return change(ddl, keyspace, chosen);
    }

    /**
     * The keyspace that has the rows, if the statement changes a stand-in: an empty table that a sharded keyspace keeps
     * in the place of one that a routing rule sends away, so that an application finds all its tables there.
     */
    private @Nullable String liveKeyspace(Ddl ddl, String keyspace) {
        if (ddl.detail() instanceof CreateTable || ddl.kind() == ObjectKind.VIEW) {
            return null;
        }
        Keyspace own = session.catalog().keyspace(keyspace);
        for (TableName name : ddl.names()) {
            if (session.catalog().routingRules().redirects(keyspace, name.name())
                    && own.findTable(name.name()) == null
                    && requireNonNull(own.schema()).tables().containsKey(name.name())
                    && session.catalog().findResolved(keyspace + "." + name.name(), own) instanceof Table live
                    && live.schema() != null
                    && live.name().equals(name.name())
                    && own.shards().stream().allMatch(shard -> isEmpty(shard, name.name()))) {
                if (ddl.names().size() > 1
                        || (ddl.detail() instanceof DdlDetail.AlterTable alter && alter.newName() != null)) {
                    throw SqlError.unsupported("renaming '%s', or dropping it with other tables, as its rows are in %s"
                            .formatted(name.name(), live));
                }
                return live.keyspace().name();
            }
        }
        return null;
    }

    private boolean isEmpty(ShardId shard, String table) {
        ShardQuery any = new ShardQuery(shard, "select 1 from " + Printer.identifier(table) + " limit 1");
        return ((RowStream) onShard(any, PlanType.SELECT)).toList().isEmpty();
    }

    private Reply change(Ddl ddl, String keyspace, List<ShardId> chosen) {
        DdlStrategy strategy = DdlStrategy.parse(variable("ddl_strategy"));
        if (!strategy.direct()) {
            if (!chosen.isEmpty()) {
                throw SqlError.unsupported(
                        "a migration on only some shards. Use the whole keyspace, or the direct strategy");
            }
            session.services.schemaChanges.checkOnline(ddl, keyspace);
            return migrate(ddl, keyspace, strategy);
        }
        return chosen.isEmpty() && ddl.detail() instanceof CreateTable create && create.asSelect() != null
                ? new TableFromQuery(session, ddl, create).run(keyspace)
                : direct(ddl, keyspace);
    }

    /** Runs the change now, whatever the session's strategy. */
    Ok direct(Ddl ddl, String keyspace) {
        session.link.enter(keyspace);
        List<ShardId> chosen = session.chosenShards();
        Function<Ddl, Ok> runner =
                change -> session.atOneTime(() -> session.services.schemaChanges.run(new SchemaChanges.Request(
                        change, keyspace, chosen, session.tableLocks, session.link, session.dialect, query ->
                                (Ok) onShard(query, PlanType.DDL))));
        Ok ok = chosen.isEmpty() ? new VSchemaUpkeep(session).change(ddl, keyspace, runner) : runner.apply(ddl);
        session.diagnostics.dropRepeats();
        String table = ddl.names().getFirst().name();
        if (ddl.detail() instanceof CreateTable
                && session.catalog().keyspace(keyspace).findTable(table) == null) {
            session.diagnostics.warn(
                    ErrorCode.GENERAL,
                    VSchemaAlteration.howToName(session.catalog().keyspace(keyspace), table));
        }
        return ok;
    }

    private Reply migrate(Ddl ddl, String keyspace, DdlStrategy strategy) {
        Map<String, String> settings = Map.copyOf(
                Maps.filterKeys(session.link.settings().variables(), Set.of("sql_mode", "time_zone")::contains));
        String context =
                variable("migration_context").isEmpty() ? "vtgate:" + UUID.randomUUID() : variable("migration_context");
        String uuid = session.services
                .schemaChanges
                .managed()
                .submit(new ManagedChanges.Submission(keyspace, ddl.text(), strategy, context, settings));
        return Results.table(Stream.of(Row.ofText(uuid)), "uuid");
    }

    private String variable(String name) {
        return requireNonNull(GatewayVariables.valueOf(name, session)).value();
    }

    Ok alterMigration(Statement.AlterMigration statement) {
        session.requireWritable();
        return new Ok(session.services.schemaChanges.managed().control(session.keyspaceOf(null), statement), 0, 0, "");
    }

    Reply maintain(Statement.Maintenance statement) {
        session.requireWritable();
        session.commit();
        List<ShardId> chosen = session.chosenShards();
        String keyspace = session.keyspaceOf(statement.tables().getFirst().schema());
        session.link.enter(keyspace);
        List<ShardId> shards =
                chosen.isEmpty() ? session.catalog().keyspace(keyspace).shards() : chosen;
        // A wait for a server's metadata lock would hold up later statements there, where no deadlock can be seen.
        Map<TableName, Boolean> rebuilt = new HashMap<>();
        if (statement.kind() == Statement.Maintenance.Kind.OPTIMIZE
                || statement.kind() == Statement.Maintenance.Kind.REPAIR) {
            statement.tables().forEach(table -> rebuilt.put(new TableName(keyspace, table.name()), true));
        }
        Map<TableName, Boolean> held = session.tableLocks.lock(rebuilt);
        try {
            Set<String> seen = new HashSet<>();
            return Results.edit(
                    Results.concatenate(shards.stream()
                            .map(shard -> onShard(new ShardQuery(shard, statement.text()), PlanType.OTHER_ADMIN))
                            .toList()),
                    rows -> rows.filter(row -> seen.add(SqlText.decode(row.payload()))));
        } finally {
            session.tableLocks.keepOnly(held);
        }
    }

    private Reply onShard(ShardQuery query, PlanType type) {
        return Results.edit(
                session.link.run(false, session.diagnostics, shards -> shards.aside(query, type)),
                UnaryOperator.identity());
    }

    private Ok dropTemporary(Ddl ddl) {
        return noteOrFail(
                ddl,
                new SqlError(
                        ErrorCode.UNKNOWN_TABLE, "Unknown table '" + ddl.names().getFirst() + "'"),
                session);
    }

    static Ok noteOrFail(Ddl ddl, SqlError error, SessionState session) {
        if (!ddl.conditional()) {
            throw error;
        }
        session.diagnostics.note(error);
        return Ok.EMPTY;
    }
}
