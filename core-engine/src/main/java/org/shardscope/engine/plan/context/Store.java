package org.shardscope.engine.plan.context;

import java.util.Locale;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Where a query reads its tables. */
public enum Store {
    /** Whichever costs less, table by table. */
    AUTO,
    ROW,
    COLUMN,
    /** The column store only hands over rows, and a server computes everything. Users cannot name it. */
    COLUMN_SCANS;

    public static Store parse(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "auto" -> AUTO;
            case "row" -> ROW;
            case "column" -> COLUMN;
            default ->
                throw new SqlError(
                        ErrorCode.WRONG_VALUE_FOR_VARIABLE,
                        "Variable 'store' can't be set to the value of '" + name + "': it takes auto, row or column");
        };
    }

    public static SqlError unavailable(String reason) {
        return new SqlError(ErrorCode.COLUMN_STORE_UNAVAILABLE, "The column store cannot answer: " + reason);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
