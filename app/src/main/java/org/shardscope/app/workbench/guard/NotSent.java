package org.shardscope.app.workbench.guard;

import org.shardscope.client.sql.SqlFailure;

/** A statement was refused, declined or cancelled before it reached the server. */
public final class NotSent extends SqlFailure {
    private static final long serialVersionUID = 1;

    public NotSent(String reason) {
        super(reason, 0, false);
    }
}
