package org.shardscope.engine.sql;

import java.util.List;
import org.shardscope.engine.sql.Query.Select;

/** Which of a statement's SELECTs lock their rows. The others read a snapshot. */
public enum Locking {
    NONE,
    SOME,
    ALL;

    public static Locking of(Statement statement) {
        List<Select> selects = Rewriter.find(statement, Select.class);
        if (selects.stream().allMatch(select -> select.lock() == null)) {
            return NONE;
        }
        return selects.stream()
                        .allMatch(
                                select -> select.lock() != null || select.from().isEmpty())
                ? ALL
                : SOME;
    }
}
