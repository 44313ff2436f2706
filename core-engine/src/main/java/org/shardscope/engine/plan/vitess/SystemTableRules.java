package org.shardscope.engine.plan.vitess;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.vitess.Site.Route;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query.Select;

/** Queries of information_schema, which one tablet answers, for a database whose name is not the keyspace's. */
final class SystemTableRules {
    private static final Set<String> DATABASES = Forecast.words(
            "table_schema schema_name constraint_schema referenced_table_schema index_schema routine_schema trigger_schema unique_constraint_schema");
    private static final Set<String> STATISTICS =
            Forecast.words("table_rows data_length index_length data_free avg_row_length auto_increment cardinality");

    private SystemTableRules() {}

    private static boolean namesDatabase(Expression expression) {
        return expression instanceof Column column
                && DATABASES.contains(column.name().toLowerCase(Locale.ROOT));
    }

    /** vtgate takes a condition on a database's or table's name to choose the keyspace, even one from an outer query. */
    static boolean routesByOuterRow(Expression term, Route outer) {
        return term instanceof Binary(Operator operator, Column left, Column right)
                && operator == Operator.EQUAL
                && outer.isUsedBy(term)
                && Stream.of(left, right)
                        .anyMatch(
                                column -> namesDatabase(column) || column.name().equalsIgnoreCase("table_name"));
    }

    static void check(Select select, Forecast forecast) {
        for (Expression item : Selects.expressions(select)) {
            forecast.addIf(namesDatabase(item), VitessRule.DATABASE_NAME);
            for (Column column : Expressions.find(item, Column.class)) {
                forecast.addIf(
                        forecast.isSharded(null)
                                && STATISTICS.contains(column.name().toLowerCase(Locale.ROOT)),
                        VitessRule.ONE_SHARDS_STATISTICS,
                        column.name());
            }
        }
        for (Expression term : Sites.filters(select)) {
            boolean plain = term instanceof Binary binary && binary.operator() == Operator.EQUAL;
            forecast.addIf(
                    !plain
                            && Expressions.contains(
                                    term,
                                    part -> part.children().stream().anyMatch(SystemTableRules::namesDatabase)
                                            && part.children().stream()
                                                    .anyMatch(child -> child instanceof Literal name
                                                            && !Catalog.isSystemSchema(name.value()))),
                    VitessRule.DATABASE_NAME);
        }
    }
}
