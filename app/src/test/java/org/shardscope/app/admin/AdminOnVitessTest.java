package org.shardscope.app.admin;

import static org.junit.jupiter.api.Assumptions.assumeFalse;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.admin.wire.Wire;
import org.shardscope.client.support.ClusterException;
import org.shardscope.client.topology.Shard;
import vtctldata.Vtctldata.ExecuteFetchAsDBARequest;

/**
 * Changes a real Vitess through the screens. The scratch keyspace must be sharded, with a replica in one shard. It is
 * resharded if it has empty shards with primaries that do not serve yet.
 */
class AdminOnVitessTest {
    @TempDir
    private Path folder;

    private AdminJourneys journeys;

    @BeforeEach
    void connect() throws ClusterException {
        String keyspace = Connections.scratchKeyspace();
        ClusterConnection connection = Connections.realVitess(folder);
        connection.setReadOnly(false);
        journeys = new AdminJourneys(connection, keyspace);
    }

    @AfterEach
    void disconnect() throws ClusterException {
        if (journeys != null) {
            try (ClusterClient _ = journeys.connection().client()) {
                journeys.removeTable();
            }
        }
    }

    @Test
    void reparents() throws Exception {
        journeys.reparent();
    }

    @Test
    void changesTheVSchemaReshardsAndAltersOnline() throws Exception {
        journeys.addTable();
        if (journeys.connection().has(ClusterPart.GATEWAY_HTTP)) {
            journeys.previewPlans();
        }
        List<Shard> waiting = journeys.current().shards().stream()
                .filter(shard -> !shard.serving())
                .toList();
        if (!waiting.isEmpty()) {
            empty(waiting);
            journeys.reshard();
        }
        journeys.backfillLookup();
        journeys.alterOnline();
        assumeFalse(waiting.isEmpty(), "No shard waited for a reshard");
    }

    /** Vitess has made the new table on these shards too, and copies a schema only to empty ones. */
    private void empty(List<Shard> targets) throws ClusterException {
        for (Shard shard : targets) {
            var request = ExecuteFetchAsDBARequest.newBuilder()
                    .setTabletAlias(Wire.alias(shard.primary().orElseThrow().alias()))
                    .setQuery("DROP TABLE " + AdminJourneys.TABLE)
                    .build();
            journeys.connection().client().vtctld().call(stub -> stub.executeFetchAsDBA(request));
        }
    }

    @Test
    void launchesPostponesCancelsAndRetries() throws Exception {
        journeys.addTable();
        journeys.steerMigration();
    }

    @Test
    void backsUpAndRestores() throws Exception {
        journeys.backUpAndRestore();
    }
}
