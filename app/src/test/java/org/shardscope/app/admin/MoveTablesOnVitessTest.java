package org.shardscope.app.admin;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;

/** Moves a table of its own from an unsharded keyspace of a real Vitess into the sharded scratch keyspace. */
class MoveTablesOnVitessTest {
    @TempDir
    private Path folder;

    private ClusterConnection connection;
    private MoveJourneys journeys;

    @BeforeEach
    void connect() throws ClusterException {
        String target = Connections.scratchKeyspace();
        String source = Connections.unshardedScratchKeyspace();
        connection = Connections.realVitess(folder);
        connection.setReadOnly(false);
        journeys = new MoveJourneys(connection, source, target);
    }

    @AfterEach
    void disconnect() throws ClusterException {
        if (journeys != null) {
            try (ClusterClient _ = connection.client()) {
                journeys.close();
            }
        }
    }

    @Test
    void aMoveUnderWritesDoublesNoIdLosesNoRowAndBreaksNoClient() throws Exception {
        journeys.switchReverseSwitchAndComplete();
    }

    @Test
    void aFailedMoveAndACancelledOneLeaveNothing() throws Exception {
        journeys.failRetryRepairAndCancel();
    }
}
