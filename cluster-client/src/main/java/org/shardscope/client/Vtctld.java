package org.shardscope.client;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import vtctlservice.VtctldGrpc;
import vtctlservice.VtctldGrpc.VtctldBlockingStub;

/** Makes any call of {@code vtctlservice.Vtctld}. Thread-safe; interrupting the thread cancels its call. */
public final class Vtctld {
    private static final Duration DEADLINE = Duration.ofSeconds(20);
    private static final int MAX_MESSAGE_BYTES = 16 << 20;

    private final Endpoint endpoint;
    private final ManagedChannel channel;
    private final VtctldBlockingStub stub;

    Vtctld(Endpoint endpoint, BooleanSupplier readOnly) {
        this.endpoint = endpoint;
        channel = Grpc.newChannelBuilderForAddress(
                        endpoint.host(), endpoint.port(), InsecureChannelCredentials.create())
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                .proxyDetector(_ -> null)
                .build();
        Metadata credentials = new Metadata();
        if (!endpoint.user().isEmpty()) {
            credentials.put(Metadata.Key.of("username", Metadata.ASCII_STRING_MARSHALLER), endpoint.user());
            credentials.put(Metadata.Key.of("password", Metadata.ASCII_STRING_MARSHALLER), endpoint.password());
        }
        stub = VtctldGrpc.newBlockingStub(channel)
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(credentials), new ReadOnlyGuard(readOnly));
    }

    /** As {@link #call(Duration, Function)}, with 20 s to answer. */
    public <T> T call(Function<VtctldBlockingStub, T> call) throws ClusterException {
        return call(DEADLINE, call);
    }

    /**
     * Runs {@code call}, which must read a streamed reply to its end before it returns.
     *
     * @throws ReadOnlyException if the client is read-only and the request could change the cluster
     * @throws VtctldException if vtctld refuses, fails or cannot be reached
     */
    public <T> T call(Duration deadline, Function<VtctldBlockingStub, T> call) throws ClusterException {
        try {
            return call.apply(stub.withDeadlineAfter(deadline));
        } catch (ReadOnlyGuard.Refusal refusal) {
            throw new ReadOnlyException(String.valueOf(refusal.getMessage()));
        } catch (StatusRuntimeException e) {
            throw new VtctldException("vtctld at " + endpoint.address() + " " + problem(e, deadline), e);
        }
    }

    private static String problem(StatusRuntimeException e, Duration deadline) {
        String description = String.valueOf(e.getStatus().getDescription()).strip();
        return switch (e.getStatus().getCode()) {
            case UNAUTHENTICATED -> "asks for a user name and password.";
            case PERMISSION_DENIED -> "refused the user name or password.";
            case UNAVAILABLE -> e.getCause() == null ? "answered: " + description : "cannot be reached.";
            case DEADLINE_EXCEEDED -> "did not answer within " + deadline.toSeconds() + " s.";
            default -> "answered: " + description;
        };
    }

    void close() {
        channel.shutdownNow();
    }
}
