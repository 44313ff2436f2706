package org.shardscope.engine.plan.column;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.column.Term.Num;
import org.shardscope.engine.plan.column.Term.Text;
import org.shardscope.engine.plan.column.Term.Trait;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Column;

/** The GROUP BY of one SELECT, as a derived table of its keys and aggregates that grows as they are asked for. */
final class Grouping {
    private final Scalars scalars;
    private final SelectList columns;
    private final Map<Expression, Term> known = new HashMap<>();
    private final List<String> keys = new ArrayList<>();

    /** SQL for the order in which one server would meet the rows, if that is known. */
    private final @Nullable String rowOrder;

    Grouping(Scalars scalars, String alias, @Nullable String rowOrder) {
        this.scalars = scalars;
        this.columns = new SelectList(alias);
        this.rowOrder = rowOrder;
    }

    Term addKey(Term term) {
        if (term instanceof Text text) {
            Term grouped = columns.add(text.rename(anySpelling(text.sql()), Comparisons.key(text)));
            keys.add(Integer.toString(columns.size()));
            return grouped;
        }
        Term grouped = columns.add(
                term.rename(Comparisons.comparable(List.of(term), false).getFirst(), null));
        keys.add(Integer.toString(columns.size()));
        return grouped;
    }

    void addKey(Expression key, Term term) {
        known.put(key, addKey(term));
    }

    /** Strings that the collation takes for equal may be spelt differently, and a server shows the first. */
    private String anySpelling(String sql) {
        return rowOrder == null ? "any_value(" + sql + ")" : "arg_min(" + sql + ", " + rowOrder + ")";
    }

    @Nullable
    Term find(Expression expression) {
        return known.get(expression);
    }

    /** For a column that the keys determine. */
    Term addDependent(Column column, Term term) {
        Term grouped = columns.add(term.map(sql -> "any_value(" + sql + ")"));
        known.put(column, grouped);
        return grouped;
    }

    Term addAggregate(Aggregate call) {
        if (call.arguments().size() > 1) {
            throw new NotExact(call);
        }
        Term term =
                switch (call.name()) {
                    case "count" -> columns.add(count(call));
                    case "sum" -> columns.add(sum(call));
                    case "avg" -> {
                        Num sum = (Num) columns.add(sum(call));
                        Term count = columns.add(count(call));
                        yield Arithmetic.divide(
                                sum, Num.integer("nullif(" + count.sql() + ", 0)"), scalars.decimalScale(call));
                    }
                    case "min", "max" -> {
                        Term operand = scalars.typed(call.arguments().getFirst());
                        yield columns.add(operand.rename(
                                call.name() + "("
                                        + Comparisons.comparable(List.of(operand), true)
                                                .getFirst() + ")",
                                null));
                    }
                    default -> throw new NotExact(call.name().toUpperCase(Locale.ROOT) + "()");
                };
        known.put(call, term);
        return term;
    }

    private Num count(Aggregate call) {
        if (call.arguments().isEmpty()) {
            return Num.integer("count(*)");
        }
        Term operand = scalars.typed(call.arguments().getFirst());
        return Num.integer(
                call.distinct()
                        ? "count(DISTINCT "
                                + Comparisons.comparable(List.of(operand), false)
                                        .getFirst() + ")"
                        : "count(" + operand.sql() + ")");
    }

    private Num sum(Aggregate call) {
        Num operand = scalars.number(call.arguments().getFirst());
        String addend = operand.is(Trait.WIDE) ? "summable(" + operand.sql() + ")" : operand.sql();
        return new Num(
                "sum(" + (call.distinct() ? "DISTINCT " : "") + addend + ")",
                operand.scale(),
                operand.is(Trait.UNEVEN) ? Set.of(Trait.WIDE, Trait.UNEVEN) : Set.of(Trait.WIDE));
    }

    /** The derived table, over the rows of a FROM and WHERE. */
    String over(String source) {
        // Without keys, only an aggregate makes one row of none.
        columns.add(Num.integer("count(*)"));
        return columns.table(source + (keys.isEmpty() ? "" : " GROUP BY " + String.join(", ", keys)));
    }
}
