package org.shardscope.engine.gateway.schema;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.shardscope.client.support.Worker;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.SqlError;

/** Notices the schema changes that are made on a shard's own server, by the number of them that it has run. */
public final class OutsideChanges implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(OutsideChanges.class.getName());
    private static final String COUNTERS =
            "SHOW GLOBAL STATUS WHERE variable_name IN ('Com_alter_table', 'Com_create_table', 'Com_drop_table',"
                    + " 'Com_rename_table', 'Com_create_index', 'Com_drop_index', 'Com_create_view', 'Com_drop_view')";

    /** MySQL counts temporary tables too, so a large schema could otherwise be read without pause. */
    private static final int REST_PER_READING = 20;

    private static final Duration SHORTEST_REST = Duration.ofSeconds(1);
    private static final Duration LONGEST_REST = Duration.ofSeconds(10);

    private final SchemaTracker tracker;
    private final ServedTablets tablets;
    private final Map<String, List<String>> counted = new HashMap<>();
    private final Worker worker;

    public OutsideChanges(SchemaTracker tracker, ServedTablets tablets) {
        this.tracker = tracker;
        this.tablets = tablets;
        worker = Worker.looping("schema-watch", SHORTEST_REST, this::look);
    }

    /** Returns how long to rest. */
    private Duration look() {
        long start = System.nanoTime();

        for (Keyspace keyspace : tracker.catalog().keyspaces()) {
            try {
                List<String> counts =
                        keyspace.shards().stream().flatMap(this::counts).toList();
                if (!counts.equals(counted.get(keyspace.name()))) {
                    tracker.reloadIfChanged(keyspace.name());
                    counted.put(keyspace.name(), counts);
                }
            } catch (SqlError e) {
                LOG.log(System.Logger.Level.DEBUG, "cannot watch the schema of " + keyspace, e);
            }
        }
        return Duration.ofNanos(Math.clamp(
                (System.nanoTime() - start) * REST_PER_READING, SHORTEST_REST.toNanos(), LONGEST_REST.toNanos()));
    }

    private Stream<String> counts(ShardId shard) {
        try (PooledConnection connection = tablets.primary(shard).queries().borrow(ConnectionSettings.DEFAULT)) {
            return connection.server().query(COUNTERS).stream().map(row -> String.valueOf(row.text(1)));
        }
    }

    @Override
    public void close() {
        worker.close();
    }
}
