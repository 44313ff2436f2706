package org.shardscope.app.incidents;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.shardscope.app.actions.Action;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Waiting;
import vschema.Vschema;

/**
 * A real incident on the local cluster, in two tables of its own: an idle transaction holds a row, others wait for that
 * row, an ALTER waits behind them, and a report reads every shard with no index. It ends when the blocker is killed or
 * its time is up, and takes its tables away.
 */
public final class IncidentDrill {
    /** Shorter than any of the waits may last. */
    public static final Duration LONGEST = Duration.ofSeconds(45);

    private static final String NAME = "shardscope_drill";
    private static final String ACCOUNTS = NAME + "_account";
    private static final String NOTES = NAME + "_note";
    private static final int WAITERS = 3;
    private static final int NOTE_BATCHES = 20;
    private static final int NOTES_IN_BATCH = 1000;
    private static final Duration BEFORE_ALTER = Duration.ofSeconds(1);

    private final ClusterClient client;
    private final String keyspace;
    private final List<SqlSession> sessions = new CopyOnWriteArrayList<>();

    private IncidentDrill(ClusterClient client, String keyspace) {
        this.client = client;
        this.keyspace = keyspace;
    }

    public static Action action(ClusterClient client, String keyspace, Duration length) {
        if (!client.capabilities().managesServers() || length.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException(
                    "The drill runs only on the local cluster, for at most " + Words.span(LONGEST));
        }
        return new Action(
                "Stage an incident in " + keyspace,
                "For up to %s an idle transaction holds a row that others want, an ALTER waits behind it, and a query reads every shard with no index. Find the blocker and kill it to end the drill. It uses two tables of its own, and drops them afterwards."
                        .formatted(Words.span(length)),
                "Start",
                progress -> new IncidentDrill(client, keyspace).run(length, progress));
    }

    private String run(Duration length, Consumer<String> progress) throws ClusterException, InterruptedException {
        ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor();
        try {
            progress.accept("Creating the drill's tables");
            dropTables();
            createTables();
            return stage(clients, length, progress);
        } finally {
            sessions.forEach(SqlSession::close);
            clients.shutdownNow();
            boolean interrupted = Thread.interrupted();
            try {
                progress.accept("Dropping the drill's tables");
                dropTables();
            } finally {
                if (interrupted) {
                    Thread.currentThread().interrupt();
                }
            }
        }
    }

    private String stage(ExecutorService clients, Duration length, Consumer<String> progress)
            throws ClusterException, InterruptedException {
        SqlSession blocker = open();
        blocker.execute("BEGIN", 0);
        blocker.execute("/* app=billing */ UPDATE " + ACCOUNTS + " SET balance = balance - 10 WHERE id = 1", 0);
        Deadline end = Deadline.after(length);
        progress.accept("A transaction holds a row, and others wait. Find it, and kill it");
        List<Future<?>> waiting = new ArrayList<>();
        for (int i = 0; i < WAITERS; i++) {
            SqlSession waiter = open();
            waiting.add(clients.submit(() -> waiter.execute(
                    "/* app=checkout */ UPDATE " + ACCOUNTS + " SET balance = balance + 1 WHERE id = 1", 0)));
        }
        SqlSession reports = open();
        var _ = clients.submit(() -> {
            while (!end.hasPassed()) {
                reports.execute(
                        "/* app=reports */ SELECT COUNT(*) FROM " + NOTES + " WHERE SHA2(body, 512) LIKE '%abcdef%'",
                        0);
            }
            return true;
        });
        SqlSession migration = open();
        waiting.add(clients.submit(() -> Waiting.pause(BEFORE_ALTER)
                ? migration.execute("/* app=migration */ ALTER TABLE " + ACCOUNTS + " ADD COLUMN closed DATE", 0)
                : false));
        boolean freed = Waiting.until(
                end.left(),
                () -> waiting.stream().allMatch(Future::isDone)
                        || waiting.getLast().state() == Future.State.FAILED);
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        if (waiting.getLast().state() == Future.State.FAILED) {
            throw new ClusterException(
                    "The drill's ALTER ended: " + Words.reason(waiting.getLast().exceptionNow()));
        }
        return freed
                ? "The sessions that waited have ended."
                : "Nobody killed the blocker, so the drill rolled it back.";
    }

    private SqlSession open() throws SqlFailure {
        SqlSession session = client.openSession(keyspace);
        sessions.add(session);
        return session;
    }

    private void createTables() throws ClusterException {
        editVSchema(vschema -> {
            Vschema.Table.Builder table = Vschema.Table.newBuilder();
            if (vschema.getSharded()) {
                vschema.putVindexes(
                        NAME, Vschema.Vindex.newBuilder().setType("xxhash").build());
                table.addColumnVindexesBuilder().setColumn("id").setName(NAME);
            }
            vschema.putTables(ACCOUNTS, table.build()).putTables(NOTES, table.build());
        });
        SqlSession session = open();
        session.execute("CREATE TABLE " + ACCOUNTS + " (id BIGINT PRIMARY KEY, balance INT NOT NULL)", 0);
        session.execute("CREATE TABLE " + NOTES + " (id BIGINT PRIMARY KEY, body VARCHAR(100) NOT NULL)", 0);
        session.execute("INSERT INTO " + ACCOUNTS + " (id, balance) VALUES (1, 100)", 0);
        for (int batch = 0; batch < NOTE_BATCHES; batch++) {
            session.execute(
                    IntStream.range(batch * NOTES_IN_BATCH, (batch + 1) * NOTES_IN_BATCH)
                            .mapToObj(id -> "(" + id + ", 'Note " + id + "')")
                            .collect(Collectors.joining(", ", "INSERT INTO " + NOTES + " (id, body) VALUES ", "")),
                    0);
        }
    }

    /** Also those of a drill that a crash cut short. */
    private void dropTables() throws ClusterException {
        if (new VSchemas(client).get(keyspace).containsTables(ACCOUNTS)) {
            try (SqlSession session = client.openSession(keyspace)) {
                session.execute("DROP TABLE IF EXISTS " + ACCOUNTS + ", " + NOTES, 0);
            }
            editVSchema(vschema ->
                    vschema.removeTables(ACCOUNTS).removeTables(NOTES).removeVindexes(NAME));
        }
    }

    private void editVSchema(Consumer<Vschema.Keyspace.Builder> edit) throws ClusterException {
        VSchemas vschemas = new VSchemas(client);
        Vschema.Keyspace original = vschemas.get(keyspace);
        Vschema.Keyspace.Builder edited = original.toBuilder();
        edit.accept(edited);
        vschemas.replace(keyspace, original, edited.build());
    }
}
