package org.shardscope.engine.plan.read.rule;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.OrderItem;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.TableExpression;

/**
 * {@code SELECT a FROM t LIMIT n} becomes {@code SELECT a FROM t ORDER BY id LIMIT n}. SQL leaves open which rows those
 * are, but programs count on one server's habit of reading by the primary key, and each shard reads that way anyway.
 */
public final class FirstRowsByKey {
    private FirstRowsByKey() {}

    /** Null if the rule does not apply. */
    public static @Nullable Query apply(Query query, PlanContext context) {
        if (!(query instanceof Query.Select select
                && takesFirstRows(select)
                && select.from().getFirst() instanceof TableExpression.Table from)) {
            return null;
        }
        Keyspace keyspace = Optional.ofNullable(
                        from.name().schema() != null ? from.name().schema() : context.keyspace())
                .map(context.catalog()::findKeyspace)
                .orElse(null);
        Table table = keyspace == null ? null : keyspace.findTable(from.name().name());
        if (table == null
                || table.kind() != Table.Kind.ORDINARY
                || table.shards().size() == 1
                || !(table.schema() instanceof TableSchema schema)) {
            return null;
        }
        List<String> key = schema.primaryKey();
        // Other keys may be prefixes, which a shard would have to sort the whole table by.
        return key.isEmpty() || key.stream().anyMatch(name -> TypeFamily.of(table.column(name)) != TypeFamily.INTEGER)
                ? null
                : select.withOrderBy(key.stream()
                        .map(name -> new OrderItem(Expression.Column.of(from.visibleName(), name), false))
                        .toList());
    }

    private static boolean takesFirstRows(Query.Select select) {
        return select.limit() != null
                && select.from().size() == 1
                && select.where() == null
                && select.having() == null
                && !select.distinct()
                && select.groupBy().isEmpty()
                && select.orderBy().isEmpty()
                && select.items().stream()
                        .allMatch(entry -> !(entry instanceof SelectItem.Item item)
                                || item.expression() instanceof Expression.Column);
    }
}
