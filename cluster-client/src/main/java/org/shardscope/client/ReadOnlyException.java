package org.shardscope.client;

/** A request that would change the cluster was not sent, because the client is read-only. */
public final class ReadOnlyException extends ClusterException {
    private static final long serialVersionUID = 1;

    public ReadOnlyException(String request) {
        super("This connection is read-only, so " + request + " was not sent.");
    }
}
