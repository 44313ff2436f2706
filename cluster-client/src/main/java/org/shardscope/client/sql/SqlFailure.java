package org.shardscope.client.sql;

import org.shardscope.client.ClusterException;

/** A statement or a connection failed. */
public class SqlFailure extends ClusterException {
    private static final long serialVersionUID = 1;
    private static final int QUERY_INTERRUPTED = 1317;

    private final int code;
    private final boolean connectionLost;

    public SqlFailure(String message, int code, boolean connectionLost) {
        super(message);
        this.code = code;
        this.connectionLost = connectionLost;
    }

    /** MySQL's error number, or 0 if the server sent none. */
    public int code() {
        return code;
    }

    /** The session is gone, and a write that was under way may or may not have happened. */
    public boolean connectionLost() {
        return connectionLost;
    }

    public boolean cancelled() {
        return code == QUERY_INTERRUPTED;
    }
}
