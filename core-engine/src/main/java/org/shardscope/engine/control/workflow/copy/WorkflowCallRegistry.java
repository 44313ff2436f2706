package org.shardscope.engine.control.workflow.copy;

import io.grpc.MethodDescriptor;
import java.time.Duration;
import java.util.function.Function;
import org.shardscope.engine.control.vtctld.VtctldCalls;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.value.SqlError;
import vttime.Vttime;

/** Registers vtctld calls whose refusals by a server are told apart from its absence. */
public record WorkflowCallRegistry(VtctldCalls calls) {
    public <Q, R> void add(MethodDescriptor<Q, R> method, Function<Q, R> call) {
        calls.unary(method, request -> {
            try {
                return call.apply(request);
            } catch (SqlError e) {
                throw Faults.passes(e) ? e : new EngineException(e.getMessage(), e);
            }
        });
    }

    /** A request's duration, or {@code otherwise} if it has none. */
    public static Duration duration(Vttime.Duration given, Duration otherwise) {
        Duration duration = Duration.ofSeconds(Math.min(given.getSeconds(), Integer.MAX_VALUE), given.getNanos());
        return duration.isPositive() ? duration : otherwise;
    }
}
