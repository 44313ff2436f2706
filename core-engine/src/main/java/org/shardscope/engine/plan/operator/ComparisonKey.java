package org.shardscope.engine.plan.operator;

import org.shardscope.collations.Collation;
import org.shardscope.engine.value.ValueType;

/** A column that rows are sorted, grouped or matched by. NULL sorts first, as on a server. */
public record ComparisonKey(int column, ValueType type, boolean descending) {
    public static ComparisonKey ascending(int column, ValueType type) {
        return new ComparisonKey(column, type, false);
    }

    public String describe() {
        return column + collateClause();
    }

    public String describeOrder() {
        return column + (descending ? " DESC" : " ASC") + collateClause();
    }

    private String collateClause() {
        Collation collation = type.collation();
        return collation == null ? "" : " COLLATE " + collation.name();
    }
}
