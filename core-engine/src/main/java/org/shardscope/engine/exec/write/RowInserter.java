package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.ForeignKeyRules;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.plan.write.Volatility;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;

/**
 * Inserts given rows as one statement would. Rows whose literals tell their shard go straight there. If a literal does
 * not, or if duplicates may be on other shards, the statement is rehearsed first.
 */
final class RowInserter {
    private final WrittenTable target;
    private final Insert statement;
    private final WriteScope outerScope;
    private final ShardSession session;
    private final RowPlacement placement;
    private final boolean newIds;
    private final ReturnedRows returned;
    private final Set<ShardId> reached = new HashSet<>();

    /** Whether each shard can run the statement on its own rows, with nothing left for the engine. */
    private final boolean shardsDecide;

    /**
     * Only the statement's form counts, not its own rows.
     *
     * @param newIds whether the engine has just generated the id of every row
     */
    RowInserter(WrittenTable target, Insert statement, WriteScope scope, boolean newIds, ReturnedRows returned) {
        this.returned = returned;
        this.target = target;
        this.statement = statement;
        this.outerScope = scope;
        this.session = scope.session();
        this.placement = new RowPlacement(target, session);
        this.newIds = newIds;
        this.shardsDecide = !target.needsUpkeep(newIds)
                && !target.watches(target.changedOnDuplicate(statement.onDuplicate()))
                && (!session.checksForeignKeys() || target.foreignKeys().shardsCanRun(statement));
    }

    /** Returns the shards that may have got rows. */
    Set<ShardId> insert(List<List<Expression>> rows, ReplyTally tally) {
        Supplier<Ok> skipped = statement.modifiers().ignore() ? Suppliers.memoize(this::skipped) : null;

        new BatchSplitter<>(outerScope, this::insertAndKeep, reply -> tally.addInsert(reply, statement), skipped)
                .write(rows, meetsForeignKeys() && session.checksForeignKeys());
        return reached;
    }

    /** A row that has no parent counts as a duplicate, but from MySQL 9.6 on not at all. */
    private Ok skipped() {
        return new Ok(0, 0, 1, outerScope.hasKeysAboveInnoDb(target) ? "Records: 0  Duplicates: 0" : "");
    }

    private List<Ok> insertAndKeep(List<List<Expression>> rows, WriteScope scope) {
        List<Ok> replies = insertBatch(rows, scope);
        returned.keepAttempt();
        return replies;
    }

    private List<Ok> insertBatch(List<List<Expression>> rows, WriteScope scope) {
        Map<ShardId, List<List<Expression>>> placed = place(rows);
        if (placed != null) {
            reached.addAll(placed.keySet());
            if (shardsDecide && placed.size() == 1 && !target.copied()) {
                return send(statement, rows, placed);
            }
            boolean farParents = !target.foreignKeys().shardsCanInsert();
            try {
                return scope.keepingForeignKeys(
                        farParents, inner -> session.atomically(() -> sendAll(rows, placed, inner)));
            } catch (SqlError e) {
                // The engine looks for parents only once the rows have met no duplicate.
                boolean settled = (rows.size() == 1 && !meetsDuplicates() && !(farParents && checksParentsFirst()))
                        || (farParents && BatchSplitter.breaksForeignKey(e));
                if (!BatchSplitter.isBadRow(e) || settled) {
                    throw e;
                }
                if (e.is(ErrorCode.DUPLICATE_KEY)
                        && rows.size() > 1
                        && mergeOnShards(rows, placed, scope) instanceof List<Ok> replies) {
                    return replies;
                }
                // One server stops at the first bad row in the statement's order, which may be on another shard.
            }
        }
        return scope.keepingForeignKeys(
                meetsForeignKeys(), inner -> session.atomically(() -> List.of(rehearse(rows, inner))));
    }

    private boolean checksParentsFirst() {
        return !target.foreignKeys().parents().isEmpty()
                && session.checksForeignKeys()
                && outerScope.hasKeysAboveInnoDb(target);
    }

    private boolean meetsForeignKeys() {
        ForeignKeyRules keys = target.foreignKeys();
        return !keys.parents().isEmpty()
                || (changesDuplicates() && !keys.children().isEmpty());
    }

    /** Null unless the rows' literals tell where each goes, and how to find it there afterwards. */
    private @Nullable Map<ShardId, List<List<Expression>>> place(List<List<Expression>> rows) {
        if (target.copied() && Volatility.affects(withRows(statement, rows), target.table())) {
            return null;
        }
        if (!statement.returning().isEmpty()
                && (target.copied() || statement.modifiers().ignore())) {
            // A shard's result does not tell which rows it left out.
            return null;
        }
        int[] key = positions(placement.columns());
        if (key == null || (!shardsDecide && !identifiable(rows))) {
            return null;
        }
        Map<ShardId, List<List<Expression>>> placed = new TreeMap<>(Comparator.comparing(ShardId::name));
        for (List<Expression> row : rows) {
            ShardId shard = placement.shardOfNew(pick(row, key));
            if (shard == null) {
                return null;
            }
            placed.computeIfAbsent(shard, _ -> new ArrayList<>()).add(row);
        }
        return (placed.size() > 1 || !shardsDecide) && Volatility.carriesOverRows(withRows(statement, rows))
                ? null
                : placed;
    }

    private boolean identifiable(List<List<Expression>> rows) {
        return target.hasKey()
                && target.identity().stream().allMatch(column -> {
                    int position = InsertPlan.positionOf(column.name(), statement);
                    ColumnValues values = ColumnValues.of(column);
                    return position >= 0
                            && rows.stream()
                                    .allMatch(row ->
                                            RowPlacement.storedLiteral(row.get(position), column, values) != null);
                });
    }

    private List<Ok> sendAll(
            List<List<Expression>> rows, Map<ShardId, List<List<Expression>>> placed, WriteScope scope) {
        ShardCalls.coordinate(session, target);
        // With no duplicate, every form of INSERT does what the plain one does.
        List<Ok> replies = send(shardsDecide ? statement : variant(Statement.Modifiers.NONE, List.of()), rows, placed);
        if (target.needsUpkeep(newIds) || scope.keepsForeignKeys()) {
            List<RowImage> added = readBack(placed, new ShardRowWriter(target, placement, scope));
            if (added.size() != rows.size()) {
                throw SqlError.general("Of %d new rows of %s, %d were found again by their key"
                        .formatted(rows.size(), target.table(), added.size()));
            }

            if (target.foreignKeys().hasSelfReference()) {
                sortAs(rows, added);
            }
            scope.follow(
                    target,
                    placement,
                    added.stream().map(row -> new RowEdit(null, row)).toList(),
                    newIds);
        }
        return replies;
    }

    /**
     * Lets the shards run an upsert or an INSERT IGNORE themselves, which spares a rehearsal. That is right if each row
     * either was new or met the row with its primary key. Null if it turns out otherwise, and then nothing is written.
     */
    private @Nullable List<Ok> mergeOnShards(
            List<List<Expression>> rows, Map<ShardId, List<List<Expression>>> placed, WriteScope scope) {
        Set<Column> changed = target.changedBy(statement.onDuplicate());
        if (shardsDecide
                || !meetsDuplicates()
                || statement.replace()
                || !statement.returning().isEmpty()
                || !target.sharded()
                || target.foreignKeys().hasSelfReference()
                || target.uniqueKeys().stream().noneMatch(TableKey::primary)
                || !target.uniqueKeys().stream().allMatch(TableKey::whole)
                || target.identity().stream().anyMatch(changed::contains)
                // With no gap locks, a row may come in between the two reads, and its old values would go unseen.
                || target.foreignKeys().isReferenced(changed)
                || checksParentsFirst()) {
            return null;
        }
        try {
            return scope.keepingForeignKeys(
                    meetsForeignKeys(), inner -> session.atomically(() -> merge(rows, placed, inner)));
        } catch (SqlError e) {
            if (BatchSplitter.isBadRow(e)) {
                return null;
            }
            throw e;
        }
    }

    private List<Ok> merge(List<List<Expression>> rows, Map<ShardId, List<List<Expression>>> placed, WriteScope scope) {
        ShardRowWriter writer = new ShardRowWriter(target, placement, scope);
        List<Column> key = target.columns(target.keyColumns());
        Map<List<String>, RowImage> before = new HashMap<>();
        readBack(placed, writer).forEach(row -> before.put(row.equalityKey(key), row));
        List<Ok> replies = send(statement, rows, placed);
        List<RowEdit> edits = readBack(placed, writer).stream()
                .map(row -> new RowEdit(before.get(row.equalityKey(key)), row))
                .toList();
        Set<List<String>> distinct = new HashSet<>();
        edits.forEach(edit -> distinct.add(requireNonNull(edit.after()).equalityKey(key)));
        if (distinct.size() != rows.size()
                || Stream.concat(
                                target.spreadKeys().stream().map(TableKey::columns),
                                target.table().ownedVindexes().stream()
                                        .filter(owned -> owned.vindex().unique())
                                        .map(ColumnVindex::columns))
                        .anyMatch(unique -> RowEdit.passOnValue(edits, target.columns(unique)))) {
            throw new SqlError(ErrorCode.DUPLICATE_KEY, "The rows meet each other, or a row under another key");
        }
        scope.follow(target, placement, edits, false);
        return replies;
    }

    private void sortAs(List<List<Expression>> rows, List<RowImage> stored) {
        List<Column> identity = target.identity();
        Map<List<Literal>, Integer> turns = new HashMap<>();
        storedValues(rows, identity).forEach(key -> turns.put(key, turns.size()));
        stored.sort(Comparator.comparing(row -> turns.getOrDefault(
                identity.stream()
                        .map(column -> RowPlacement.literal(row.vindexValue(column), column))
                        .toList(),
                0)));
    }

    private List<Ok> send(Insert form, List<List<Expression>> batch, Map<ShardId, List<List<Expression>>> placed) {
        if (!statement.returning().isEmpty()) {
            Insert asking = form.withReturning(statement.returning());
            return returned.ofShards(
                    batch,
                    placed,
                    (shard, rows) -> session.writeReturning(
                                    List.of(new ShardQuery(shard, Printer.print(withRows(asking, rows)))))
                            .getFirst());
        }
        List<Ok> replies = new ArrayList<>();
        placed.forEach((shard, rows) -> replies.add(ShardCalls.write(
                session,
                target,
                shard,
                name -> Printer.print(withRows(form.withTable(form.table().withName(TableName.of(name))), rows)))));
        return replies;
    }

    /** Only the server knows what defaults and generated columns came to. */
    private List<RowImage> readBack(Map<ShardId, List<List<Expression>>> placed, ShardRowWriter writer) {
        List<Column> key = target.keyColumns().isEmpty() ? target.identity() : target.columns(target.keyColumns());
        List<RowImage> found = new ArrayList<>();
        placed.forEach((shard, rows) -> Batches.of(storedValues(rows, key))
                .forEach(batch -> found.addAll(writer.reread(shard, KeyConditions.anyOf(key, batch)))));
        return found;
    }

    /** What the rows have in columns of their identity. */
    private List<List<Literal>> storedValues(List<List<Expression>> rows, List<Column> columns) {
        int[] positions = requireNonNull(positions(columns));
        List<ColumnValues> values = columns.stream().map(ColumnValues::of).toList();
        return rows.stream()
                .map(row -> IntStream.range(0, positions.length)
                        .mapToObj(i -> requireNonNull(
                                RowPlacement.storedLiteral(row.get(positions[i]), columns.get(i), values.get(i))))
                        .toList())
                .toList();
    }

    private Ok rehearse(List<List<Expression>> rows, WriteScope scope) {
        if (!statement.table().partitions().isEmpty()) {
            throw SqlError.unsupported("a PARTITION clause in an INSERT whose rows only a server can place");
        }
        ShardRowWriter writer = new ShardRowWriter(target, placement, scope);
        WriteRehearsal.Outcome outcome = writer.apply(
                () -> {
                    try (WriteRehearsal rehearsal = new WriteRehearsal(target, session)) {
                        List<RowImage> rivals = rivals(rows, rehearsal, writer, scope);
                        // The comment marks the statement as the client's, whose warnings the session collects.
                        return rehearsal.run(
                                rivals,
                                List.of("/* for the client */ "
                                        + Printer.print(
                                                WriteRehearsal.numbered(withRows(statement, rows), rivals.size() + 1))),
                                returned::ofBatch);
                    }
                },
                meetsDuplicates());
        reached.addAll(placement.group(RowEdit.afterImages(outcome.changes())).keySet());
        Ok reply = outcome.replies().getFirst();
        return new Ok(
                reply.affectedRows(),
                Volatility.setsInsertId(withRows(statement, rows)) ? reply.lastInsertId() : lastId(outcome),
                reply.warnings(),
                reply.info());
    }

    /** The stored rows that the statement may run into. A plain row needs none: its shard will say if it is a duplicate. */
    private List<RowImage> rivals(
            List<List<Expression>> rows, WriteRehearsal rehearsal, ShardRowWriter writer, WriteScope scope) {
        boolean parentsFirst = checksParentsFirst();
        if (parentsFirst) {
            String plain = Printer.print(withRows(variant(statement.modifiers(), List.of()), rows));
            new ForeignKeyUpkeep(target, placement, scope)
                    .requireParentsBeforehand(rehearsal.attempts(List.of(), List.of(plain)));
        }
        if (target.uniqueKeys().isEmpty() || (rows.size() == 1 && !meetsDuplicates())) {
            return List.of();
        }
        String lenient = Printer.print(withRows(variant(Statement.Modifiers.IGNORE, List.of()), rows));
        List<RowImage> attempts = rehearsal.attempts(List.of(), List.of(lenient));
        if (!parentsFirst && scope.keepsForeignKeys() && scope.splittable() && changesDuplicates()) {
            // A rehearsal shows only how the rows end up, and a later row may overwrite one that has no parent.
            new ForeignKeyUpkeep(target, placement, scope).requireParentsBeforehand(attempts);
        }
        List<RowImage> rivals = new ArrayList<>(writer.rivalsOf(attempts, List.of()));
        if (target.changesUniqueKey(target.changedBy(statement.onDuplicate()))) {
            // The update of a duplicate may run into further rows.
            String upsert = Printer.print(withRows(variant(Statement.Modifiers.IGNORE, statement.onDuplicate()), rows));
            WriteRehearsal.Outcome trial = session.quietly(() -> rehearsal.run(rivals, List.of(upsert)));
            rivals.addAll(writer.rivalsOf(RowEdit.afterImages(trial.changes()), rivals));
        }
        return rivals;
    }

    private boolean meetsDuplicates() {
        return changesDuplicates() || statement.modifiers().ignore();
    }

    private boolean changesDuplicates() {
        return statement.replace() || !statement.onDuplicate().isEmpty();
    }

    /** An INSERT of the same columns that treats duplicates in another way. */
    private Insert variant(Statement.Modifiers modifiers, List<Assignment> onDuplicate) {
        Insert.RowAlias alias = onDuplicate.isEmpty() ? null : statement.rowAlias();
        return new Insert(
                false,
                modifiers,
                statement.table(),
                statement.columns(),
                statement.source(),
                alias,
                onDuplicate,
                List.of());
    }

    /** The twin's AUTO_INCREMENT column is its position, so its own last id means nothing. */
    private long lastId(WriteRehearsal.Outcome outcome) {
        Column auto = target.autoColumn();
        RowImage last =
                outcome.changes().isEmpty() ? null : outcome.changes().getLast().after();
        return auto == null || last == null || last.literal(auto).kind() != Literal.Kind.INTEGER
                ? 0
                : new BigInteger(last.literal(auto).value()).longValue();
    }

    /** Null if the statement leaves out one of the columns. */
    private int @Nullable [] positions(List<Column> columns) {
        int[] positions = columns.stream()
                .mapToInt(column -> InsertPlan.positionOf(column.name(), statement))
                .toArray();
        return IntStream.of(positions).anyMatch(position -> position < 0) ? null : positions;
    }

    private static List<Expression> pick(List<Expression> row, int[] positions) {
        return positions.length == 1
                ? List.of(row.get(positions[0]))
                : IntStream.of(positions).mapToObj(row::get).toList();
    }

    private static Insert withRows(Insert form, List<List<Expression>> rows) {
        return form.withSource(form.columns(), Query.Values.of(rows));
    }
}
