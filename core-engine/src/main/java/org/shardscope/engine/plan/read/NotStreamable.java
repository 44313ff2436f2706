package org.shardscope.engine.plan.read;

import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;

/** Ends the search for a streaming plan, so that a server gets the statement instead. The message says why. */
final class NotStreamable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** {@code work} completes "A server does ...". */
    NotStreamable(String work) {
        super(work, null, false, false);
    }

    NotStreamable(String work, Expression expression) {
        this(work + " " + Printer.display(expression));
    }

    String work() {
        return String.valueOf(getMessage());
    }
}
