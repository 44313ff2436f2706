package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;

/** Reads and writes whole, known rows of one table on the shards where they belong. */
final class ShardRowWriter {
    /** A CASE costs each of its rows a comparison with the others. */
    private static final int ROWS_PER_UPDATE = 100;

    private static final int MAX_REHEARSALS = 5;

    private final WrittenTable target;
    private final RowPlacement placement;
    private final WriteScope scope;
    private final ShardSession session;
    private final List<Column> columns;

    ShardRowWriter(WrittenTable target, RowPlacement placement, WriteScope scope) {
        this.target = target;
        this.placement = placement;
        this.scope = scope;
        this.session = scope.session();
        this.columns = target.table().columns();
    }

    /** Locks and returns the stored rows, other than {@code known}, that share a unique key with one of these. */
    List<RowImage> rivalsOf(List<RowImage> rows, List<RowImage> known) {
        List<Column> identity = target.identity();
        Map<List<Expression.Literal>, RowImage> rivals = new LinkedHashMap<>();
        for (TableKey key : target.uniqueKeys()) {
            KeySearch search = new KeySearch(target, key, session);
            search.lockAll(rows, search.columns(), columns)
                    .forEach(rival -> rivals.put(rival.literals(identity), rival));
        }
        known.forEach(row -> rivals.remove(row.literals(identity)));
        return List.copyOf(rivals.values());
    }

    /** Locks and reads, with all that their upkeep needs, the rows that a condition on their identity picks. */
    List<RowImage> reread(ShardId shard, String where) {
        List<Column> wanted = target.withKeyExpressions(target.tracked());
        boolean primary = target.uniqueKeys().stream().anyMatch(TableKey::primary);
        String sql = "select %s from %s%s where %s for update"
                .formatted(
                        RowImage.selectList(wanted),
                        Printer.identifier(target.table().name()),
                        primary ? " force index (primary)" : "",
                        where);
        return RowImage.readAll(ShardCalls.read(session, shard, sql), wanted, target);
    }

    /**
     * Makes a rehearsal's changes real. A statement that {@code meetsDuplicates} is rehearsed again if another session has
     * since stored a rival.
     */
    WriteRehearsal.Outcome apply(Supplier<WriteRehearsal.Outcome> rehearsal, boolean meetsDuplicates) {
        for (int round = 1; ; round++) {
            WriteRehearsal.Outcome outcome = rehearsal.get();
            try {
                // The rehearsal has raised the statement's warnings.
                return session.quietly(() -> session.atomically(() -> {
                    // A replaced row loses its children before its successor can get any.
                    Map<Boolean, List<RowEdit>> byKind = outcome.changes().stream()
                            .collect(Collectors.partitioningBy(change -> change.after() == null));
                    List<RowEdit> deleted = requireNonNull(byKind.get(true));
                    List<RowEdit> others = requireNonNull(byKind.get(false));
                    WriteScope replacing =
                            !deleted.isEmpty() && scope.keepsForeignKeys() && scope.hasKeysAboveInnoDb(target)
                                    ? scope.succeededBy(RowEdit.afterImages(others))
                                    : scope;
                    // The rivals of a single row go one by one, as no split can settle their order.
                    Lists.partition(deleted, scope.keepsForeignKeys() && !scope.splittable() ? 1 : Integer.MAX_VALUE)
                            .forEach(rivals -> write(rivals, replacing));
                    write(others, scope);
                    return outcome;
                }));
            } catch (SqlError e) {
                if (!meetsDuplicates || !e.is(ErrorCode.DUPLICATE_KEY) || round == MAX_REHEARSALS) {
                    throw e;
                }
            }
        }
    }

    /** Deletes come first and inserts last, so a unique value is free before another row takes it. */
    private void write(List<RowEdit> changes, WriteScope upkeep) {
        List<RowImage> leaving = new ArrayList<>();
        List<RowImage> arriving = new ArrayList<>();
        List<RowEdit> staying = new ArrayList<>();
        for (RowEdit change : changes) {
            RowImage before = change.before();
            RowImage after = change.after();
            if (before != null && after != null) {
                if (!change.alters(placement.columns())
                        || placement.shardsOf(before).equals(List.of(placement.requireShard(after)))) {
                    staying.add(change);
                    continue;
                }
            }
            Optional.ofNullable(before).ifPresent(leaving::add);
            Optional.ofNullable(after).ifPresent(arriving::add);
        }
        requireStorableIds(arriving);
        Map<ShardId, List<RowImage>> destinations =
                RowPlacement.group(arriving, row -> List.of(placement.requireShard(row)));
        placement.group(leaving).forEach((shard, rows) -> Batches.of(rows).forEach(batch -> delete(shard, batch)));
        RowPlacement.group(staying, change -> placement.shardsOf(requireNonNull(change.before())))
                .forEach(this::update);
        destinations.forEach((shard, rows) -> Batches.ofWhole(rows)
                .forEach(batch -> store(
                        target,
                        batch.size(),
                        ignore -> ShardCalls.write(
                                session, target, shard, name -> Printer.print(insert(target, name, batch, ignore))))));
        upkeep.follow(target, placement, changes, false);
    }

    private void delete(ShardId shard, List<RowImage> rows) {
        for (String where : KeyConditions.exactly(target, rows)) {
            ShardCalls.write(
                    session, target, shard, name -> "delete from " + Printer.identifier(name) + " where " + where);
        }
    }

    /** Rows that keep their identity share a statement, which finds each by it. */
    private void update(ShardId shard, List<RowEdit> changes) {
        List<Column> identity = target.identity();
        boolean together =
                target.hasKey() && RowEdit.altering(changes, identity).isEmpty();
        for (List<RowEdit> batch : Lists.partition(changes, together ? ROWS_PER_UPDATE : 1)) {
            List<RowImage> before = batch.stream()
                    .map(change -> requireNonNull(change.before()))
                    .toList();
            List<RowImage> after = RowEdit.afterImages(batch);
            List<String> cases = before.stream()
                    .map(row -> KeyConditions.anyRow(identity, List.of(row)))
                    .toList();
            List<Column> altered = columns.stream()
                    .filter(column -> !RowEdit.altering(batch, List.of(column)).isEmpty()
                            || column.traits().contains(Column.Trait.ON_UPDATE_NOW))
                    .toList();
            String values = altered.stream()
                    .filter(column -> !column.generated())
                    .map(column -> Printer.identifier(column.name()) + " = "
                            + byRow(cases, i -> after.get(i).literal(column).sql()))
                    .collect(Collectors.joining(", "));
            if (values.isEmpty()) {
                continue;
            }
            // One row may take the unique value that an earlier one gives up.
            String order = batch.size() > 1 && target.changesUniqueKey(Set.copyOf(altered))
                    ? " order by " + byRow(cases, Integer::toString)
                    : "";
            String rest = " set " + values + " where "
                    + KeyConditions.exactly(target, before).getFirst() + order;
            store(
                    target,
                    batch.size(),
                    ignore -> ShardCalls.write(
                            session,
                            target,
                            shard,
                            name -> (ignore ? "update ignore " : "update ") + Printer.identifier(name) + rest));
        }
    }

    private static String byRow(List<String> cases, IntFunction<String> value) {
        return cases.size() == 1
                ? value.apply(0)
                : IntStream.range(0, cases.size())
                        .mapToObj(i -> "when " + cases.get(i) + " then " + value.apply(i))
                        .collect(Collectors.joining(" ", "case ", " end"));
    }

    /** The shard would take a 0 for a request for an id. */
    private void requireStorableIds(List<RowImage> rows) {
        for (Column column : columns) {
            if (column.autoIncrement()
                    && rows.stream().anyMatch(row -> row.literal(column).value().equals("0"))
                    && !ShardCalls.keepsZeroIds(session, target.table())) {
                throw SqlError.unsupported(
                        "placing a row whose AUTO_INCREMENT column %s is 0, unless sql_mode has NO_AUTO_VALUE_ON_ZERO"
                                .formatted(column.name()));
            }
        }
    }

    /**
     * Writes rows that a server has accepted before. It may have cut a generated value short, or stored an invalid ENUM value, under IGNORE, and then
     * needs IGNORE to do so again.
     */
    static void store(WrittenTable target, int rows, Function<Boolean, Ok> write) {
        try {
            var unused = write.apply(false);
        } catch (SqlError e) {
            boolean cut = !e.sqlState().startsWith("23")
                    && target.table().columns().stream()
                            .anyMatch(column ->
                                    (column.generated() || column.dataType().equals("enum"))
                                            && e.getMessage().contains("'" + column.name() + "'"));
            if (!cut || write.apply(true).affectedRows() != rows) {
                throw e;
            }
        }
    }

    static Statement.Insert insert(WrittenTable target, String tableName, List<RowImage> rows, boolean ignore) {
        List<Column> stored = target.table().columns().stream()
                .filter(column -> !column.generated())
                .toList();
        return new Statement.Insert(
                false,
                ignore ? Statement.Modifiers.IGNORE : Statement.Modifiers.NONE,
                TableExpression.Table.of(TableName.of(tableName), null),
                stored.stream().map(Column::name).toList(),
                Query.Values.of(rows.stream()
                        .map(row -> List.<Expression>copyOf(row.literals(stored)))
                        .toList()),
                null,
                List.of(),
                List.of());
    }
}
