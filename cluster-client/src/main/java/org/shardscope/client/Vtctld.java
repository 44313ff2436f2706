package org.shardscope.client;

import com.google.common.base.Stopwatch;
import io.grpc.ChannelCredentials;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.TlsChannelCredentials;
import io.grpc.stub.MetadataUtils;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import javax.net.ssl.KeyManager;
import javax.net.ssl.TrustManager;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.ConnectStage;
import org.shardscope.client.net.DialedChannel;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.net.TlsMaterial;
import vtctlservice.VtctldGrpc;
import vtctlservice.VtctldGrpc.VtctldBlockingStub;

/** Makes any call of {@code vtctlservice.Vtctld}. Thread-safe; interrupting the thread cancels its call. */
public final class Vtctld {
    private static final Duration DEADLINE = Duration.ofSeconds(20);
    /** As vtctldclient's, and the shortest that vtctld permits by default. */
    private static final Duration KEEPALIVE = Duration.ofSeconds(10);

    /** vtctld learns our deadline, and its report of it may just beat our own timer. */
    private static final Duration DEADLINE_SLACK = Duration.ofMillis(250);

    private static final int MAX_MESSAGE_BYTES = 16 << 20;

    private final Endpoint endpoint;
    private final NetworkPath route;
    private final ReadOnlyGuard guard;
    private @Nullable ManagedChannel channel;
    private boolean closed;

    Vtctld(Endpoint endpoint, NetworkPath route, BooleanSupplier readOnly) {
        this.endpoint = endpoint;
        this.route = route;
        guard = new ReadOnlyGuard(readOnly);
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
        ManagedChannel open = channel();
        Stopwatch waited = Stopwatch.createStarted();
        try {
            return call.apply(VtctldGrpc.newBlockingStub(open)
                    .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(account()), guard)
                    .withDeadlineAfter(deadline));
        } catch (ReadOnlyGuard.Refusal refusal) {
            throw new ReadOnlyException(String.valueOf(refusal.getMessage()));
        } catch (StatusRuntimeException e) {
            // After a long outage gRPC would wait minutes before it tried again.
            open.resetConnectBackoff();
            boolean ranOut = waited.elapsed().plus(DEADLINE_SLACK).compareTo(deadline) >= 0;
            throw e.getStatus().getCode() == Status.Code.DEADLINE_EXCEEDED && ranOut
                    ? failure(e, ConnectStage.REACH, "did not answer within " + deadline.toSeconds() + " s.")
                    : failure(e);
        }
    }

    /** Work that ends in a call to vtctld. */
    @FunctionalInterface
    public interface Request<T> {
        T make() throws ClusterException;
    }

    /** Empty if this release of Vitess lacks the call. */
    public static <T> Optional<T> ifOffered(Request<T> request) throws ClusterException {
        try {
            return Optional.of(request.make());
        } catch (VtctldException e) {
            if (e.code() == Status.Code.UNIMPLEMENTED) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private synchronized ManagedChannel channel() throws ClusterException {
        if (closed) {
            throw new ClusterException("The connection is closed.");
        }
        if (channel == null) {
            channel = DialedChannel.builder(route, endpoint.place(), protection())
                    .overrideAuthority(authority())
                    .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                    .keepAliveTime(KEEPALIVE.toSeconds(), TimeUnit.SECONDS)
                    .keepAliveTimeout(KEEPALIVE.toSeconds(), TimeUnit.SECONDS)
                    .build();
        }
        return channel;
    }

    /** gRPC takes no name with an underscore, and without TLS nothing reads it. */
    private String authority() {
        return new Address(endpoint.tls().required() ? endpoint.serverName() : "localhost", endpoint.port()).toString();
    }

    private ChannelCredentials protection() throws ConnectFailure {
        if (!endpoint.tls().required()) {
            return InsecureChannelCredentials.create();
        }
        TlsMaterial material = TlsMaterial.read(endpoint.tls());
        var tls =
                TlsChannelCredentials.newBuilder().trustManager(material.trust().toArray(TrustManager[]::new));
        if (!material.keys().isEmpty()) {
            tls.keyManager(material.keys().toArray(KeyManager[]::new));
        }
        return tls.build();
    }

    /** Vitess's static credentials. */
    private Metadata account() throws ConnectFailure {
        Metadata account = new Metadata();
        if (endpoint.user().isEmpty()) {
            return account;
        }
        // gRPC would mangle anything else, or put it in its log.
        if (!(endpoint.user() + endpoint.password()).matches("[ -~]*")) {
            throw new ConnectFailure(
                    ConnectStage.LOGIN, "A vtctld user name and password can hold only printable ASCII.", null);
        }
        account.put(Metadata.Key.of("username", Metadata.ASCII_STRING_MARSHALLER), endpoint.user());
        account.put(Metadata.Key.of("password", Metadata.ASCII_STRING_MARSHALLER), endpoint.password());
        return account;
    }

    private VtctldException failure(StatusRuntimeException e) {
        String description = String.valueOf(e.getStatus().getDescription()).strip();
        return switch (e.getStatus().getCode()) {
            case UNAUTHENTICATED ->
                failure(e, ConnectStage.LOGIN, "asks for a user name and password, or for another client certificate.");
            case PERMISSION_DENIED -> failure(e, ConnectStage.LOGIN, "refused the user name or password.");
            case DEADLINE_EXCEEDED ->
                new VtctldException(
                        name() + "answered: a tablet or the topology server did not answer it in time (" + description
                                + ")",
                        e.getStatus().getCode(),
                        e);
            default -> {
                if (description.startsWith("Keepalive failed")) {
                    yield failure(e, ConnectStage.REACH, "has gone silent, so the connection to it is taken for lost.");
                }
                // What vtctld itself reports has no cause on this side.
                if (e.getCause() == null && !description.startsWith("Network closed")) {
                    yield new VtctldException(
                            name() + "answered: " + description, e.getStatus().getCode(), e);
                }
                ConnectFailure why = ConnectFailure.explaining(endpoint.place(), e);
                yield failure(e, why.stage(), "cannot be reached. " + why.getMessage());
            }
        };
    }

    private VtctldException failure(StatusRuntimeException e, ConnectStage stage, String problem) {
        return new VtctldException(name() + problem, e.getStatus().getCode(), new ConnectFailure(stage, problem, e));
    }

    private String name() {
        return "vtctld at " + endpoint.address() + " ";
    }

    synchronized void close() {
        closed = true;
        if (channel != null) {
            channel.shutdownNow();
        }
    }
}
