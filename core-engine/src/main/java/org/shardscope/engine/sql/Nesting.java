package org.shardscope.engine.sql;

import org.shardscope.engine.value.SqlError;

/**
 * Bounds the height of the tree being read, so that nothing that recurses over it can overflow a thread's stack. A
 * chain such as {@code a + b + c} is read in a loop, yet each link pushes all before it one level down.
 */
final class Nesting {
    static final int LINK = 2;
    static final int EXPRESSION = 4;
    static final int QUERY = 20;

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

    void link() {
        deepest += LINK;
        check();
    }

    private void check() {
        if (deepest > BUDGET) {
            throw new SqlError(
                    1436,
                    "HY000",
                    "The statement is nested too deeply: the limit is about 500 levels of brackets, 90 of subqueries, or 1,000 chained operators other than AND and OR");
        }
    }
}
