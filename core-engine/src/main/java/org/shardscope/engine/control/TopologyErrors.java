package org.shardscope.engine.control;

import io.grpc.Status;
import org.shardscope.engine.tablet.ClusterException;

/** Vitess's clients know these two failures by their first words, which come with the status UNKNOWN. */
public final class TopologyErrors {
    private static final String MISSING = "node doesn't exist: ";
    private static final String EXISTS = "node already exists: ";

    private TopologyErrors() {}

    public static ClusterException missing(String what) {
        return new ClusterException(MISSING + what);
    }

    public static ClusterException exists(String what) {
        return new ClusterException(EXISTS + what);
    }

    static Status status(ClusterException failure) {
        String message = failure.getMessage();
        return (message.startsWith(MISSING) || message.startsWith(EXISTS) ? Status.UNKNOWN : Status.FAILED_PRECONDITION)
                .withDescription(message);
    }
}
