package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.plan.write.Volatility;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;

/**
 * Inserts given rows as one statement would. Rows whose literals tell their shard go straight there. If a literal does
 * not, or if duplicates may be on other shards, the statement is rehearsed first.
 */
final class RowInserter {
    /** SQLSTATE classes of errors that a row's values cause: warning, data and constraint. */
    private static final List<String> BAD_ROW = List.of("01", "22", "23");

    private final WrittenTable target;
    private final Insert statement;
    private final ShardSession session;
    private final RowPlacement placement;

    /** Only the statement's form counts, not its own rows. */
    RowInserter(WrittenTable target, Insert statement, ShardSession session) {
        this.target = target;
        this.statement = statement;
        this.session = session;
        this.placement = new RowPlacement(target, session);
    }

    /** Returns the shards that may have got rows. */
    Set<ShardId> insert(List<List<Expression>> rows, ReplyTally tally) {
        Map<ShardId, List<List<Expression>>> placed = place(rows);
        if (placed == null) {
            return session.atomically(() -> rehearse(rows, tally));
        }
        boolean shardsDecide = !target.needsUpkeep() && !target.changesVindexes(statement.onDuplicate());
        if (shardsDecide && placed.size() == 1 && !target.copied()) {
            tally.addInsert(send(statement, placed).getFirst(), statement);
            return placed.keySet();
        }
        // With no duplicate, every form of INSERT does what the plain one does.
        Insert attempt = shardsDecide ? statement : variant(Statement.Modifiers.NONE, List.of());
        try {
            session.atomically(() -> sendAll(attempt, placed)).forEach(reply -> tally.addInsert(reply, attempt));
            return placed.keySet();
        } catch (SqlError e) {
            boolean badRow = BAD_ROW.stream().anyMatch(e.sqlState()::startsWith)
                    || e.is(ErrorCode.NO_DEFAULT_VALUE, ErrorCode.WRONG_VALUE_FOR_COLUMN, ErrorCode.CHECK_VIOLATED);
            if (!badRow || (rows.size() == 1 && !meetsDuplicates())) {
                throw e;
            }
            // One server stops at the first bad row in the statement's order, which may be on another shard.
            return session.atomically(() -> rehearse(rows, tally));
        }
    }

    /** Null unless the rows' literals tell where each goes, and how to find it there afterwards. */
    private @Nullable Map<ShardId, List<List<Expression>>> place(List<List<Expression>> rows) {
        if (target.copied() && Volatility.affects(withRows(statement, rows), target.table())) {
            return null;
        }
        int[] key = positions(placement.columns());
        if (key == null || (target.needsUpkeep() && !identifiable(rows))) {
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
        return placed;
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

    private List<Ok> sendAll(Insert form, Map<ShardId, List<List<Expression>>> placed) {
        ShardCalls.coordinate(session, target);
        List<Ok> replies = send(form, placed);
        if (target.needsUpkeep()) {
            LookupAndKeyUpkeep upkeep = new LookupAndKeyUpkeep(target, placement, session);
            List<RowEdit> added = new ArrayList<>();
            placed.forEach((shard, rows) -> Batches.of(rows)
                    .forEach(batch -> readBack(shard, batch).forEach(row -> added.add(new RowEdit(null, row)))));
            Batches.of(added).forEach(upkeep::follow);
        }
        return replies;
    }

    private List<Ok> send(Insert form, Map<ShardId, List<List<Expression>>> placed) {
        List<Ok> replies = new ArrayList<>();
        placed.forEach((shard, rows) -> replies.add(ShardCalls.write(
                session,
                target,
                shard,
                name -> Printer.print(withRows(form.withTable(form.table().withName(TableName.of(name))), rows)))));
        return replies;
    }

    /** Only the server knows what defaults and generated columns came to. */
    private List<RowImage> readBack(ShardId shard, List<List<Expression>> rows) {
        List<Column> identity = target.identity();
        int[] positions = requireNonNull(positions(identity));
        List<ColumnValues> values = identity.stream().map(ColumnValues::of).toList();
        List<List<Literal>> keys = rows.stream()
                .map(row -> IntStream.range(0, positions.length)
                        .mapToObj(i -> requireNonNull(
                                RowPlacement.storedLiteral(row.get(positions[i]), identity.get(i), values.get(i))))
                        .toList())
                .toList();
        List<RowImage> found = new ShardRowWriter(target, placement, session)
                .read(shard, target.tracked(), KeyConditions.anyOf(identity, keys));
        if (found.size() != rows.size()) {
            throw SqlError.general("Of %d new rows of %s, %d were found again by their key"
                    .formatted(rows.size(), target.table(), found.size()));
        }
        return found;
    }

    private Set<ShardId> rehearse(List<List<Expression>> rows, ReplyTally tally) {
        ShardRowWriter writer = new ShardRowWriter(target, placement, session);
        if (!statement.table().partitions().isEmpty()) {
            throw SqlError.unsupported("a PARTITION clause in an INSERT whose rows only a server can place");
        }
        WriteRehearsal.Outcome outcome;
        try (WriteRehearsal rehearsal = new WriteRehearsal(target, session)) {
            List<RowImage> rivals = rivals(rows, rehearsal, writer);
            // The comment marks the statement as the client's, whose warnings the session collects.
            outcome =
                    rehearsal.run(rivals, List.of("/* for the client */ " + Printer.print(withRows(statement, rows))));
        }
        writer.apply(outcome.changes());
        Ok reply = outcome.replies().getFirst();
        tally.addInsert(new Ok(reply.affectedRows(), lastId(outcome), reply.warnings(), reply.info()), statement);
        return placement.group(RowEdit.afterImages(outcome.changes())).keySet();
    }

    /** The stored rows that the statement may run into. A plain row needs none: its shard will say if it is a duplicate. */
    private List<RowImage> rivals(List<List<Expression>> rows, WriteRehearsal rehearsal, ShardRowWriter writer) {
        if (target.uniqueKeys().isEmpty() || (rows.size() == 1 && !meetsDuplicates())) {
            return List.of();
        }
        String lenient = Printer.print(withRows(variant(Statement.Modifiers.IGNORE, List.of()), rows));
        List<RowImage> rivals =
                new ArrayList<>(writer.rivalsOf(rehearsal.attempts(List.of(), List.of(lenient)), List.of()));
        if (target.changesUniqueKey(target.changedBy(statement.onDuplicate()))) {
            // The update of a duplicate may run into further rows.
            String upsert = Printer.print(withRows(variant(Statement.Modifiers.IGNORE, statement.onDuplicate()), rows));
            WriteRehearsal.Outcome trial = session.quietly(() -> rehearsal.run(rivals, List.of(upsert)));
            rivals.addAll(writer.rivalsOf(RowEdit.afterImages(trial.changes()), rivals));
        }
        return rivals;
    }

    private boolean meetsDuplicates() {
        return statement.replace()
                || statement.modifiers().ignore()
                || !statement.onDuplicate().isEmpty();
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
        if (last == null
                && Rewriter.find(statement, Expression.Call.class).stream()
                        .anyMatch(call -> call.name().equals("last_insert_id"))) {
            return outcome.replies().getFirst().lastInsertId();
        }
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
