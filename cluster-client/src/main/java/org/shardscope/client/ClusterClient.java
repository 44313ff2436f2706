package org.shardscope.client;

import org.shardscope.client.sql.JdbcSession;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.tablet.TabletClient;
import org.shardscope.client.topology.Topology;
import org.shardscope.client.topology.VtctldClient;

/** One cluster: its topology from vtctld, its tablets over HTTP and SQL through its gateway. Thread-safe; calls block. */
public final class ClusterClient implements AutoCloseable {
    private final Endpoint gateway;
    private final VtctldClient vtctld;
    private final TabletClient tablets = new TabletClient();

    /** Connects to nothing yet. */
    public ClusterClient(Endpoint gateway, Endpoint vtctld) {
        this.gateway = gateway;
        this.vtctld = new VtctldClient(vtctld);
    }

    public Endpoint gateway() {
        return gateway;
    }

    public Topology topology() throws ClusterException {
        return vtctld.topology();
    }

    public TabletClient tablets() {
        return tablets;
    }

    /** Opens a session on the gateway, which the caller closes. */
    public SqlSession openSession(String keyspace) throws SqlFailure {
        return JdbcSession.open(gateway, keyspace);
    }

    @Override
    public void close() {
        vtctld.close();
        tablets.close();
    }
}
