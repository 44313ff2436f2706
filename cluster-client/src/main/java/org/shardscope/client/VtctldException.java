package org.shardscope.client;

import io.grpc.Status;
import io.grpc.StatusRuntimeException;

/** A call to vtctld failed. */
public final class VtctldException extends ClusterException {
    private static final long serialVersionUID = 1;

    private final Status.Code code;

    VtctldException(String message, StatusRuntimeException cause) {
        super(message, cause);
        code = cause.getStatus().getCode();
    }

    /** {@code UNIMPLEMENTED} means that this version of Vitess lacks the call. */
    public Status.Code code() {
        return code;
    }
}
