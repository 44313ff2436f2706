package org.shardscope.app.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Waiting;

/** An application that inserts rows without ids and reads them back, and remembers what it was told. */
final class MoveClients implements AutoCloseable {
    private static final Duration PAUSE = Duration.ofMillis(60);
    private static final int MOST_ROWS = 9_000;
    private static final AtomicInteger TOKENS = new AtomicInteger();

    private final ClusterClient cluster;
    private final String table;
    private final AtomicInteger rowsTried = new AtomicInteger();
    private final Map<String, String> acknowledged = new ConcurrentHashMap<>();
    private final Map<String, AtomicInteger> rounds = new ConcurrentHashMap<>();
    private final List<String> failures = new CopyOnWriteArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private volatile boolean mayFail;
    private volatile boolean closed;

    /** One client for each default keyspace, of which the empty one is none. */
    MoveClients(ClusterClient cluster, String table, String... keyspaces) {
        this.cluster = cluster;
        this.table = table;
        for (String keyspace : keyspaces) {
            rounds.put(keyspace, new AtomicInteger());
            threads.add(Thread.ofPlatform().daemon().start(() -> work(keyspace)));
        }
        // A gateway learns of a new table a moment after vtctld.
        interruptedBy(() -> {});
    }

    private void work(String keyspace) {
        while (!closed && rowsTried.get() < MOST_ROWS && Waiting.pause(PAUSE)) {
            try (SqlSession session = cluster.openSession(keyspace)) {
                while (!closed && rowsTried.get() < MOST_ROWS && Waiting.pause(PAUSE)) {
                    round(session, keyspace);
                }
            } catch (SqlFailure e) {
                if (!mayFail || String.valueOf(e.getMessage()).contains("Duplicate")) {
                    failures.add("In '" + keyspace + "': " + e.getMessage());
                }
            }
        }
    }

    private void round(SqlSession session, String keyspace) throws SqlFailure {
        rowsTried.incrementAndGet();
        int token = TOKENS.incrementAndGet();
        session.execute("INSERT INTO %s (owner, token) VALUES (%d, %2$d)".formatted(table, token), 0);
        String read = "SELECT id FROM " + table + " WHERE owner = " + token;
        String id = String.join(
                ",",
                session.query(cluster.capabilities().surelyReportsSequenceIds() ? "SELECT LAST_INSERT_ID()" : read)
                        .column(0));
        acknowledged.put(String.valueOf(token), id);
        List<String> found = session.query(read).column(0);
        if (!found.equals(List.of(id))) {
            failures.add("In '%s': row %s has the id %s, but %s was read".formatted(keyspace, token, id, found));
        }
        rounds.computeIfAbsent(keyspace, _ -> new AtomicInteger()).incrementAndGet();
    }

    /** Runs a step during which a gateway that does not buffer refuses queries. */
    void interruptedBy(Runnable step) {
        mayFail = true;
        step.run();
        assertWorking();
        mayFail = false;
    }

    void assertWorking() {
        Map<String, Integer> before = new ConcurrentHashMap<>();
        rounds.forEach((keyspace, count) -> before.put(keyspace, count.get()));
        await().atMost(Duration.ofMinutes(1))
                .untilAsserted(() -> before.forEach((keyspace, count) -> assertThat(rounds.get(keyspace))
                        .as("rounds of the client in '%s', with failures %s", keyspace, failures)
                        .hasValueGreaterThan(count + 10)));
        assertThat(failures).isEmpty();
    }

    /** Stops them, and compares the table with what they were told. */
    void assertNothingLostOrDoubled() throws SqlFailure {
        assertWorking();
        close();
        try (SqlSession session = cluster.openSession("")) {
            var rows = session.query("SELECT token, id FROM " + table);
            assertThat(rows.column(1)).as("ids").doesNotHaveDuplicates();
            assertThat(rows.rows().stream().map(row -> row.get(0) + "=" + row.get(1)))
                    .containsAll(acknowledged.entrySet().stream()
                            .map(Object::toString)
                            .toList());
        }
        assertThat(failures).isEmpty();
    }

    @Override
    public void close() {
        closed = true;
        threads.forEach(Uninterruptibles::joinUninterruptibly);
    }
}
