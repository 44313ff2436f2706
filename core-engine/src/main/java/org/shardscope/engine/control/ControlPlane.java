package org.shardscope.engine.control;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.control.backup.BackupCalls;
import org.shardscope.engine.control.backup.BackupRunner;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.control.topology.Reparents;
import org.shardscope.engine.control.vtctld.FetchCalls;
import org.shardscope.engine.control.vtctld.ReparentCalls;
import org.shardscope.engine.control.vtctld.RoutingCalls;
import org.shardscope.engine.control.vtctld.TabletCalls;
import org.shardscope.engine.control.vtctld.ThrottlerCalls;
import org.shardscope.engine.control.vtctld.TopologyCalls;
import org.shardscope.engine.control.vtctld.TransactionCalls;
import org.shardscope.engine.control.vtctld.VtctldCalls;
import org.shardscope.engine.control.workflow.WorkflowManager;
import org.shardscope.engine.service.Service;

/** The parts that act on a running topology: each registers its vtctld calls, and some work in the background. */
final class ControlPlane implements Service {
    final LocalTopology topology;
    final Drills drills;
    /** Closed in reverse, before the gateway and the shards. */
    private final List<Service> services = new ArrayList<>();

    ControlPlane(LocalTopology topology, VtctldCalls calls) {
        this.topology = topology;
        Reparents reparents = new Reparents(topology);
        drills = new Drills(topology, reparents);
        new TopologyCalls(topology).register(calls);
        new TabletCalls(topology).register(calls);
        new FetchCalls(topology).register(calls);
        new RoutingCalls(topology).register(calls);
        new TransactionCalls(topology).register(calls);
        new ReparentCalls(topology, reparents).register(calls);
        new BackupCalls(topology, new BackupRunner(topology)).register(calls);

        new ThrottlerCalls(topology).register(calls);

        services.add(new WorkflowManager(topology, calls));

        calls.open();
    }

    @Override
    public void close() {
        services.reversed().forEach(Service::close);
    }
}
