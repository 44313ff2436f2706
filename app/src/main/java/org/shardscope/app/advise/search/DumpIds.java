package org.shardscope.app.advise.search;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.LiteralRows;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;

/** Finds the ids in use among a dump's rows. */
public final class DumpIds {
    private DumpIds() {}

    /** By table, an id above all of its own. The file is read again only if a table with rows shows no counter. */
    public static Map<String, BigInteger> next(Dump dump, AdvisedSchema database) {
        Set<String> wanted = new HashSet<>(dump.rows().keySet());
        wanted.removeAll(database.counters().keySet());
        wanted.removeIf(name -> !(database.schema().tables().get(name) instanceof TableSchema table
                && table.columns().stream().anyMatch(Column::autoIncrement)));
        Map<String, BigInteger> next = new HashMap<>();
        if (!wanted.isEmpty()) {
            dump.replay(database.dialect(), entry -> {
                if (entry.rows() instanceof LiteralRows rows
                        && wanted.contains(rows.table().name())) {
                    raise(
                            next,
                            database.table(rows.table().name()),
                            rows.columns(),
                            rows.size(),
                            (row, column) -> column < rows.width() ? rows.value(row, column) : Expression.Literal.NULL);
                } else if (entry.statement() instanceof Statement.Insert insert
                        && insert.source() instanceof Query.Values values
                        && wanted.contains(insert.table().name().name())) {
                    raise(
                            next,
                            database.table(insert.table().name().name()),
                            insert.columns(),
                            values.rows().size(),
                            (row, column) -> Iterables.get(values.rows().get(row), column, Expression.Literal.NULL));
                }
            });
        }

        return next;
    }

    private static void raise(
            Map<String, BigInteger> ids,
            TableSchema table,
            List<String> columns,
            int rows,
            BiFunction<Integer, Integer, Expression> cell) {
        Column counter = table.columns().stream()
                .filter(Column::autoIncrement)
                .findFirst()
                .orElseThrow();
        int position =
                columns.isEmpty() ? table.columns().indexOf(counter) : Iterables.indexOf(columns, counter::isNamed);
        BigInteger next = ids.getOrDefault(table.name(), BigInteger.ONE);
        for (int row = 0; row < rows; row++) {
            Expression id = position < 0 ? Expression.Literal.NULL : cell.apply(row, position);
            if (InsertPlan.asksForId(id)) {
                next = next.add(BigInteger.ONE);
            } else if (id instanceof Expression.Literal literal
                    && literal.value().matches("\\d+")) {
                next = next.max(new BigInteger(literal.value()).add(BigInteger.ONE));
            }
        }
        ids.put(table.name(), next);
    }
}
