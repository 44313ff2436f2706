package org.shardscope.engine.control.faults;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.shardscope.engine.tablet.Eventually.eventually;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.control.Endpoints;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** Clients that move money between accounts, and remember what they were told. */
final class Bank implements AutoCloseable {
    static final String KEYSPACE = "bank";

    private static final int ACCOUNTS = 200;
    private static final long OPENING_BALANCE = 1000;
    private static final String TOTAL = ACCOUNTS + " " + ACCOUNTS * OPENING_BALANCE;
    private static final int TELLERS = 4;

    /** With SHARDSCOPE_LEARNERS the shards have learners, and the books are also read from the column store. */
    private static final List<String> STORES =
            System.getenv("SHARDSCOPE_LEARNERS") == null ? List.of("row") : List.of("row", "column");

    private static final Duration PAUSE = Duration.ofMillis(10);

    /** A transfer lies with its payer, so some transfers stay within one shard and the others need two phases. */
    private static final String VSCHEMA = """
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}}, "tables": {
              "account": {"column_vindexes": [{"column": "id", "name": "hash"}]},
              "transfer": {"column_vindexes": [{"column": "payer", "name": "hash"}],
                           "auto_increment": {"column": "id", "sequence": "transfer_seq"}},
              "transfer_seq": {"type": "sequence", "pinned": "00"}}}""";

    private static final String SCHEMA = """
            CREATE TABLE account (id BIGINT PRIMARY KEY, balance BIGINT NOT NULL);
            CREATE TABLE transfer (id BIGINT PRIMARY KEY, slip BIGINT NOT NULL, payer BIGINT NOT NULL,
                payee BIGINT NOT NULL, amount BIGINT NOT NULL);
            CREATE TABLE transfer_seq (id INT PRIMARY KEY, next_id BIGINT, cache BIGINT);
            INSERT INTO transfer_seq VALUES (0, 1, 10);
            INSERT INTO account VALUES\s""";

    private final Supplier<Endpoints.Login> gateway;
    private final AtomicLong slips = new AtomicLong();
    private final Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
    /** Those whose COMMIT failed, which may have happened or not. */
    private final Set<Long> inDoubt = ConcurrentHashMap.newKeySet();

    private final Set<Long> idsGiven = ConcurrentHashMap.newKeySet();
    private final Queue<String> errors = new ConcurrentLinkedQueue<>();
    private final Queue<String> violations = new ConcurrentLinkedQueue<>();
    private final AtomicLong audits = new AtomicLong();

    private final List<Thread> clients = new ArrayList<>();
    private volatile boolean closed;

    Bank(Supplier<Endpoints.Login> gateway, long seed) {
        this.gateway = gateway;
        for (int i = 0; i < TELLERS; i++) {
            Random random = new Random(seed * TELLERS + i);
            clients.add(Thread.ofPlatform()
                    .daemon()
                    .name("teller")
                    .start(() -> repeat(server -> transfer(server, random))));
        }
        STORES.forEach(store -> clients.add(
                Thread.ofPlatform().daemon().name("auditor").start(() -> repeat(server -> audit(server, store)))));
    }

    /** A new cluster of two shards with two replicas each, on the server that SHARDSCOPE_MYSQLD names or on MariaDB. */
    static ClusterOptions cluster(Path temp) throws IOException {
        String rows = IntStream.range(0, ACCOUNTS)
                .mapToObj(id -> "(" + id + ", " + OPENING_BALANCE + ")")
                .collect(joining(", "));
        ClusterOptions options = TestServer.clusterIn(temp.resolve("cluster"))
                .withLayout(2, 2)
                .withKeyspace(new ClusterOptions.KeyspaceFiles(
                        KEYSPACE,
                        Files.writeString(temp.resolve("vschema.json"), VSCHEMA),
                        Files.writeString(temp.resolve("schema.sql"), SCHEMA + rows)));
        options = STORES.size() > 1 ? TestServer.withLearners(options) : options;
        return options;
    }

    static ServerAddress address(Endpoints.Login login, String target) {
        return new ServerAddress(login.host(), login.port(), login.user(), login.password(), target);
    }

    private void repeat(Consumer<ServerConnection> work) {
        while (!closed) {
            try (ServerConnection server = ServerConnection.open(address(gateway.get(), KEYSPACE))) {
                while (!closed) {
                    work.accept(server);
                    LockSupport.parkNanos(PAUSE.toNanos());
                }
            } catch (SqlError e) {
                errors.add(e.code() + " " + e.getMessage());
                LockSupport.parkNanos(PAUSE.multipliedBy(5).toNanos());
            }
        }
    }

    private void transfer(ServerConnection server, Random random) {
        long slip = slips.incrementAndGet();
        int payer = random.nextInt(ACCOUNTS);
        int payee = (payer + 1 + random.nextInt(ACCOUNTS - 1)) % ACCOUNTS;
        int amount = 1 + random.nextInt(50);

        server.update("BEGIN");
        // In one order, so that no two transfers deadlock and any error comes from a fault.
        new TreeMap<>(Map.of(payer, -amount, payee, amount))
                .forEach((id, change) ->
                        server.update("UPDATE account SET balance = balance + %d WHERE id = %d".formatted(change, id)));
        long id = server.update("INSERT INTO transfer (slip, payer, payee, amount) VALUES (%d, %d, %d, %d)"
                        .formatted(slip, payer, payee, amount))
                .lastInsertId();
        if (!idsGiven.add(id)) {
            violations.add("the sequence gave " + id + " twice");
        }
        inDoubt.add(slip);
        server.update("COMMIT");
        acknowledged.add(slip);
        inDoubt.remove(slip);
    }

    private void audit(ServerConnection server, String store) {
        int known = acknowledged.size();
        Row row = server.query("SELECT /*vt+ STORE=" + store
                        + " */ COUNT(*), SUM(balance), (SELECT COUNT(*) FROM transfer) FROM account")
                .getFirst();
        if (number(row, 2) < known) {
            violations.add("the %s store had %s of %s acknowledged transfers".formatted(store, row.text(2), known));
        }
        String seen = row.text(0) + " " + row.text(1);
        if (!seen.equals(TOTAL)) {
            violations.add("at " + Instant.now() + " the accounts and their total were " + seen);
        }
        audits.incrementAndGet();
        LockSupport.parkNanos(PAUSE.multipliedBy(4).toNanos());
    }

    /** Waits for transfers that began after now, enough of them to have reached every shard. */
    void awaitProgress() throws Exception {
        long from = slips.get();
        eventually(() -> assertThat(LongStream.rangeClosed(from + 1, slips.get())
                        .filter(acknowledged::contains)
                        .count())
                .as("new transfers; the last error was %s", errors().isEmpty() ? "none" : errors().getLast())
                .isGreaterThan(30));
        assertThat(violations).isEmpty();
    }

    List<String> errors() {
        return List.copyOf(errors);
    }

    String summary() {
        return "%d transfers acknowledged, %d in doubt, %d reads of the total, %d client errors"
                .formatted(acknowledged.size(), inDoubt.size(), audits.get(), errors.size());
    }

    /** Stops the clients, and compares the books with what they were told. */
    void closeAndCheck() {
        close();
        assertThat(violations).isEmpty();
        STORES.forEach(this::checkBooks);
    }

    private void checkBooks(String store) {
        try (ServerConnection server = ServerConnection.open(address(gateway.get(), KEYSPACE))) {
            server.update("SET store = '" + store + "'");
            List<Long> booked = new ArrayList<>();
            Map<Long, Long> expected = new TreeMap<>();
            LongStream.range(0, ACCOUNTS).forEach(id -> expected.put(id, OPENING_BALANCE));
            server.update("BEGIN");
            for (Row row : server.query("SELECT slip, payer, payee, amount FROM transfer")) {
                booked.add(number(row, 0));
                expected.merge(number(row, 1), -number(row, 3), Long::sum);
                expected.merge(number(row, 2), number(row, 3), Long::sum);
            }
            Set<Long> distinct = Set.copyOf(booked);
            assertThat(booked.size()).as("transfers, with any repeats").isEqualTo(distinct.size());
            assertThat(acknowledged.stream().filter(slip -> !distinct.contains(slip)))
                    .as("acknowledged but missing")
                    .isEmpty();
            assertThat(booked.stream().filter(slip -> !acknowledged.contains(slip) && !inDoubt.contains(slip)))
                    .as("booked but never committed")
                    .isEmpty();
            assertThat(server.query("SELECT id, balance FROM account").stream()
                            .collect(toMap(row -> number(row, 0), row -> number(row, 1))))
                    .isEqualTo(expected);
        }
    }

    private static long number(Row row, int column) {
        return Long.parseLong(requireNonNull(row.text(column)));
    }

    /** A client may still be waiting for an answer. */
    void stop() {
        closed = true;
    }

    @Override
    public void close() {
        stop();
        assertThat(Waiting.until(Duration.ofMinutes(2), () -> clients.stream().noneMatch(Thread::isAlive)))
                .as("the clients end")
                .isTrue();
    }
}
