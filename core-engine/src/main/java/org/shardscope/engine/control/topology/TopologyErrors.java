package org.shardscope.engine.control.topology;

import io.grpc.Status;
import org.shardscope.engine.service.EngineException;

/** Vitess's clients know these two failures by their first words, which come with the status UNKNOWN. */
public final class TopologyErrors {
    private static final String MISSING = "node doesn't exist: ";
    private static final String EXISTS = "node already exists: ";

    private TopologyErrors() {}

    public static EngineException missing(String what) {
        return new EngineException(MISSING + what);
    }

    public static EngineException exists(String what) {
        return new EngineException(EXISTS + what);
    }

    public static Status status(EngineException failure) {
        String message = failure.getMessage();
        return (message.startsWith(MISSING) || message.startsWith(EXISTS) ? Status.UNKNOWN : Status.FAILED_PRECONDITION)
                .withDescription(message);
    }
}
