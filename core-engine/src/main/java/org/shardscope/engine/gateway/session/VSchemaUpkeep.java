package org.shardscope.engine.gateway.session;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog.OwnedLookup;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.write.LookupFill;
import org.shardscope.engine.exec.write.UnseenIds;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.DdlDetail;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.ObjectKind;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;

/** Keeps sequences and lookup vindexes true through the statements that go around their ordinary upkeep. */
final class VSchemaUpkeep {
    private final SessionState session;

    VSchemaUpkeep(SessionState session) {
        this.session = session;
    }

    /** A dump turns foreign key checks off, and brings the entries that its lookup table got when it was created. Null for any other statement. */
    @Nullable
    Statement allowingKnownEntries(Statement statement) {
        return statement instanceof Insert insert
                        && !insert.replace()
                        && !insert.modifiers().ignore()
                        && Set.of("0", "'OFF'")
                                .contains(session.link.settings().variables().getOrDefault("foreign_key_checks", "1"))
                        && tables(List.of(insert.table().name()))
                                .anyMatch(table -> !lookupsIn(table).isEmpty())
                ? new Insert(
                        false,
                        Statement.Modifiers.IGNORE,
                        insert.table(),
                        insert.columns(),
                        insert.source(),
                        insert.rowAlias(),
                        insert.onDuplicate(),
                        insert.returning())
                : null;
    }

    /** Runs a write. One that goes to shards which the client chose is not planned, so no sequence hears of its ids. */
    Reply write(Statement given, StatementFacts facts, ShardSession shards, Supplier<Reply> work) {
        boolean direct = session.target.destination() != null;
        Statement statement = given instanceof Statement.Vexplain vexplain ? vexplain.statement() : given;
        Set<String> assigned = assigned(statement);
        boolean removes =
                statement instanceof Statement.Delete || (statement instanceof Insert insert && insert.replace());
        if (!direct && !removes && assigned.isEmpty()) {
            return work.get();
        }
        List<Table> tables = tables(
                        statement instanceof Insert insert
                                ? List.of(insert.table().name())
                                : facts.tables)
                .toList();
        boolean hidesIds = tables.stream()
                .anyMatch(table -> table.autoIncrement() instanceof TableRule.AutoIncrement auto
                        && ((direct && statement instanceof Insert) || assigned.contains(auto.column())));
        List<OwnedLookup> robbed = tables.stream()
                .flatMap(table -> lookupsIn(table).stream())
                .filter(lookup -> !direct && (removes || changesEntries(lookup, assigned)))
                .toList();
        try (UnseenIds _ = hidesIds ? session.services.executor.expectUnseenIds() : UnseenIds.NONE) {
            return robbed.isEmpty() ? work.get() : thenFill(robbed, shards, work);
        }
    }

    /** Runs a schema change. A lookup table that it creates or empties has its owner's entries before anyone reads it. */
    Ok change(Ddl ddl, String keyspace, Function<Ddl, Ok> runner) {
        TableName renamed = ddl.detail() instanceof DdlDetail.AlterTable alter ? alter.newName() : null;
        if (ddl.kind() != ObjectKind.TABLE
                || ddl.action() == Ddl.Action.DROP
                || (ddl.action() == Ddl.Action.ALTER && renamed == null)) {
            return runner.apply(ddl);
        }
        List<Table> tables = Stream.concat(ddl.names().stream(), Stream.ofNullable(renamed))
                .flatMap(name ->
                        Stream.ofNullable(session.catalog().keyspace(keyspace).findTable(name.name())))
                .filter(table -> !lookupsIn(table).isEmpty())
                .toList();
        if (tables.isEmpty()) {
            return runner.apply(ddl);
        }
        Map<TableName, Boolean> locks = new HashMap<>();
        for (Table table : tables) {
            locks.put(nameOf(table), true);
            lookupsIn(table).forEach(lookup -> locks.put(nameOf(lookup.owner()), true));
        }
        Map<TableName, Boolean> held = session.tableLocks.lock(locks);
        try {
            return changeAndFill(ddl, tables, runner);
        } finally {
            session.tableLocks.keepOnly(held);
        }
    }

    private Ok changeAndFill(Ddl ddl, List<Table> tables, Function<Ddl, Ok> runner) {
        Table first = tables.getFirst();
        // A TRUNCATE could not be undone if the filling failed.
        if (ddl.action() == Ddl.Action.TRUNCATE) {
            session.services.schemaChanges.requireUnclaimed(nameOf(first));
            fill(
                    lookupsIn(first),
                    first.shards().stream()
                            .map(shard -> new ShardQuery(shard, "delete from " + Printer.identifier(first.name())))
                            .toList());
            return Ok.EMPTY;
        }
        Ok ok = runner.apply(ddl);
        try {
            fill(
                    tables(tables.stream().map(VSchemaUpkeep::nameOf).toList())
                            .filter(table -> table.schema() != null)
                            .flatMap(table -> lookupsIn(table).stream())
                            .toList(),
                    List.of());
        } catch (SqlError e) {
            if (ddl.detail() instanceof CreateTable && (first.schema() == null || ddl.action() != Ddl.Action.CREATE)) {
                String drop = "drop table " + Printer.identifier(first.name());
                // A KILL that stopped the filling must not stop this.
                session.link.beginStatement("");
                var _ = runner.apply((Ddl) Parser.parse(drop, session.dialect));
            }
            throw e;
        }
        return ok;
    }

    private void fill(List<OwnedLookup> lookups, List<ShardQuery> first) {
        var _ = session.link.run(
                true,
                session.diagnostics,
                shards -> thenFill(lookups, shards, () -> {
                    var _ = shards.write(first);
                    return Ok.EMPTY;
                }));
    }

    private Reply thenFill(List<OwnedLookup> lookups, ShardSession shards, Supplier<Reply> work) {
        return shards.atomically(() -> {
            Reply reply = work.get();
            lookups.forEach(lookup -> LookupFill.run(session.catalog(), lookup, shards));
            return reply;
        });
    }

    /** Reads do not trust a lookup that is write-only, and a backfill fills it. */
    private List<OwnedLookup> lookupsIn(Table table) {
        return session.catalog().lookupsIn(table).stream()
                .filter(lookup -> !((LookupVindex) lookup.vindex().vindex()).writeOnly())
                .toList();
    }

    private static boolean changesEntries(OwnedLookup lookup, Set<String> assigned) {
        LookupVindex vindex = (LookupVindex) lookup.vindex().vindex();
        return assigned.contains(vindex.to()) || vindex.from().stream().anyMatch(assigned::contains);
    }

    /** The columns that may get new values, but for the ways in which ORMs assign an id its own. */
    private static Set<String> assigned(Statement statement) {
        Stream<Assignment> assignments =
                switch (statement) {
                    case Statement.Update update ->
                        update.assignments().stream()
                                .filter(set -> !Expressions.conjuncts(update.where())
                                        .contains(Expressions.equal(set.column(), set.value())));
                    case Insert insert ->
                        insert.onDuplicate().stream()
                                .filter(set -> !set.value().equals(Expression.Call.of("last_insert_id", set.column())));
                    default -> Stream.empty();
                };
        return assignments
                .filter(set -> !set.value().equals(set.column()))
                .map(set -> set.column().name())
                .collect(Collectors.toCollection(() -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER)));
    }

    private Stream<Table> tables(Collection<TableName> names) {
        return names.stream().flatMap(name -> {
            try {
                return Stream.of(session.catalog().findTable(name.schema(), name.name(), session.target.keyspace()));
            } catch (SqlError notATable) {
                return Stream.empty();
            }
        });
    }

    private static TableName nameOf(Table table) {
        return new TableName(table.keyspace().name(), table.name());
    }
}
