package org.shardscope.engine.sql;

import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Bounds the height of the tree being read, so that nothing that recurses over it can overflow a thread's stack. A
 * chain such as {@code a + b + c} is read in a loop, yet each link pushes all before it one level down.
 */
final class Nesting {
    // Costs follow the stack that a level takes in code from the JVM's first compiler, whose frames are the largest.
    static final int LINK = 4;
    static final int CALL = 4;
    static final int EXPRESSION = 8;
    static final int JOIN = 16;
    static final int QUERY = 24;

    private static final int BUDGET = 2200;

    private int depth;
    private int deepest;

    /** Returns a mark to give to {@link #leave}. */
    int enter(int cost) {
        int mark = deepest;
        depth += cost;
        deepest = depth;
        check();
        return mark;
    }

    void leave(int cost, int mark) {
        depth -= cost;
        deepest = Math.max(deepest, mark);
    }

    void link(int cost) {
        deepest += cost;
        check();
    }

    private void check() {
        if (deepest > BUDGET) {
            throw new SqlError(
                    ErrorCode.NESTED_TOO_DEEPLY,
                    "The statement is nested too deeply: the limit is about 250 levels of brackets, 64 of subqueries, or a chain of 500 UNIONs or operators other than AND and OR");
        }
    }
}
