package org.shardscope.engine.plan.bind;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;

/** What a table alias of a bound query stands for. */
public sealed interface Source {
    /** How FROM names it. */
    TableExpression reference();

    /** A table of a keyspace. {@code copies} are the tables that hold the same rows, itself among them. */
    record Stored(TableExpression.Table reference, Table table, List<Table> copies) implements Source {
        public @Nullable Table copyIn(String keyspace) {
            return copies.stream()
                    .filter(copy -> copy.keyspace().name().equals(keyspace))
                    .findFirst()
                    .orElse(null);
        }
    }

    /** A table of information_schema or its like, which every server has. */
    record SystemTable(TableExpression.Table reference) implements Source {}

    /** A derived table, a view, or a CTE that is not recursive. */
    record Nested(Derived reference, List<String> columns) implements Source {
        /** The position of a column, or -1 if it hides behind a star whose table has no known schema. */
        public int indexOf(Column column) {
            return columns.indexOf(column.name());
        }

        /** The select item that a column stands for; null unless the table is one SELECT. */
        public @Nullable Expression itemOf(Column column) {
            return reference.query() instanceof Select select && indexOf(column) >= 0
                    ? Selects.expressions(select).get(indexOf(column))
                    : null;
        }
    }

    /** Rows that the statement itself makes: JSON_TABLE, or a reference to a recursive CTE. */
    record Generated(TableExpression reference) implements Source {}
}
