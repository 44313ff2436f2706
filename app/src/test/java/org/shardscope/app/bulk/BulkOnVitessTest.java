package org.shardscope.app.bulk;

import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.client.ClusterException;

class BulkOnVitessTest extends BulkJourneys {
    private ClusterConnection vitess;

    @BeforeEach
    void connect() throws ClusterException {
        keyspace();
        vitess = Connections.realVitess(folder);
        vitess.setReadOnly(false);
    }

    @AfterEach
    void close() {
        Optional.ofNullable(vitess).ifPresent(open -> open.client().close());
    }

    @Override
    ClusterConnection connection() {
        return vitess;
    }

    @Override
    String keyspace() {
        return Connections.scratchKeyspace();
    }
}
