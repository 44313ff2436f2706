package org.shardscope.engine.plan.column;

import java.util.Locale;
import org.shardscope.engine.value.SqlError;

/** Where a query reads its tables. */
public enum Store {
    /** Whichever costs less, table by table. */
    AUTO,
    ROW,
    COLUMN,
    /** The column store only hands over rows, and a server computes everything. Users cannot name it. */
    COLUMN_SCANS;

    /** The error of a query that met a value which the column store cannot compute as a server would. */
    public static final int INEXACT = 3877;

    /** The error of a query whose tables the column store lacks, or does not have up to date in time. */
    public static final int UNAVAILABLE = 3889;

    public static Store parse(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "auto" -> AUTO;
            case "row" -> ROW;
            case "column" -> COLUMN;
            default ->
                throw new SqlError(
                        1231,
                        "42000",
                        "Variable 'store' can't be set to the value of '" + name + "': it takes auto, row or column");
        };
    }

    public static SqlError unavailable(String reason) {
        return new SqlError(UNAVAILABLE, "HY000", "The column store cannot answer: " + reason);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
