package org.shardscope.client;

/** A cluster could not be reached or did not give the expected reply. The message is a sentence for the user. */
public class ClusterException extends Exception {
    private static final long serialVersionUID = 1;

    public ClusterException(String message) {
        super(message);
    }

    public ClusterException(String message, Throwable cause) {
        super(message, cause);
    }
}
