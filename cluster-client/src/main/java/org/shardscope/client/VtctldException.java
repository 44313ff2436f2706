package org.shardscope.client;

import io.grpc.Status;

/** A call to vtctld failed. */
public final class VtctldException extends ClusterException {
    private static final long serialVersionUID = 1;

    private final Status.Code code;

    VtctldException(String message, Status.Code code, Exception cause) {
        super(message, cause);
        this.code = code;
    }

    /** Whether the call may have taken effect all the same, or may yet. */
    public boolean outcomeUnknown() {
        return code == Status.Code.DEADLINE_EXCEEDED
                || code == Status.Code.UNAVAILABLE
                || code == Status.Code.CANCELLED;
    }

    /** {@code UNIMPLEMENTED} means that this version of Vitess lacks the call. */
    public Status.Code code() {
        return code;
    }
}
