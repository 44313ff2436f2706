package org.shardscope.engine.plan.bind;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Aggregate;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Is;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Ordered;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;

/**
 * A query with its names resolved, in a form that a server still accepts.
 *
 * <ul>
 *   <li>Every table has an alias that is unique in the statement, and every column of a table is qualified by it.
 *       A column that is not qualified names a select item.
 *   <li>Stars, views and plain CTEs are expanded. USING, NATURAL and RIGHT joins have become ON and LEFT joins.
 *   <li>A GROUP BY or ORDER BY key that is just a select item's name has become that item's position.
 * </ul>
 *
 * @param problem the first name that could not be resolved
 * @param reachesOutward whether a subquery uses a select item or an aggregate of a query around it
 */
public record BoundQuery(
        Query query,
        List<String> columnNames,
        Map<String, Source> sources,
        List<WrittenName> writtenNames,
        @Nullable SqlError problem,
        boolean reachesOutward) {

    /** The name of the column that stands for a star when a table's columns are unknown. No real one is empty. */
    public static final String ALL_COLUMNS = "";

    /** A table or view as the client named it, and its name in each keyspace that has it. */
    public record WrittenName(TableName written, Map<String, String> nameByKeyspace) {}

    public Source source(String alias) {
        return Objects.requireNonNull(sources.get(alias), alias);
    }

    /** Whether a shard of the keyspace would take the client's own text to mean the same tables. */
    public boolean readsAsWrittenIn(String keyspace) {
        for (WrittenName name : writtenNames) {
            String schema = name.written().schema();
            if ((schema != null && !schema.equals(keyspace))
                    || !name.written().name().equals(name.nameByKeyspace().get(keyspace))) {
                return false;
            }
        }
        return true;
    }

    /** The stored table's column whose values this one has, seen through any derived tables; null if it is computed. */
    public org.shardscope.engine.catalog.schema.@Nullable Column definitionOf(Column column) {
        return switch (sources.get(column.table())) {
            case Source.Stored stored -> stored.table().column(column.name());
            case Source.Nested nested
            when nested.reference().query() instanceof Select select
                    && nested.indexOf(column) >= 0
                    && underlying(Selects.expressions(select).get(nested.indexOf(column))) instanceof Column inner ->
                definitionOf(inner);
            case null, default -> null;
        };
    }

    /** Whether it asks if a NOT NULL date column is NULL, which a server may take to ask for the zero date. */
    public boolean testsZeroDate(Expression expression) {
        boolean asks = (expression instanceof Is is && is.truth() == Is.Truth.NULL)
                || (expression instanceof Call call
                        && call.name().equals("isnull")
                        && call.arguments().size() == 1);
        return asks
                && expression.children().getFirst() instanceof Column column
                && (column.table() == null ? testsZeroDateItem(column) : isRequiredDate(column));
    }

    private boolean testsZeroDateItem(Column name) {
        return Rewriter.find(query, Select.class).stream()
                .anyMatch(select ->
                        Selects.resolveAliases(select, name) instanceof Column column && isRequiredDate(column));
    }

    private boolean isRequiredDate(Column column) {
        var stored = column.table() == null ? null : definitionOf(column);
        return stored != null
                && !stored.nullable()
                && Set.of("date", "datetime").contains(stored.dataType());
    }

    private static Expression underlying(Expression item) {
        return item instanceof Aggregate call && Set.of("min", "max").contains(call.name())
                ? call.arguments().getFirst()
                : item;
    }

    /** All parts of the expression, and of what its columns stand for in derived tables, in every branch of a union. */
    public Set<Expression> ingredients(Expression expression) {
        Set<Expression> found = new HashSet<>();
        addIngredients(expression, found);
        return found;
    }

    private void addIngredients(Expression expression, Set<Expression> found) {
        for (Expression part : Rewriter.find(expression, Expression.class)) {
            if (found.add(part)
                    && part instanceof Column column
                    && sources.get(column.table()) instanceof Source.Nested nested
                    && nested.indexOf(column) >= 0) {
                itemsAt(nested.reference().query(), nested.indexOf(column))
                        .forEach(item -> addIngredients(item, found));
            }
        }
    }

    private static Stream<Expression> itemsAt(Query query, int position) {
        return switch (query) {
            case Select select ->
                Selects.expressions(select).stream().skip(position).limit(1);
            case SetOperation operation ->
                Stream.concat(itemsAt(operation.left(), position), itemsAt(operation.right(), position));
            case Ordered ordered -> itemsAt(ordered.query(), position);
            case With with -> itemsAt(with.body(), position);
            case Values values ->
                values.rows().stream()
                        .flatMap(row -> row.stream().skip(position).limit(1));
        };
    }

    /** A part of the query with its tables named as a shard of the keyspace knows them. */
    public Query localized(Query part, String keyspace) {
        return new ShardTableNames(this, keyspace).query(part);
    }
}
