package org.shardscope.engine.plan.read.attempt;

import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;

/** Ends the search for a streaming plan, so that a server gets the statement instead. The message says why. */
public final class NotStreamable extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** {@code work} completes "A server does ...". */
    public NotStreamable(String work) {
        super(work, null, false, false);
    }

    public NotStreamable(String work, Expression expression) {
        this(work + " " + Printer.display(expression));
    }

    public String work() {
        return String.valueOf(getMessage());
    }
}
