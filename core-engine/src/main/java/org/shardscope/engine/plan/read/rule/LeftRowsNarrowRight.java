package org.shardscope.engine.plan.read.rule;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.plan.operator.ValueList.Kept;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.attempt.RowLayout;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/**
 * Asks a join's right side only for the rows that the left rows can meet, which may also route it. The join still tests
 * its whole condition.
 *
 * <pre>
 * r.k = l.a OR r.k = l.b      ->  r.k IN (:a) OR r.k IN (:b)
 * r.t BETWEEN l.lo AND l.hi   ->  r.t >= :least_lo AND r.t <= :greatest_hi
 * </pre>
 */
public final class LeftRowsNarrowRight {
    /** The right side with its filters, and the values that they need from the left rows. */
    public record Narrowed(JoinPart right, List<ValueList> passed) {}

    private final Planning planning;
    private final RowLayout left;
    private final double leftRows;
    private final JoinPart right;
    private final List<ValueList> passed = new ArrayList<>();

    /** {@code leftRows} is an estimate. */
    public LeftRowsNarrowRight(Planning planning, RowLayout left, double leftRows, JoinPart right) {
        this.planning = planning;
        this.left = left;
        this.leftRows = leftRows;
        this.right = right;
    }

    /** The part's columns that the term compares with something from outside it; only for equality if {@code exactly}. */
    public static List<Column> keys(Expression term, JoinPart part, boolean exactly) {
        return switch (simplified(term, part)) {
            case Binary(Operator operator, Column column, Expression value)
            when operator == Operator.EQUAL
                    || !(exactly || References.freeAliases(value).isEmpty()) -> List.of(column);
            case And and ->
                and.terms().stream()
                        .flatMap(one -> keys(one, part, exactly).stream())
                        .toList();
            case Or or
            when or.terms().stream().noneMatch(one -> keys(one, part, exactly).isEmpty()) ->
                keys(or.terms().getFirst(), part, exactly);
            case null, default -> List.of();
        };
    }

    /** The term as AND, OR, or a comparison that has the part's column first; null if it is none of these. */
    private static @Nullable Expression simplified(Expression term, JoinPart part) {
        return switch (term) {
            case And _, Or _ -> term;
            case InList in
            when !in.negated() ->
                simplified(
                        Expressions.or(in.values().stream()
                                .<Expression>map(value -> Expressions.equal(in.operand(), value))
                                .toList()),
                        part);
            case Between range
            when !range.negated() ->
                new And(List.of(
                        new Binary(Operator.GREATER_OR_EQUAL, range.operand(), range.low()),
                        new Binary(Operator.LESS_OR_EQUAL, range.operand(), range.high())));
            case Binary(Operator operator, Expression a, Expression b)
            when keptFor(operator) != null ->
                Stream.of(new Binary(operator, a, b), new Binary(operator.mirrored(), b, a))
                        .filter(turned -> turned.left() instanceof Column column
                                && column.table() != null
                                && part.aliases().contains(column.table())
                                && Collections.disjoint(References.freeAliases(turned.right()), part.aliases()))
                        .findFirst()
                        .orElse(null);
            default -> null;
        };
    }

    private static @Nullable Kept keptFor(Operator operator) {
        return switch (operator) {
            case EQUAL -> Kept.ALL;
            case GREATER, GREATER_OR_EQUAL -> Kept.LEAST;
            case LESS, LESS_OR_EQUAL -> Kept.GREATEST;
            default -> null;
        };
    }

    public Narrowed by(List<Expression> on) {
        boolean exactly = on.stream().anyMatch(term -> !keys(term, right, true).isEmpty());
        List<Expression> filters = on.stream()
                .filter(term -> !keys(term, right, exactly).isEmpty())
                .flatMap(term -> Expressions.conjuncts(filter(term)).stream())
                .toList();
        JoinPart narrowed = withFilters(right, filters);
        return new Narrowed(narrowed, narrowed.equals(right) ? List.of() : passed);
    }

    /** A condition on the right side alone that the term implies. */
    private @Nullable Expression filter(Expression term) {
        // A server compares the members of a list or range in one way for all, which need not be the way of each pair.
        if ((term instanceof InList || term instanceof Between)
                && !term.children().stream()
                        .allMatch(value -> comparesAlike(term.children().getFirst(), value))) {
            return null;
        }
        return switch (simplified(term, right)) {
            case And and ->
                Expressions.and(and.terms().stream()
                        .map(this::filter)
                        .filter(Objects::nonNull)
                        .toList());
            case Or or -> {
                int before = passed.size();
                List<Expression> choices = or.terms().stream()
                        .map(this::filter)
                        .filter(Objects::nonNull)
                        .toList();
                if (choices.size() < or.terms().size()) {
                    passed.subList(before, passed.size()).clear();
                    yield null;
                }
                yield Expressions.or(choices);
            }
            case Binary(Operator operator, Column column, Expression value)
            when comparesAlike(column, value) -> pass(operator, column, value);
            case null, default -> null;
        };
    }

    private boolean comparesAlike(Expression a, Expression b) {
        if (!(a instanceof Column || left.find(a) >= 0)) {
            return false;
        }
        if (b instanceof Literal literal) {
            return literal.kind() == Literal.Kind.INTEGER
                    && planning.types().of(a).comparesLike(ValueType.BIGINT);
        }
        return (b instanceof Column || left.find(b) >= 0)
                && TypedSql.hasLiteral(planning.types().of(b))
                && !planning.types().hasHiddenDigits(a)
                && !planning.types().hasHiddenDigits(b)
                && planning.types().of(b).comparesLike(planning.types().of(a));
    }

    private @Nullable Expression pass(Operator operator, Column column, Expression value) {
        if (value instanceof Literal) {
            return new Binary(operator, column, value);
        }
        Kept kept = Objects.requireNonNull(keptFor(operator));
        ValueType type = planning.types().of(value);
        boolean bounds = type.isExactNumber() || type.is(Kind.DATE) || type.is(Kind.DATETIME) || type.is(Kind.UNKNOWN);
        if (left.find(value) < 0 || (kept != Kept.ALL && !bounds)) {
            return null;
        }
        Argument values = planning.newArgument(value instanceof Column ? Printer.display(value) : "keys", type);
        passed.add(new ValueList(values.name(), left.indexOf(value), type, kept));
        planning.estimates().expect(values, leftRows);
        return kept == Kept.ALL ? new InList(column, false, List.of(values)) : new Binary(operator, column, values);
    }

    /** The part with those of the filters that can go to its shards. */
    private JoinPart withFilters(JoinPart part, List<Expression> filters) {
        return switch (part) {
            case JoinPart.Pushed pushed -> planning.colocation().filter(pushed, filters);
            case JoinPart.Computed(Derived derived) -> {
                Derived filtered = derived;
                for (Expression filter : filters) {
                    filtered = FilterPusher.pushKeys(filtered, filter, planning);
                }
                yield new JoinPart.Computed(filtered);
            }
            case JoinPart.Computed _ -> part;
            case JoinPart.Group group ->
                new JoinPart.Group(
                        group.parts().stream()
                                .map(member -> withFilters(
                                        member,
                                        filters.stream()
                                                .filter(filter ->
                                                        member.aliases().containsAll(References.freeAliases(filter)))
                                                .toList()))
                                .toList(),
                        group.conditions(),
                        group.attachments());
        };
    }
}
