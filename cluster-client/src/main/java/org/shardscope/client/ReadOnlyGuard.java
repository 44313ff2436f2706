package org.shardscope.client;

import io.grpc.CallOptions;
import io.grpc.Channel;
import io.grpc.ClientCall;
import io.grpc.ClientInterceptor;
import io.grpc.ForwardingClientCall.SimpleForwardingClientCall;
import io.grpc.MethodDescriptor;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import org.shardscope.client.sql.ServerCounters;
import org.shardscope.client.sql.WatchQuery;
import vtctldata.Vtctldata.ApplyVSchemaRequest;
import vtctldata.Vtctldata.ExecuteFetchAsAppRequest;

/** Holds back every vtctld request of a read-only client, but for those known to change nothing. */
record ReadOnlyGuard(BooleanSupplier readOnly) implements ClientInterceptor {
    private static final Pattern READING_VERB = Pattern.compile("(Get|Find|Validate).*");
    private static final Set<String> OTHER_READS = Set.of(
            "CheckThrottler",
            "MountList",
            "MountShow",
            "PingTablet",
            "ShardReplicationPositions",
            "VDiffShow",
            "WorkflowStatus");

    /** Carries the refusal out through the stub. Its message is the name of the call. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1;

        Refusal(String method) {
            super(method);
        }
    }

    @Override
    public <Q, R> ClientCall<Q, R> interceptCall(MethodDescriptor<Q, R> method, CallOptions options, Channel next) {
        String name = String.valueOf(method.getBareMethodName());
        return new SimpleForwardingClientCall<>(next.newCall(method, options)) {
            @Override
            public void sendMessage(Q request) {
                if (readOnly.getAsBoolean() && !onlyReads(name, request)) {
                    throw new Refusal(name);
                }
                super.sendMessage(request);
            }
        };
    }

    private static boolean onlyReads(String method, Object request) {
        return READING_VERB.matcher(method).matches()
                || OTHER_READS.contains(method)
                || (request instanceof ExecuteFetchAsAppRequest fetch
                        && (fetch.getQuery().equals(ServerCounters.QUERY) || WatchQuery.includes(fetch.getQuery())))
                || (request instanceof ApplyVSchemaRequest apply && apply.getDryRun());
    }
}
