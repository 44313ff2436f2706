package org.shardscope.engine.exec.write;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.write.KeyedWrite;
import org.shardscope.engine.plan.write.WriteVerb;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.RowStream;

/** Updates or deletes one table's rows, which the statement's input has found and locked. */
final class ChangeRunner {
    private final KeyedWrite.Change change;
    private final WrittenTable target;
    private final ShardSession session;
    private final RowPlacement placement;
    private final Set<Column> changed;

    ChangeRunner(KeyedWrite.Change change, ShardSession session) {
        this.change = change;
        this.target = change.target();
        this.session = session;
        this.placement = new RowPlacement(target, session);
        this.changed = target.changedBy(change.assignments());
    }

    void run(RowStream input, boolean joined, long quota, WriteScope scope, ReplyTally tally) {
        RowImage.Layout layout =
                new RowImage.Layout(new CellLiterals(input.columns(), target), change.columns(), change.offset());
        List<Column> identity = target.identity();
        Set<List<Literal>> seen = new HashSet<>();
        BatchSplitter<RowImage> splitter = new BatchSplitter<>(
                scope,
                (rows, attempt) -> session.atomically(() -> apply(rows, this::bound, attempt)),
                tally::add,
                change.ignore() ? this::skipped : null);
        // The sequence of a seeded RAND starts again with each statement.
        boolean indivisible = change.assigns(References::isSeededRandom);
        Batches.forEach(input, indivisible, batch -> {
            List<RowImage> rows = batch.stream()
                    .map(row -> new RowImage(row, layout))
                    // An outer join's missing row has a NULL key, and a row that joins twice is written once.
                    .filter(row -> !joined || (!row.isNull(identity.getFirst()) && seen.add(row.literals(identity))))
                    .toList();
            while (!rows.isEmpty() && tally.affectedRows() < quota) {
                int count = (int) Math.min(rows.size(), quota - tally.affectedRows());
                splitter.write(rows.subList(0, count), !indivisible);
                rows = rows.subList(count, rows.size());
            }
        });
    }

    /** MariaDB passes over an update's row without a warning. */
    private Ok skipped() {
        boolean silent = change.verb() == WriteVerb.UPDATE && target.catalog().server() == ServerKind.MARIADB;
        return new Ok(0, 0, silent ? 0 : 1, "Rows matched: 1  Changed: 0");
    }

    /** Changes one batch of locked rows. {@code values} gives each row's assignments. */
    List<Ok> apply(List<RowImage> rows, Function<RowImage, List<Assignment>> values, WriteScope scope) {
        ShardRowWriter writer = new ShardRowWriter(target, placement, scope);
        if (change.verb() == WriteVerb.UPDATE && needsRehearsal(rows)) {
            return writer.apply(() -> rehearse(rows, values, writer), change.ignore())
                    .replies();
        }
        List<Ok> replies = new ArrayList<>();
        Map<ShardId, List<RowImage>> placed = placement.group(rows);
        placed.forEach((shard, local) -> local.stream()
                .collect(Collectors.groupingBy(values, LinkedHashMap::new, Collectors.toList()))
                .forEach((assignments, alike) -> {
                    for (String where : KeyConditions.exactly(target, alike)) {
                        replies.add(ShardCalls.write(
                                session, target, shard, name -> change.sql(name, assignments) + " where " + where));
                    }
                }));
        if (change.verb() == WriteVerb.DELETE) {
            scope.follow(
                    target,
                    placement,
                    rows.stream().map(row -> new RowEdit(row, null)).toList(),
                    false);
        } else if (target.watches(changed)
                || WrittenTable.anyOf(target.foreignKeys().columns(), changed)) {
            scope.follow(target, placement, updated(rows, placed, writer), false);
        }
        return replies;
    }

    /** In place, a row must keep its key to be found again, and each shard must be able to judge its own duplicates. */
    private boolean needsRehearsal(List<RowImage> rows) {
        return !rows.isEmpty()
                && (target.copied()
                        || change.assigns(References::carriesOverRows)
                        || !target.hasKey()
                        || target.identity().stream().anyMatch(changed::contains)
                        || (target.changesUniqueKey(changed) && (rows.size() > 1 || change.ignore())));
    }

    private List<RowEdit> updated(List<RowImage> rows, Map<ShardId, List<RowImage>> placed, ShardRowWriter writer) {
        List<Column> identity = target.identity();
        Map<List<Literal>, RowImage> after = new HashMap<>();
        placed.forEach((shard, local) -> writer.reread(shard, KeyConditions.anyRow(identity, local))
                .forEach(row -> after.put(row.literals(identity), row)));
        return rows.stream()
                .map(row -> new RowEdit(row, after.get(row.literals(identity))))
                .filter(edit -> edit.after() != null)
                .toList();
    }

    private WriteRehearsal.Outcome rehearse(
            List<RowImage> rows, Function<RowImage, List<Assignment>> values, ShardRowWriter writer) {

        List<String> statements = new ArrayList<>();
        List<List<Assignment>> bound = rows.stream().map(values).toList();
        int start = 0;
        for (int end = 1; end <= rows.size(); end++) {
            if (end == rows.size() || !bound.get(end).equals(bound.get(start))) {
                statements.add("%s where %s between %s and %s order by %s"
                        .formatted(
                                change.sql(target.table().name(), bound.get(start)),
                                WriteRehearsal.POSITION,
                                start + 1,
                                end,
                                WriteRehearsal.POSITION));
                start = end;
            }
        }
        if (statements.size() > 1 && change.assigns(References::isSeededRandom)) {
            throw SqlError.unsupported("RAND(seed) in an UPDATE that also takes values from rows of other shards");
        }
        try (WriteRehearsal rehearsal = new WriteRehearsal(target, session)) {
            List<RowImage> loaded = new ArrayList<>(rows);
            if (change.ignore() && target.changesUniqueKey(changed)) {
                loaded.addAll(writer.rivalsOf(rehearsal.attempts(rows, statements), rows));
            }
            return rehearsal.run(loaded, statements);
        }
    }

    /** The assignments with this row's input values in them. */
    private List<Assignment> bound(RowImage row) {
        UnaryOperator<Expression> bind = part -> part instanceof Argument(String position)
                ? row.layout().cells().literal(row.row(), Integer.parseInt(position))
                : part;
        return change.assignments().stream()
                .map(assignment -> new Assignment(assignment.column(), Expressions.transform(assignment.value(), bind)))
                .toList();
    }
}
