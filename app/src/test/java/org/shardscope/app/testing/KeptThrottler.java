package org.shardscope.app.testing;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.vitess.proto.Topodata;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import vtctldata.Vtctldata.GetKeyspaceRequest;
import vtctldata.Vtctldata.UpdateThrottlerConfigRequest;

/** On closing, puts back whether a keyspace's throttler is on, its threshold and its custom query. */
public record KeptThrottler(ClusterClient client, String keyspace, Topodata.ThrottlerConfig before)
        implements AutoCloseable {
    public static KeptThrottler of(ClusterClient client, String keyspace) throws ClusterException {
        var request = GetKeyspaceRequest.newBuilder().setKeyspace(keyspace).build();
        var before = client.vtctld()
                .call(stub -> stub.getKeyspace(request))
                .getKeyspace()
                .getKeyspace()
                .getThrottlerConfig();
        assumeFalse(before.containsMetricThresholds("lag"), "Its lag has a threshold that a test would lose");
        return new KeptThrottler(client, keyspace, before);
    }

    public KeptThrottler set(boolean on, double threshold, String query) throws ClusterException {
        var request = UpdateThrottlerConfigRequest.newBuilder()
                .setKeyspace(keyspace)
                .setEnable(on)
                .setDisable(!on)
                .setCustomQuerySet(true)
                .setCustomQuery(query)
                .setThreshold(threshold)
                .build();
        client.vtctld().call(stub -> stub.updateThrottlerConfig(request));
        return this;
    }

    @Override
    public void close() throws ClusterException {
        set(before.getEnabled(), before.getThreshold(), before.getCustomQuery());
    }
}
