package org.shardscope.engine.control.topology;

import io.vitess.proto.Topodata;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.control.message.TopologyMessages;
import org.shardscope.engine.service.Build;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.service.MetricsPage;
import org.shardscope.engine.service.StatusServer;
import org.shardscope.engine.service.StatusServer.Page;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;

/** A learner as Vitess's interfaces show it: a tagged RDONLY tablet with no server, whose lag is its delay. */
public final class LearnerTablet implements AutoCloseable {
    private final ReplicaSet shard;
    private final ColumnStore store;
    private final StatusServer http;

    LearnerTablet(ReplicaSet shard, ColumnStore store) {
        this.shard = shard;
        this.store = store;
        http = new StatusServer(
                0,
                Map.of(
                        "/debug/vars",
                        _ -> Page.ok(variables()),
                        "/metrics",
                        _ -> MetricsPage.of("vttablet", variables())));
    }

    /** The last uid of the shard's block. */
    static TabletAlias aliasIn(ReplicaSet shard) {
        int block = shard.primary().spec().alias().uid() / Manifest.UIDS_PER_SHARD;
        return new TabletAlias((block + 1) * Manifest.UIDS_PER_SHARD - 1);
    }

    ReplicaSet shard() {
        return shard;
    }

    private Map<String, Object> variables() {
        ColumnStore.Status now = store.status(shard.id());
        Map<String, Object> variables = new TreeMap<>();
        variables.put("BuildVersion", Build.DESCRIPTION);
        variables.put("TabletAlias", aliasIn(shard).toString());
        variables.put("TabletKeyspace", shard.id().keyspace());
        variables.put("TabletShard", shard.id().name());
        variables.put("TabletType", "rdonly");
        variables.put("TabletStateName", now.delay().isPresent() ? "SERVING" : "NOT_SERVING");
        variables.put("Queries", store.queries(shard.id()).snapshot());
        variables.put("LearnerRows", now.rows());
        variables.put("LearnerAbsentTables", now.absent());
        now.delay().ifPresent(delay -> variables.put("HeartbeatCurrentLagNs", delay.toNanos()));
        return variables;
    }

    public Topodata.Tablet describe() {
        Topodata.Tablet.Builder message = Topodata.Tablet.newBuilder()
                .setAlias(Topodata.TabletAlias.newBuilder()
                        .setCell(TabletAlias.CELL)
                        .setUid(aliasIn(shard).uid()))
                .setHostname(Loopback.HOST)
                .putPortMap("vt", http.uri().getPort())
                .setKeyspace(shard.id().keyspace())
                .setShard(shard.id().name())
                .setType(Topodata.TabletType.RDONLY)
                .putTags("learner", "true");
        if (TopologyMessages.hasKeyRange(shard.id())) {
            message.setKeyRange(TopologyMessages.keyRange(shard.id()));
        }
        return message.build();
    }

    @Override
    public void close() {
        http.close();
    }
}
