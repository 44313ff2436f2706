package org.shardscope.app.connections;

import org.shardscope.client.ClusterException;

/** A local cluster cannot start, because this machine has no database server that it can use. */
public final class MissingServer extends ClusterException {
    private static final long serialVersionUID = 1;

    public MissingServer(String message) {
        super(message);
    }
}
