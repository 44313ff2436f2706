package org.shardscope.client.sql;

/** A statement was refused, declined or cancelled before it reached the server. */
public final class NotSent extends SqlFailure {
    private static final long serialVersionUID = 1;

    public NotSent(String reason) {
        super(reason, 0, false);
    }

    /** {@code objection} is a clause. */
    public static NotSent readOnly(String objection) {
        return new NotSent("This connection is read-only, and the statement was refused because " + objection + ".");
    }
}
