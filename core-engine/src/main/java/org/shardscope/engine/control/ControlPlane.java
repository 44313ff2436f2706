package org.shardscope.engine.control;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.control.workflow.Workflows;
import org.shardscope.engine.tablet.Service;

/** The parts that act on a running topology: each registers its vtctld calls, and some work in the background. */
final class ControlPlane implements Service {
    final Topology topology;
    final Drills drills;
    /** Closed in reverse, before the gateway and the shards. */
    private final List<Service> services = new ArrayList<>();

    ControlPlane(Topology topology, VtctldCalls calls) {
        this.topology = topology;
        Reparents reparents = new Reparents(topology);
        drills = new Drills(topology, reparents);
        new TopologyCalls(topology).register(calls);
        new TabletCalls(topology).register(calls);
        new RoutingCalls(topology).register(calls);
        new TransactionCalls(topology).register(calls);
        new ReparentCalls(topology, reparents).register(calls);
        new BackupCalls(topology, new Backups(topology)).register(calls);

        new ThrottlerCalls(topology).register(calls);

        services.add(new Workflows(topology, calls));

        calls.open();
    }

    @Override
    public void close() {
        services.reversed().forEach(Service::close);
    }
}
