package org.shardscope.app.connections;

import org.shardscope.app.ui.Words;
import org.shardscope.client.net.ConnectFailure;

/** How one part of connecting went. */
public record ConnectStep(String title, Result result, String detail) {
    public enum Result {
        PASSED,
        /** It was not set up, or cannot be tried. */
        LEFT_OUT,
        FAILED
    }

    static ConnectStep passed(String part, String detail) {
        return new ConnectStep(part, Result.PASSED, detail);
    }

    /** Its title also says how far the part got, as in "vtctld: login". */
    static ConnectStep failed(String part, Exception failure) {
        String stage = ConnectFailure.within(failure)
                .map(cause -> switch (cause.stage()) {
                    case FILES -> ": key or certificate file";
                    case REACH -> ": network";
                    case HANDSHAKE -> part.startsWith("SSH") ? ": host key" : ": TLS";
                    case LOGIN -> ": login";
                    case SESSION -> ": first query";
                })
                .orElse("");
        return new ConnectStep(part + stage, Result.FAILED, Words.reason(failure));
    }
}
