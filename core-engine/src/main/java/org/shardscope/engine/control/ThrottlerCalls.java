package org.shardscope.engine.control;

import java.util.List;
import org.shardscope.engine.tablet.CheckResult;
import org.shardscope.engine.tablet.Throttler;
import vtctldata.Vtctldata.CheckThrottlerRequest;
import vtctldata.Vtctldata.CheckThrottlerResponse;
import vtctldata.Vtctldata.GetThrottlerStatusRequest;
import vtctldata.Vtctldata.GetThrottlerStatusResponse;
import vtctlservice.VtctldGrpc;

/** vtctld's calls about the throttler. */
record ThrottlerCalls(Topology topology) {
    void register(VtctldCalls calls) {
        calls.unary(VtctldGrpc.getCheckThrottlerMethod(), this::check);
        calls.unary(VtctldGrpc.getGetThrottlerStatusMethod(), this::status);
    }

    private CheckThrottlerResponse check(CheckThrottlerRequest request) {
        Throttler throttler = topology.tablet(request.getTabletAlias()).throttler();
        CheckResult result = throttler.check(request.getAppName(), scope(request.getScope()), List.of(Throttler.LAG));
        return CheckThrottlerResponse.newBuilder()
                .setTabletAlias(request.getTabletAlias())
                .setCheck(ThrottlerMessages.check(result))
                .build();
    }

    private GetThrottlerStatusResponse status(GetThrottlerStatusRequest request) {
        return GetThrottlerStatusResponse.newBuilder()
                .setStatus(ThrottlerMessages.status(topology.tablet(request.getTabletAlias())))
                .build();
    }

    private static CheckResult.Scope scope(String name) {
        return switch (name) {
            case "self" -> CheckResult.Scope.SELF;
            case "shard", "" -> CheckResult.Scope.SHARD;
            default -> throw new IllegalArgumentException("the scope is 'self' or 'shard', not '" + name + "'");
        };
    }
}
