package org.shardscope.app.throttle;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.PrintWriter;
import org.shardscope.client.throttler.KeyspaceCheck;
import org.shardscope.client.throttler.KeyspaceThrottler;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** What {@code check} and {@code wait} ask, and how they answer. */
final class ThrottleQuestion {
    @Option(names = "--keyspace", paramLabel = "K", required = true, description = "The keyspace to be written to.")
    private String keyspace = "";

    @Option(names = "--app", paramLabel = "A", description = "The job's name, which rules go by (default: default).")
    private String app = KeyspaceThrottler.DEFAULT_APP;

    @Option(names = "--json", description = "Print the answer as /throttler/check gives it.")
    private boolean json;

    KeyspaceCheck ask(KeyspaceThrottler throttler) {
        KeyspaceCheck check = throttler.check(keyspace, app.isEmpty() ? KeyspaceThrottler.DEFAULT_APP : app);
        if (check.result().decisive().message().equals(KeyspaceThrottler.NO_SUCH_KEYSPACE)) {
            throw new IllegalArgumentException("The cluster has no keyspace '" + keyspace + "'.");
        }
        return check;
    }

    /** Prints the answer, and returns its exit code. */
    int answer(KeyspaceCheck check, PrintWriter out) throws JsonProcessingException {
        out.println(json ? new ObjectMapper().writeValueAsString(check.toJson()) : check.summary());
        return switch (check.result().decisive().code()) {
            case OK -> ExitCode.OK;
            case THRESHOLD_EXCEEDED, APP_DENIED -> ClusterCommand.THROTTLED;
            case UNKNOWN_METRIC, INTERNAL_ERROR -> ClusterCommand.UNKNOWN;
        };
    }
}
