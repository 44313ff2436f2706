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
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.VSchemaAlteration;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.gateway.schema.DdlStrategy;
import org.shardscope.engine.gateway.schema.KeyTrial;
import org.shardscope.engine.gateway.schema.ManagedChanges;
import org.shardscope.engine.gateway.schema.SchemaChanges;
import org.shardscope.engine.gateway.schema.TableHomes;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.MarginComments;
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
        TableHomes homes = session.services.tableHomes(keyspace);
        if (!chosen.isEmpty() || ddl.kind() == ObjectKind.VIEW) {
            return change(ddl, keyspace, chosen);
        }
        if (ddl.detail() instanceof CreateTable create) {
            return create(ddl, create, homes);
        }
        if (ddl.names().stream().allMatch(name -> homes.of(name.name()).equals(TableHomes.NOWHERE))) {
            return change(ddl, keyspace, chosen);
        }
        return ddl.kind() == ObjectKind.TABLE
                        && Set.of(Ddl.Action.DROP, Ddl.Action.TRUNCATE).contains(ddl.action())
                ? empty(ddl, homes)
                : alter(ddl, homes);
    }

    private Reply create(Ddl ddl, CreateTable create, TableHomes homes) {
        String keyspace = homes.keyspace();
        String name = ddl.names().getFirst().name();
        if (homes.standsIn(name) && exists(keyspace, name) && ddl.action() == Ddl.Action.CREATE) {
            return change(ddl, keyspace, List.of());
        }
        if (homes.standsIn(name) && create.like() == null && create.asSelect() == null) {
            direct(ddl, keyspace);
            return changeLive(ddl, homes);
        }
        boolean homeless = session.catalog().keyspace(keyspace).findTable(name) == null
                && (homes.standsIn(name) || !session.catalog().routingRules().redirects(keyspace, name));
        if (!homes.pinsNew() || !homeless || exists(keyspace, name)) {
            return change(ddl, keyspace, List.of());
        }
        place(ddl, keyspace, Map.of(name, keyspace));
        try {
            return change(ddl, keyspace, List.of());
        } catch (SqlError e) {
            place(ddl, keyspace, exists(keyspace, name) ? Map.of() : Map.of(name, homes.of(name)));
            throw e;
        }
    }

    /** DROP TABLE or TRUNCATE. A stand-in goes first, as it knows of every foreign key that forbids this. */
    Ok empty(Ddl ddl, TableHomes homes) {
        String keyspace = homes.keyspace();
        List<String> names = ddl.names().stream()
                .map(TableName::name)
                .filter(name -> exists(keyspace, name))
                .toList();
        requireUnclaimed(ddl, homes);
        if (ddl.action() == Ddl.Action.TRUNCATE) {
            Ok ok = direct(ddl, keyspace);
            names.stream().filter(homes::standsIn).forEach(name -> direct(unqualified(ddl, keyspace), homes.of(name)));
            return ok;
        }
        try {
            return direct(ddl, keyspace);
        } finally {
            // DROP TABLE a, b fails for a missing b, yet may have dropped a.
            Map<String, String> unpinned = new HashMap<>();
            for (String name : names) {
                if (!exists(keyspace, name) && homes.standsIn(name)) {
                    Ddl drop = parse("DROP TABLE IF EXISTS " + Printer.identifier(name));
                    session.link.withoutForeignKeys(() -> direct(drop, homes.of(name)));
                } else if (!exists(keyspace, name) && homes.of(name).equals(keyspace)) {
                    unpinned.put(name, TableHomes.NOWHERE);
                }
            }
            place(ddl, keyspace, unpinned);
        }
    }

    /** ALTER TABLE, RENAME TABLE or a change of indexes. Only the table that has the rows can tell if they allow it. */
    private Reply alter(Ddl ddl, TableHomes homes) {
        String keyspace = homes.keyspace();
        Keyspace own = session.catalog().keyspace(keyspace);
        TableHomes.Renaming renaming = homes.renaming(ddl, own);
        requireUnclaimed(ddl, homes);
        SchemaChanges.checkRouted(ddl, own, session.catalog());
        Reply reply;
        if (ddl.action() == Ddl.Action.RENAME) {
            reply = direct(ddl, keyspace);
            renaming.statements().forEach((home, sql) -> direct(parse(sql), home));
        } else if (homes.standsIn(ddl.names().getFirst().name())) {
            reply = changeLive(ddl, homes);
            session.link.withoutForeignKeys(() -> direct(ddl, keyspace));
        } else {
            reply = change(ddl, keyspace, List.of());
        }
        place(ddl, keyspace, renaming.homes());
        return reply;
    }

    /** Its server must not check a foreign key whose parent is in another keyspace, so the gateway does. */
    private Reply changeLive(Ddl ddl, TableHomes homes) {
        String live = homes.of(ddl.names().getFirst().name());
        Supplier<Reply> work = () -> change(unqualified(ddl, homes.keyspace()), live, List.of());
        KeyTrial trial = new KeyTrial(ddl, session.catalog(), homes.keyspace(), session.dialect);
        if (trial.parents().allMatch(homes::standsIn)) {
            return work.get();
        }
        session.services.schemaChanges.checkKeys(trial, session.link.settings());
        return session.link.withoutForeignKeys(work);
    }

    private void requireUnclaimed(Ddl ddl, TableHomes homes) {
        ddl.names().stream()
                .map(TableName::name)
                .filter(homes::standsIn)
                .forEach(name -> session.services.schemaChanges.requireUnclaimed(new TableName(homes.of(name), name)));
    }

    private void place(Ddl ddl, String keyspace, Map<String, String> homes) {
        if (!homes.isEmpty()) {
            session.services.keyspaces().place(keyspace, homes);
            // That is a change of layout, which would otherwise start this statement again.
            session.link.beginStatement(MarginComments.of(ddl.text()));
        }
    }

    private boolean exists(String keyspace, String table) {
        return requireNonNull(session.catalog().keyspace(keyspace).schema())
                .tables()
                .containsKey(table);
    }

    private Ddl unqualified(Ddl ddl, String keyspace) {
        return parse(ddl.withoutQualifier(keyspace, session.dialect));
    }

    private Ddl parse(String sql) {
        return (Ddl) Parser.parse(sql, session.dialect);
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
                && !session.catalog().routingRules().redirects(keyspace, table)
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
