package org.shardscope.engine.control.vtctld;

import java.util.List;
import java.util.Optional;
import org.shardscope.client.throttler.CheckResult;
import org.shardscope.client.throttler.Scope;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.engine.control.message.ThrottlerMessages;
import org.shardscope.engine.control.topology.LocalTopology;
import vtctldata.Vtctldata.CheckThrottlerRequest;
import vtctldata.Vtctldata.CheckThrottlerResponse;
import vtctldata.Vtctldata.GetThrottlerStatusRequest;
import vtctldata.Vtctldata.GetThrottlerStatusResponse;
import vtctldata.Vtctldata.UpdateThrottlerConfigRequest;
import vtctldata.Vtctldata.UpdateThrottlerConfigResponse;
import vtctlservice.VtctldGrpc;

/** vtctld's calls about the throttler. */
public record ThrottlerCalls(LocalTopology topology) {
    public void register(VtctldCalls calls) {
        calls.unary(VtctldGrpc.getCheckThrottlerMethod(), this::check);
        calls.unary(VtctldGrpc.getGetThrottlerStatusMethod(), this::status);
        calls.unary(VtctldGrpc.getUpdateThrottlerConfigMethod(), this::update);
        // A new keyspace must not find the settings of a deleted one.
        topology.onChange(() -> topology.throttling().keepOnly(topology.keyspaces()));
    }

    private CheckThrottlerResponse check(CheckThrottlerRequest request) {
        Optional<Scope> scope = Scope.named(request.getScope());
        if (scope.isEmpty() && !request.getScope().isEmpty()) {
            throw new IllegalArgumentException("the scope is 'self' or 'shard', not '" + request.getScope() + "'");
        }
        String app = request.getAppName().isEmpty() ? ThrottlerConfig.INTERNAL_APP : request.getAppName();
        CheckResult result =
                topology.tablet(request.getTabletAlias()).throttler().check(app, scope, List.of());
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

    private UpdateThrottlerConfigResponse update(UpdateThrottlerConfigRequest request) {
        topology.throttling()
                .update(
                        topology.entry(request.getKeyspace()).name(),
                        config -> ThrottlerUpdate.updated(
                                config, request, topology.binary().kind()));
        return UpdateThrottlerConfigResponse.getDefaultInstance();
    }
}
