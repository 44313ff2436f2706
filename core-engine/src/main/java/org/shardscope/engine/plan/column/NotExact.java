package org.shardscope.engine.plan.column;

import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;

/** The column store could not be trusted to give the server's answer for some part of a query. */
public final class NotExact extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotExact(String part) {
        super(part, null, false, false);
    }

    NotExact(Expression part) {
        this(Printer.display(part));
    }

    public String part() {
        return String.valueOf(getMessage());
    }
}
