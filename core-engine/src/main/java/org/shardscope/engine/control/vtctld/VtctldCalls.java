package org.shardscope.engine.control.vtctld;

import io.grpc.Metadata;
import io.grpc.MethodDescriptor;
import io.grpc.ServerCall;
import io.grpc.ServerCallHandler;
import io.grpc.ServerServiceDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.ServerCalls;
import io.grpc.stub.StreamObserver;
import java.lang.System.Logger.Level;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import org.shardscope.engine.catalog.VSchemaException;
import org.shardscope.engine.control.topology.TopologyErrors;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlError;
import vtctlservice.VtctldGrpc;

/**
 * The calls of {@code vtctlservice.Vtctld} that the local cluster answers. The others are UNIMPLEMENTED.
 *
 * <p>A call fails by throwing. A {@link StatusRuntimeException} passes as it is, a {@link EngineException} is
 * FAILED_PRECONDITION, bad input is INVALID_ARGUMENT, and a {@link SqlError} is UNAVAILABLE.
 */
public final class VtctldCalls {
    private static final System.Logger LOG = System.getLogger(VtctldCalls.class.getName());

    private final Map<String, ServerCallHandler<?, ?>> handlers = new ConcurrentHashMap<>();
    private volatile boolean open;

    public VtctldCalls() {}

    public <Q, R> void unary(MethodDescriptor<Q, R> method, Function<Q, R> call) {
        handlers.put(
                method.getFullMethodName(),
                ServerCalls.<Q, R>asyncUnaryCall(
                        (request, reply) -> answer(reply, () -> reply.onNext(call.apply(request)))));
    }

    /** The call passes each of its messages to the consumer. */
    public <Q, R> void stream(MethodDescriptor<Q, R> method, BiConsumer<Q, Consumer<R>> call) {
        handlers.put(method.getFullMethodName(), ServerCalls.<Q, R>asyncServerStreamingCall((request, reply) -> {
            // With a handler, a client that leaves does not make the next message fail the work.
            ((ServerCallStreamObserver<R>) reply).setOnCancelHandler(() -> {});
            answer(reply, () -> call.accept(request, reply::onNext));
        }));
    }

    /** Until now every call was UNAVAILABLE. */
    public void open() {
        open = true;
    }

    public ServerServiceDefinition service() {
        ServerServiceDefinition.Builder service = ServerServiceDefinition.builder(VtctldGrpc.getServiceDescriptor());
        VtctldGrpc.getServiceDescriptor().getMethods().forEach(method -> add(service, method));
        return service.build();
    }

    private <Q, R> void add(ServerServiceDefinition.Builder service, MethodDescriptor<Q, R> method) {
        service.addMethod(method, (call, headers) -> {
            @SuppressWarnings("unchecked") // It was registered under this method.
            ServerCallHandler<Q, R> handler = (ServerCallHandler<Q, R>) handlers.get(method.getFullMethodName());
            if (open && handler != null) {
                return handler.startCall(call, headers);
            }
            call.close(
                    open
                            ? Status.UNIMPLEMENTED.withDescription(
                                    "the local cluster has no " + method.getBareMethodName())
                            : Status.UNAVAILABLE.withDescription("the cluster is starting"),
                    new Metadata());
            return new ServerCall.Listener<>() {};
        });
    }

    private static void answer(StreamObserver<?> reply, Runnable call) {
        try {
            call.run();
            reply.onCompleted();
        } catch (RuntimeException e) {
            reply.onError(status(e).asRuntimeException());
        }
    }

    private static Status status(RuntimeException failure) {
        return switch (failure) {
            case StatusRuntimeException e -> e.getStatus();
            case EngineException e -> TopologyErrors.status(e);
            case VSchemaException _, IllegalArgumentException _ ->
                Status.INVALID_ARGUMENT.withDescription(failure.getMessage());
            case SqlError e -> Status.UNAVAILABLE.withDescription(e.getMessage());
            default -> {
                LOG.log(Level.ERROR, "a vtctld call failed", failure);
                yield Status.INTERNAL.withDescription(failure.toString());
            }
        };
    }
}
