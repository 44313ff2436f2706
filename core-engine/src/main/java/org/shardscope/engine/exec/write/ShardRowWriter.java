package org.shardscope.engine.exec.write;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.CascadeRules;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;

/** Reads and writes whole, known rows of one table on the shards where they belong. */
final class ShardRowWriter {
    private final WrittenTable target;
    private final RowPlacement placement;
    private final ShardSession session;
    private final List<Column> columns;

    ShardRowWriter(WrittenTable target, RowPlacement placement, ShardSession session) {
        this.target = target;
        this.placement = placement;
        this.session = session;
        this.columns = target.table().columns();
    }

    /** Locks and returns the stored rows, other than {@code known}, that share a unique key with one of these. */
    List<RowImage> rivalsOf(List<RowImage> rows, List<RowImage> known) {
        Map<List<Expression.Literal>, RowImage> rivals = new LinkedHashMap<>();
        for (TableKey key : target.uniqueKeys()) {
            List<Column> keyColumns = target.columns(key.columns());
            List<RowImage> keyed =
                    rows.stream().filter(row -> !row.hasNull(keyColumns)).toList();
            RowPlacement.group(keyed, shardsWith(key)).forEach((shard, local) -> {
                for (List<RowImage> batch : Batches.of(local)) {
                    read(shard, columns, KeyConditions.anyRow(keyColumns, batch))
                            .forEach(rival -> rivals.put(rival.literals(target.identity()), rival));
                }
            });
        }
        known.forEach(row -> rivals.remove(row.literals(target.identity())));
        return List.copyOf(rivals.values());
    }

    /** Where a row's duplicate in this key may be, as far as the key holds across shards. */
    private Function<RowImage, List<ShardId>> shardsWith(TableKey key) {
        if (target.spreadKeys().contains(key)) {
            return placement::shardsOfEqualKeys;
        }
        boolean hasLookup = target.table().ownedVindexes().stream()
                .anyMatch(owned -> owned.vindex().unique()
                        && target.columns(key.columns()).containsAll(target.columns(owned.columns())));
        return hasLookup ? _ -> target.table().shards() : placement::shardsOf;
    }

    /** Locks and reads these columns of the rows that meet a condition. */
    List<RowImage> read(ShardId shard, List<Column> wanted, String where) {
        String sql = "select %s from %s where %s for update"
                .formatted(
                        RowImage.selectList(wanted),
                        Printer.identifier(target.table().name()),
                        where);
        return RowImage.readAll(ShardCalls.read(session, shard, sql), wanted, target);
    }

    /** Makes rehearsed changes real. */
    void apply(List<RowEdit> changes) {
        // The rehearsal has raised the statement's warnings.
        session.quietly(() -> {
            write(changes);
            return changes;
        });
    }

    /** Deletes come first and inserts last, so a unique value is free before another row takes it. */
    private void write(List<RowEdit> changes) {
        List<RowImage> leaving = new ArrayList<>();
        List<RowImage> arriving = new ArrayList<>();
        List<Runnable> updates = new ArrayList<>();
        for (RowEdit change : changes) {
            RowImage before = change.before();
            RowImage after = change.after();
            if (before != null && after != null) {
                if (!change.alters(placement.columns())
                        || placement.shardsOf(before).equals(List.of(placement.requireShard(after)))) {
                    updates.add(() -> update(before, after));
                    continue;
                }
                CascadeRules.checkMove(target);
            }
            Optional.ofNullable(before).ifPresent(leaving::add);
            Optional.ofNullable(after).ifPresent(arriving::add);
        }
        requireStorableIds(arriving);
        Map<ShardId, List<RowImage>> destinations =
                RowPlacement.group(arriving, row -> List.of(placement.requireShard(row)));
        placement.group(leaving).forEach((shard, rows) -> Batches.of(rows).forEach(batch -> delete(shard, batch)));
        updates.forEach(Runnable::run);
        destinations.forEach((shard, rows) -> Batches.of(rows)
                .forEach(batch -> store(
                        target,
                        batch.size(),
                        ignore -> ShardCalls.write(
                                session, target, shard, name -> Printer.print(insert(target, name, batch, ignore))))));
        new LookupAndKeyUpkeep(target, placement, session).follow(changes);
    }

    private void delete(ShardId shard, List<RowImage> rows) {
        for (String where : KeyConditions.exactly(target, rows)) {
            ShardCalls.write(
                    session, target, shard, name -> "delete from " + Printer.identifier(name) + " where " + where);
        }
    }

    private void update(RowImage before, RowImage after) {
        String values = columns.stream()
                .filter(column -> !column.generated())
                .filter(column ->
                        !before.sameAs(after, column) || column.traits().contains(Column.Trait.ON_UPDATE_NOW))
                .map(column -> Printer.identifier(column.name()) + " = "
                        + after.literal(column).sql())
                .collect(Collectors.joining(", "));
        if (values.isEmpty()) {
            return;
        }
        String where = KeyConditions.exactly(target, List.of(before)).getFirst();
        for (ShardId shard : placement.shardsOf(before)) {
            store(
                    target,
                    1,
                    ignore -> ShardCalls.write(
                            session,
                            target,
                            shard,
                            name -> (ignore ? "update ignore " : "update ") + Printer.identifier(name) + " set "
                                    + values + " where " + where));
        }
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
     * Writes rows that a server has accepted before. It may have cut a generated value short under IGNORE, and then
     * needs IGNORE to do so again.
     */
    static void store(WrittenTable target, int rows, Function<Boolean, Ok> write) {
        try {
            var unused = write.apply(false);
        } catch (SqlError e) {
            boolean cut = !e.sqlState().startsWith("23")
                    && target.table().columns().stream()
                            .anyMatch(column ->
                                    column.generated() && e.getMessage().contains("'" + column.name() + "'"));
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
