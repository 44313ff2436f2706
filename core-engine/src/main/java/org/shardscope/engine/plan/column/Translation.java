package org.shardscope.engine.plan.column;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collations;
import org.shardscope.engine.plan.column.Term.Num;
import org.shardscope.engine.plan.column.Term.Quotient;
import org.shardscope.engine.plan.column.Term.Text;
import org.shardscope.engine.plan.column.Translator.SortKey;
import org.shardscope.engine.plan.column.Translator.Unordered;
import org.shardscope.engine.plan.context.ColumnEncoding;
import org.shardscope.engine.plan.context.StoredColumn;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/**
 * A query in the column store's SQL.
 *
 * @param sort an order that takes in text, which the engine must apply by its collation, and then {@code limit}. The
 *     result may then have further columns, which are only sort keys
 * @param used the columns read from each table, by alias
 */
public record Translation(
        String sql,
        List<ColumnEncoding> outputs,
        List<ComparisonKey> sort,
        @Nullable Limit limit,
        Map<String, Set<StoredColumn>> used) {

    static Translation of(Unordered query, List<ValueType> described, Map<String, Set<StoredColumn>> used) {
        List<Term> columns = query.rows().columns();
        if (query.limit() != null && query.order().isEmpty()) {
            throw new NotExact("LIMIT with no ORDER BY");
        }
        boolean sortsText = query.order().stream().anyMatch(key -> columns.get(key.column()) instanceof Text);
        List<Term> sent = (sortsText ? columns : columns.subList(0, query.width()))
                .stream().map(Translation::printed).toList();
        for (int i = 0; i < query.width(); i++) {
            if (!printsAs(sent.get(i), described.get(i))) {
                throw new NotExact("the type of column " + (i + 1));
            }
        }
        String sql = sent.stream()
                .map(Term::sql)
                .collect(Collectors.joining(
                        ", ", "SELECT ", " FROM " + query.rows().table()));
        List<ColumnEncoding> outputs = sent.stream().map(Translation::encoding).toList();
        if (!sortsText) {
            return new Translation(sql + orderAndLimit(query), outputs, List.of(), null, used);
        }
        List<ComparisonKey> sort = query.order().stream()
                .map(key -> new ComparisonKey(key.column(), sortType(sent.get(key.column())), key.descending()))
                .toList();
        return new Translation(sql, outputs, sort, query.limit(), used);
    }

    static String orderAndLimit(Unordered query) {
        StringJoiner order = new StringJoiner(", ", " ORDER BY ", "").setEmptyValue("");
        for (SortKey key : query.order()) {
            Term term = printed(query.rows().columns().get(key.column()));
            if (!(term instanceof Term.Null)) {
                order.add(Comparisons.comparable(List.of(term), true).getFirst()
                        + (key.descending() ? " DESC NULLS LAST" : " NULLS FIRST"));
            }
        }
        Limit limit = query.limit();
        return order
                + (limit == null
                        ? ""
                        : " LIMIT " + count(limit.count())
                                + (limit.offset() == null ? "" : " OFFSET " + count(limit.offset())));
    }

    private static String count(Expression rows) {
        if (rows instanceof Literal literal && literal.value().matches("\\d{1,15}")) {
            return literal.value();
        }
        throw new NotExact(rows);
    }

    private static Term printed(Term term) {
        if (!(term instanceof Quotient quotient)) {
            return term;
        }
        if (!quotient.printable()) {
            throw new NotExact("a product of a quotient");
        }
        return new Num("(" + quotient.sql() + ").shown", quotient.scale(), Set.of(Term.Trait.WIDE));
    }

    private static boolean printsAs(Term term, ValueType type) {
        return switch (term) {
            case Term.Null _ -> true;
            case Num number ->
                type.isExactNumber()
                        && type.scale() == number.scale()
                        && !type.column().has(ColumnType.ZEROFILL_FLAG);
            case Term.Day _ -> type.is(Kind.DATE);
            case Term.Moment moment -> type.is(Kind.DATETIME) && type.scale() == moment.fractionDigits();
            case Text text -> text.collation().equals(type.collation());
            case Quotient _, Term.Quoted _ -> false;
        };
    }

    private static ColumnEncoding encoding(Term term) {
        return switch (term) {
            case Num number -> new ColumnEncoding.Scaled(number.scale(), true);
            case Term.Day _ -> ColumnEncoding.Plain.DATE;
            case Term.Moment moment -> new ColumnEncoding.DateTime(moment.fractionDigits());
            case Text text -> new ColumnEncoding.Text(text.collation(), false);
            default -> ColumnEncoding.Plain.BYTES;
        };
    }

    /** Dates of one type order as their bytes do. */
    private static ValueType sortType(Term term) {
        if (term instanceof Text text) {
            ValueType type = ValueType.of(
                    new ColumnType(FieldType.VAR_STRING, text.collation().id(), 0, 0, 0),
                    Collations.of(text.collation().serverKind()));
            if (text.enumerated() || text.key() == null || !type.sortsByItsText()) {
                throw new NotExact("sorting an ENUM or long text");
            }
            return type;
        }
        return term instanceof Num number ? ValueType.decimal(number.scale()) : ValueType.NULL;
    }
}
