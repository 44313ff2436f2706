package org.shardscope.engine.control;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Metadata;
import io.grpc.Server;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerInterceptor;
import io.grpc.Status;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import java.io.IOException;
import java.security.MessageDigest;
import java.util.concurrent.TimeUnit;
import org.shardscope.engine.control.vtctld.VtctldCalls;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.service.Service;

/** The gRPC listener, which admits one account in the way of Vitess's static authentication. */
final class VtctldServer implements Service {
    private static final int PREFERRED_PORT = 15999;
    private static final int MAX_MESSAGE_BYTES = 16 << 20;

    private final Account account;
    private final VtctldCalls calls = new VtctldCalls();
    private final Server server;

    VtctldServer(Account account) {
        this.account = account;
        try {
            server = Loopback.listen(
                    PREFERRED_PORT,
                    address -> NettyServerBuilder.forAddress(address)
                            .addService(calls.service())
                            .intercept(new StaticAuthentication(account))
                            .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                            .permitKeepAliveTime(10, TimeUnit.SECONDS)
                            .build()
                            .start());
        } catch (IOException e) {
            throw new EngineException("Cannot listen for gRPC: " + e.getMessage(), e);
        }
    }

    VtctldCalls calls() {
        return calls;
    }

    Endpoints.Login login() {
        return new Endpoints.Login(Loopback.HOST, server.getPort(), account.user(), account.password());
    }

    @Override
    public void close() {
        server.shutdownNow();
    }

    private record StaticAuthentication(Account account) implements ServerInterceptor {
        private static final Metadata.Key<String> USER = Metadata.Key.of("username", Metadata.ASCII_STRING_MARSHALLER);
        private static final Metadata.Key<String> PASSWORD =
                Metadata.Key.of("password", Metadata.ASCII_STRING_MARSHALLER);

        @Override
        public <Q, R> ServerCall.Listener<Q> interceptCall(
                ServerCall<Q, R> call, Metadata headers, ServerCallHandler<Q, R> next) {
            String user = headers.get(USER);
            String password = headers.get(PASSWORD);
            if (user == null || password == null) {
                call.close(
                        Status.UNAUTHENTICATED.withDescription("send the metadata 'username' and 'password'"),
                        new Metadata());
            } else if (user.equals(account.user())
                    && MessageDigest.isEqual(
                            password.getBytes(UTF_8), account.password().getBytes(UTF_8))) {
                return next.startCall(call, headers);
            } else {
                call.close(Status.PERMISSION_DENIED.withDescription("wrong user name or password"), new Metadata());
            }
            return new ServerCall.Listener<>() {};
        }
    }
}
