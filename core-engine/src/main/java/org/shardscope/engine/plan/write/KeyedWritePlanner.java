package org.shardscope.engine.plan.write;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.read.ReadPlanner;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.plan.write.ChangePlanner.Target;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Builds the locking SELECT that finds an UPDATE's or DELETE's rows, and the changes that follow from it. */
final class KeyedWritePlanner {
    private final RowSelection rows;
    private final FromClause from;
    private final PlanContext context;
    private final InputList input = new InputList();

    KeyedWritePlanner(RowSelection rows, FromClause from, PlanContext context) {
        this.rows = rows;
        this.from = from;
        this.context = context;
    }

    KeyedWrite plan(List<Target> targets, @Nullable Routing routing) {
        requireNoPositions();
        boolean joined = from.sources().size() > 1;
        List<KeyedWrite.Change> changes = new ArrayList<>();
        for (Target target : targets) {
            check(target, joined, changes);
            // Children go before their parent, so that no foreign key stops a DELETE of both.
            boolean child = changes.stream()
                    .anyMatch(other -> target.table().foreignKeys().parents().stream()
                            .anyMatch(link -> other.target().table().equals(link.parent())));
            changes.add(child ? 0 : changes.size(), change(target));
        }
        // On MariaDB, a row that DELETE IGNORE has to leave does not count towards its LIMIT.
        Limit limit = rows.select().limit();
        Long quota = limit != null
                        && context.catalog().server() == ServerKind.MARIADB
                        && rows.ignore()
                        && rows.verb() == WriteVerb.DELETE
                        && !targets.getFirst().table().foreignKeys().children().isEmpty()
                        && limit.count() instanceof Expression.Literal count
                ? Longs.tryParse(count.value())
                : null;
        Query.Select select = rows.select()
                .withLimit(quota == null ? limit : null)
                .withItems(input.items())
                .withOrderBy(joined ? rows.select().orderBy() : order(targets.getFirst()))
                .withLock("for update");
        return new KeyedWrite(
                ReadPlanner.plan(LockingReads.of(rows.withCtes(select)), context),
                routing,
                joined,
                new SafeUpdates(from).allow(rows, context.catalog().server()),
                requireNonNullElse(quota, Long.MAX_VALUE),
                List.copyOf(changes));
    }

    /** A write has no select list, so a number in its ORDER BY must not come to mean a column of the input. */
    private void requireNoPositions() {
        for (OrderItem item : rows.select().orderBy()) {
            if (item.expression() instanceof Expression.Literal position
                    && position.kind() == Expression.Literal.Kind.INTEGER) {
                throw new SqlError(
                        ErrorCode.UNKNOWN_COLUMN, "Unknown column '%s' in 'order clause'".formatted(position.value()));
            }
        }
    }

    private void check(Target target, boolean joined, List<KeyedWrite.Change> earlier) {
        Table table = target.table().table();
        if (target.source().table() == null
                || (table.schema() == null && table.keyspace().schema() != null)) {
            throw SqlError.unsupported("a write across keyspaces to '%s', which is not a base table".formatted(table));
        }
        if (joined && !target.table().hasKey()) {
            throw SqlError.unsupported(
                    "a join across shards in a write to %s, which has no primary key".formatted(table));
        }
        if (rows.verb() == WriteVerb.UPDATE
                && earlier.stream().anyMatch(change -> change.target().table().equals(table))) {
            throw SqlError.unsupported("updating %s under two names in a join across shards".formatted(table));
        }
        if (context.catalog().server() == ServerKind.MYSQL && readsInSubquery(table)) {
            throw new SqlError(
                    ErrorCode.TARGET_TABLE_READ,
                    "You can't specify target table '%s' for update in FROM clause"
                            .formatted(target.source().name()));
        }
    }

    private boolean readsInSubquery(Table table) {
        TableNames names = new TableNames(rows.statement(), context);
        List<Query> subqueries = new ArrayList<>();
        Stream.concat(
                        Expressions.conjuncts(rows.select().where()).stream(),
                        rows.assignments().stream().map(Assignment::value))
                .flatMap(expression -> Expressions.find(expression, Expression.class).stream())
                .forEach(part -> Optional.ofNullable(Expressions.subquery(part)).ifPresent(subqueries::add));
        return subqueries.stream()
                .anyMatch(query -> query instanceof Query.Select select
                        && new FromClause(select.from(), names)
                                .sources().stream().anyMatch(source -> table.equals(source.table())));
    }

    private KeyedWrite.Change change(Target target) {
        WrittenTable table = target.table();
        boolean inTurn = target.assignments().stream().anyMatch(set -> References.carriesOverRows(set.value()));
        List<Column> columns = rows.verb() == WriteVerb.UPDATE
                ? (inTurn && table.table().columnsComplete()
                        ? table.table().columns()
                        : table.readToUpdate(target.changed()))
                : table.tracked();

        int offset = input.size();
        if (columns.isEmpty()) {
            input.add(Expression.Literal.of(1));
        }
        columns.forEach(column -> input.add(ExactValues.ofColumn(reference(target, column.name()), column)));
        List<Assignment> assignments = new ArrayList<>();
        for (Assignment assignment : target.assignments()) {
            Expression.Column column = Expression.Column.of(assignment.column().name());
            boolean repeats = !(assignment.value() instanceof Expression.Call)
                    && !WrittenTable.anyOf(List.of(column.name()), target.changed());
            assignments.add(new Assignment(column, repeats ? column : local(assignment, target, assignments)));
        }
        return new KeyedWrite.Change(table, columns, offset, List.copyOf(assignments), rows.ignore());
    }

    /** The value with only the target's own columns left in it, so that the server still computes and converts it. */
    private Expression local(Assignment assignment, Target target, List<Assignment> earlier) {
        Expression value = assignment.value();
        Column destination = target.table().table().column(assignment.column().name());
        Expression hoisted = input.hoist(value, part -> comesFromInput(part, target), part -> {
            requireUnassigned(part, target, earlier);
            return ExactValues.of(part, from, part.equals(value) || InputList.isSubquery(part) ? destination : null);
        });
        return Expressions.transform(
                hoisted, part -> part instanceof Expression.Column column ? Expression.Column.of(column.name()) : part);
    }

    private boolean comesFromInput(Expression part, Target target) {
        if (InputList.isSubquery(part)) {
            return true;
        }
        if (part instanceof Expression.Column) {
            return !isOwn(part, target);
        }
        // Another table's text must be compared in its own collation, which a literal would lose.
        boolean compares = part instanceof Expression.Like
                || part instanceof Expression.InList
                || part instanceof Expression.Between
                || (part instanceof Expression.Binary binary
                        && binary.operator().isComparison());
        boolean enumerated = part.children().stream()
                .anyMatch(child -> child instanceof Expression.Column reference
                        && from.definition(reference) instanceof Column column
                        && column.isEnumerated());
        return (compares || enumerated)
                && Expressions.contains(
                        part, inner -> inner instanceof Expression.Column || InputList.isSubquery(inner))
                && !Expressions.contains(part, inner -> isOwn(inner, target));
    }

    private boolean isOwn(Expression expression, Target target) {
        return expression instanceof Expression.Column column
                && from.owners(column).equals(List.of(target.source()));
    }

    /** A single-table UPDATE sees its earlier assignments, and the input was read before any of them. */
    private void requireUnassigned(Expression hoisted, Target target, List<Assignment> earlier) {
        if (from.sources().size() > 1 || earlier.isEmpty()) {
            return;
        }
        Set<Column> assigned = target.table().changedBy(earlier);
        for (Expression.Column column : Rewriter.find(hoisted, Expression.Column.class)) {
            if (isOwn(column, target) && WrittenTable.anyOf(List.of(column.name()), assigned)) {
                throw SqlError.unsupported("a subquery across shards that reads %s after the UPDATE has assigned it"
                        .formatted(column.name()));
            }
        }
    }

    /** Where order decides which rows change or collide, the primary key settles it, as in a scan of one table. */
    private List<OrderItem> order(Target target) {
        List<OrderItem> order = rows.select().orderBy();
        boolean matters = rows.select().limit() != null
                || Volatility.carriesOverRows(rows.statement())
                || target.table().changesUniqueKey(target.changed())
                || target.table().foreignKeys().hasSelfReference();
        if (order.isEmpty() && matters) {
            return target.table().keyColumns().stream()
                    .map(column -> new OrderItem(reference(target, column), false))
                    .toList();
        }
        return order;
    }

    private static Expression.Column reference(Target target, String column) {
        return Expression.Column.of(target.source().name(), column);
    }
}
