package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Iterables;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.plan.write.ForeignKeyLink;
import org.shardscope.engine.plan.write.KeyedWrite;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Does for rows that have changed what InnoDB would: locks their parents, and acts on their children, on any shard.
 *
 * <p>A child locks its parent until it commits, and a parent looks for children only once it has changed. So a new child
 * is either found, or waits and then finds its parent gone.
 */
final class ForeignKeyUpkeep {
    /** InnoDB's limit. */
    private static final int MAX_DEPTH = 15;

    /**
     * How a statement's own {@code edits} of its {@code table} led to a change of children.
     *
     * @param links the keys that were followed
     * @param updated the tables on the way whose rows were updated rather than deleted
     */
    record Cascade(Table table, List<RowEdit> edits, List<ForeignKeyLink> links, List<Table> updated) {}

    private final WrittenTable target;
    private final RowPlacement placement;
    private final WriteScope scope;

    ForeignKeyUpkeep(WrittenTable target, RowPlacement placement, WriteScope scope) {
        this.target = target;
        this.placement = placement;
        this.scope = scope;
    }

    /** The edits are in the statement's order, and are all deletes or have none. */
    void follow(List<RowEdit> edits) {
        Cascade cascade = requireNonNullElse(scope.cascade(), new Cascade(target.table(), edits, List.of(), List.of()));
        if (edits.stream().anyMatch(edit -> edit.before() != null)) {
            // A later row's cascade must not clear the way for an earlier row.
            target.foreignKeys().children().stream()
                    .sorted(Comparator.comparing(link -> scope.splittable()
                            && actionOf(link, edits.getFirst()).changesChildren()))
                    .forEach(link -> actOnChildren(link, edits, cascade));
        }
        requireParents(edits, cascade.links().isEmpty() ? null : cascade.links().getLast());
    }

    /**
     * Fails unless each of these unwritten rows has its parents. A batch fails too, so that it is split, if one of its rows
     * could bring or take away another's parent.
     */
    void requireParentsBeforehand(List<RowImage> rows) {
        for (ForeignKeyLink link : target.foreignKeys().parents()) {
            if (link.isSelfReference()
                    && scope.splittable()
                    && rows.stream()
                            .anyMatch(row ->
                                    !row.hasNull(target.columns(link.key().columns())))) {
                throw link.noParent();
            }
        }
        requireParents(rows.stream().map(row -> new RowEdit(null, row)).toList(), null);
    }

    /** The parent at the end of the key that was {@code followed} to these rows is known to be there. */
    private void requireParents(List<RowEdit> edits, @Nullable ForeignKeyLink followed) {
        for (ForeignKeyLink link : target.foreignKeys().parents()) {
            List<Column> columns = target.columns(link.key().columns());
            Map<List<String>, RowImage> wanted = new LinkedHashMap<>();
            placement.bringing(edits, columns).stream()
                    .filter(row -> !row.hasNull(columns) && !isOwnParent(link, row))
                    .forEach(row -> wanted.putIfAbsent(row.equalityKey(columns), row));
            if (!wanted.isEmpty()
                    && !link.equals(followed)
                    && (precedesItsParent(link, edits) || !lockParents(link, wanted))) {
                throw link.noParent();
            }
        }
    }

    private boolean isOwnParent(ForeignKeyLink link, RowImage row) {
        return link.isSelfReference()
                && isAmong(
                        row,
                        target.columns(link.key().parentColumns()),
                        Set.of(row.equalityKey(target.columns(link.key().columns()))));
    }

    private boolean lockParents(ForeignKeyLink link, Map<List<String>, RowImage> wanted) {
        if (!(link.parent() instanceof Table parent)) {
            return false;
        }
        List<Column> columns = target.columns(link.key().columns());
        WrittenTable source = target.other(parent);
        boolean onEveryShard = link.parentIsOnEveryShard() && source.table().equals(parent);
        KeySearch search = new KeySearch(source, link.key().parentColumns(), scope.session());
        List<RowImage> rows = List.copyOf(wanted.values());
        Function<RowImage, List<ShardId>> shards =
                row -> onEveryShard ? placement.shardsOf(row) : search.shardsFor(row, columns);
        boolean guesses = rows.stream().anyMatch(row -> shards.apply(row).size() > 1);
        Set<List<String>> missing = new HashSet<>(wanted.keySet());
        List<KeySearch.Visit> visits = search.visits(rows, columns, shards);
        // A second round finds a parent that has just moved to a shard which the first had passed.
        for (KeySearch.Visit visit : guesses ? Iterables.concat(visits, visits) : visits) {
            if (!missing.isEmpty() && (!guesses || search.mayFind(visit))) {
                search.share(visit, scope.mayYield()).forEach(row -> missing.remove(row.equalityKey(search.columns())));
            }
        }
        return missing.isEmpty();
    }

    /** Whether a row refers to a value that only a later row of the batch brings. */
    private boolean precedesItsParent(ForeignKeyLink link, List<RowEdit> edits) {
        if (!link.isSelfReference() || !scope.splittable() || scope.cascade() != null) {
            return false;
        }
        List<Column> columns = target.columns(link.key().columns());
        List<Column> referenced = target.columns(link.key().parentColumns());
        Set<List<String>> later = new HashSet<>();
        for (RowEdit edit : edits.reversed()) {
            if (isAmong(edit.after(), columns, later)) {
                return true;
            }
            if (edit.after() instanceof RowImage row && !row.hasNull(referenced) && edit.alters(referenced)) {
                later.add(row.equalityKey(referenced));
            }
        }
        return false;
    }

    private void actOnChildren(ForeignKeyLink link, List<RowEdit> edits, Cascade cascade) {
        List<Column> referenced = target.columns(link.key().parentColumns());
        Map<List<String>, RowEdit> lost = new LinkedHashMap<>();
        for (RowEdit edit : RowEdit.altering(edits, referenced)) {
            if (edit.before() instanceof RowImage row && !row.hasNull(referenced)) {
                lost.putIfAbsent(row.equalityKey(referenced), edit);
            }
        }
        Set<List<String>> kept = scope.successors().stream()
                .filter(row -> !row.hasNull(referenced)
                        && lost.get(row.equalityKey(referenced)) instanceof RowEdit old
                        && !new RowEdit(old.before(), row).alters(referenced))
                .map(row -> row.equalityKey(referenced))
                .collect(Collectors.toSet());
        if (!scope.splittable()) {
            lost.keySet().removeAll(kept);
        }
        if (lost.isEmpty()) {
            return;
        }
        boolean deleted = edits.getFirst().after() == null;
        ForeignKey.Action action = actionOf(link, edits.getFirst());
        boolean deletes = deleted && action == ForeignKey.Action.CASCADE;
        Cascade deeper = new Cascade(
                cascade.table(),
                cascade.edits(),
                plus(cascade.links(), link),
                deleted ? cascade.updated() : plus(cascade.updated(), target.table()));
        // InnoDB takes SET DEFAULT for RESTRICT, and refuses to update a table twice in one cascade.
        boolean restricts = (action != ForeignKey.Action.CASCADE && action != ForeignKey.Action.SET_NULL)
                || (!deletes && deeper.updated().contains(link.child()))
                // Only a split tells whether the row that deleted a value is the one that brought it back.
                || (scope.splittable() && !kept.isEmpty());
        if ((restricts || scope.splittable()) && hadChildInBatch(link, lost, cascade)) {
            throw link.hasChildren();
        }
        WrittenTable child = target.other(link.child());
        KeySearch search = new KeySearch(child, link.key().columns(), scope.session());
        List<RowImage> parents = lost.values().stream()
                .map(edit -> requireNonNull(edit.before()))
                .toList();
        if (restricts) {
            for (KeySearch.Visit visit : search.visits(parents, referenced, row -> search.shardsFor(row, referenced))) {
                List<RowImage> seen = search.peek(visit);
                if (!(seen == null ? search.share(visit, false) : seen).isEmpty()) {
                    throw link.hasChildren();
                }
            }
            return;
        }
        List<Assignment> form = deletes ? List.of() : link.assignments(_ -> Literal.NULL);
        List<Column> read = deletes ? child.tracked() : child.readToUpdate(child.changedBy(form));
        List<RowImage> children = search.lockAll(parents, referenced, read);
        if (children.isEmpty()) {
            return;
        }
        if (deeper.links().size() >= MAX_DEPTH) {
            throw tooDeep(link);
        }
        ShardCalls.coordinate(scope.session(), child.requireWritable());
        ChangeRunner runner = new ChangeRunner(new KeyedWrite.Change(child, read, 0, form, false), scope.session());
        if (deleted || action == ForeignKey.Action.SET_NULL) {
            change(runner, children, _ -> form, deeper);
        } else {
            // In the parents' order, in which one row has freed a value before the next takes it.
            Map<List<String>, Integer> turns = new HashMap<>();
            lost.keySet().forEach(value -> turns.put(value, turns.size()));
            children.sort(Comparator.comparing(row -> turns.get(row.equalityKey(search.columns()))));
            change(
                    runner,
                    children,
                    row -> following(link, requireNonNull(lost.get(row.equalityKey(search.columns())))),
                    deeper);
        }
    }

    /**
     * Whether one of the statement's own rows was a child of these parents when their turn came. No search finds it any
     * more, as the whole batch is written.
     */
    private boolean hadChildInBatch(ForeignKeyLink link, Map<List<String>, RowEdit> lost, Cascade cascade) {
        if (!link.child().equals(cascade.table())) {
            return false;
        }
        List<Column> columns =
                link.key().columns().stream().map(link.child()::column).toList();
        List<Column> referenced = target.columns(link.key().parentColumns());
        Set<List<String>> gone = new HashSet<>(cascade.links().isEmpty() ? Set.of() : lost.keySet());
        for (RowEdit edit : cascade.edits()) {
            if (cascade.links().isEmpty() && isAmong(edit.before(), referenced, lost.keySet())) {
                gone.add(requireNonNull(edit.before()).equalityKey(referenced));
            }
            if (isAmong(edit.before(), columns, gone)) {
                return true;
            }
        }
        return false;
    }

    /** The assignments by which a child follows its parent's new values. */
    private List<Assignment> following(ForeignKeyLink link, RowEdit parent) {
        return link.assignments(i -> {
            Column from = target.table().column(link.key().parentColumns().get(i));
            Column to = link.child().column(link.key().columns().get(i));
            RowImage after = requireNonNull(parent.after());
            if (after.isNull(from) && !to.nullable()) {
                throw link.hasChildren();
            }
            return parent.alters(List.of(from)) ? after.literal(from) : Expression.Column.of(to.name());
        });
    }

    private void change(
            ChangeRunner runner,
            List<RowImage> children,
            Function<RowImage, List<Assignment>> values,
            Cascade cascade) {
        ForeignKeyLink link = cascade.links().getLast();
        try {
            for (List<RowImage> batch : Batches.of(children)) {
                scope.session().quietly(() -> runner.apply(batch, values, scope.within(cascade)));
            }
        } catch (SqlError e) {
            if (e.is(ErrorCode.DUPLICATE_KEY)) {
                throw new SqlError(
                        ErrorCode.DUPLICATE_IN_CHILD,
                        "Foreign key constraint for table '%s' would lead to a duplicate entry in table '%s': %s"
                                .formatted(cascade.table().name(), link.child().name(), e.getMessage()));
            }
            throw e.is(ErrorCode.DATA_TOO_LONG) ? link.hasChildren() : e;
        }
    }

    private SqlError tooDeep(ForeignKeyLink link) {
        return new SqlError(
                target.catalog().server() == ServerKind.MYSQL
                        ? ErrorCode.CASCADE_TOO_DEEP
                        : ErrorCode.STORAGE_ENGINE_FAILED,
                "Foreign key cascade delete/update exceeds max depth of %d, at the constraint %s"
                        .formatted(MAX_DEPTH, link.key().name()));
    }

    private static ForeignKey.Action actionOf(ForeignKeyLink link, RowEdit parent) {
        return parent.after() == null ? link.key().onDelete() : link.key().onUpdate();
    }

    private static boolean isAmong(@Nullable RowImage row, List<Column> columns, Set<List<String>> values) {
        return row != null && !row.hasNull(columns) && values.contains(row.equalityKey(columns));
    }

    private static <T> List<T> plus(List<T> list, T last) {
        return Stream.concat(list.stream(), Stream.of(last)).toList();
    }
}
