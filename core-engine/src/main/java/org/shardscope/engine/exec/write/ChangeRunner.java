package org.shardscope.engine.exec.write;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.KeyedWrite;
import org.shardscope.engine.plan.write.WriteVerb;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.wire.RowStream;

/** Updates or deletes one table's rows, which the statement's input has found and locked. */
final class ChangeRunner {
    private final KeyedWrite.Change change;
    private final WrittenTable target;
    private final ShardSession session;
    private final ReplyTally tally;
    private final RowPlacement placement;
    private final ShardRowWriter writer;
    private final Set<Column> changed;

    ChangeRunner(KeyedWrite.Change change, ShardSession session, ReplyTally tally) {
        this.change = change;
        this.target = change.target();
        this.session = session;
        this.tally = tally;
        this.placement = new RowPlacement(target, session);
        this.writer = new ShardRowWriter(target, placement, session);
        this.changed = target.changedBy(change.assignments());
    }

    void run(RowStream input, boolean joined) {
        RowImage.Layout layout =
                new RowImage.Layout(new CellLiterals(input.columns(), target), change.columns(), change.offset());
        List<Column> identity = target.identity();
        Set<List<Literal>> seen = new HashSet<>();
        Batches.forEach(input, batch -> {
            List<RowImage> rows = batch.stream()
                    .map(row -> new RowImage(row, layout))
                    // An outer join's missing row has a NULL key, and a row that joins twice is written once.
                    .filter(row -> !joined || (!row.isNull(identity.getFirst()) && seen.add(row.literals(identity))))
                    .toList();
            if (change.verb() == WriteVerb.DELETE) {
                delete(rows);
            } else if (needsRehearsal(rows)) {
                rehearse(rows);
            } else {
                updateInPlace(rows);
            }
        });
    }

    private void delete(List<RowImage> rows) {
        List<RowImage> gone = new ArrayList<>(rows);
        placement.group(rows).forEach((shard, local) -> {
            write(shard, List.of(), local);
            if (change.ignore() && target.hasKey() && target.needsUpkeep()) {
                Map<List<Literal>, RowImage> kept = reread(shard, local);
                gone.removeIf(row -> kept.containsKey(row.literals(target.identity())));
            }
        });
        new LookupAndKeyUpkeep(target, placement, session)
                .follow(gone.stream().map(row -> new RowEdit(row, null)).toList());
    }

    /** In place, a row must keep its key to be found again, and each shard must be able to judge its own duplicates. */
    private boolean needsRehearsal(List<RowImage> rows) {
        return !rows.isEmpty()
                && (target.copied()
                        || !target.hasKey()
                        || target.identity().stream().anyMatch(changed::contains)
                        || (target.changesUniqueKey(changed) && (rows.size() > 1 || change.ignore())));
    }

    private void updateInPlace(List<RowImage> rows) {
        List<RowEdit> changes = new ArrayList<>();
        placement.group(rows).forEach((shard, local) -> {
            local.stream()
                    .collect(Collectors.groupingBy(this::bound, LinkedHashMap::new, Collectors.toList()))
                    .forEach((assignments, alike) -> write(shard, assignments, alike));
            if (target.watches(changed)) {
                Map<List<Literal>, RowImage> after = reread(shard, local);
                for (RowImage before : local) {
                    Optional.ofNullable(after.get(before.literals(target.identity())))
                            .ifPresent(row -> changes.add(new RowEdit(before, row)));
                }
            }
        });
        if (!changes.isEmpty()) {
            new LookupAndKeyUpkeep(target, placement, session).follow(changes);
        }
    }

    private void rehearse(List<RowImage> rows) {
        List<String> statements = new ArrayList<>();
        List<List<Assignment>> bound = rows.stream().map(this::bound).toList();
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
        WriteRehearsal.Outcome outcome;
        try (WriteRehearsal rehearsal = new WriteRehearsal(target, session)) {
            List<RowImage> loaded = new ArrayList<>(rows);
            if (change.ignore() && target.changesUniqueKey(changed)) {
                loaded.addAll(writer.rivalsOf(rehearsal.attempts(rows, statements), rows));
            }
            outcome = rehearsal.run(loaded, statements);
        }
        writer.apply(outcome.changes());
        outcome.replies().forEach(tally::add);
    }

    private void write(ShardId shard, List<Assignment> assignments, List<RowImage> rows) {
        for (String where : KeyConditions.exactly(target, rows)) {
            tally.add(ShardCalls.write(
                    session, target, shard, name -> change.sql(name, assignments) + " where " + where));
        }
    }

    private Map<List<Literal>, RowImage> reread(ShardId shard, List<RowImage> rows) {
        return writer.read(shard, target.tracked(), KeyConditions.anyRow(target.identity(), rows)).stream()
                .collect(Collectors.toMap(row -> row.literals(target.identity()), row -> row));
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
