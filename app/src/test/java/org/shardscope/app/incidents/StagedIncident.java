package org.shardscope.app.incidents;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.shardscope.app.incidents.history.LoadChart;
import org.shardscope.app.incidents.history.LoadDimension;
import org.shardscope.app.incidents.history.StatementTable;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.WaitKind;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.WatchQuery;

/** An idle transaction that holds a row, two sessions that want it, and an ALTER behind them. */
final class StagedIncident implements AutoCloseable {
    static final String SECRET = "hunter2-4111";
    static final int WAITERS = 3;

    interface Sessions {
        SqlSession open() throws SqlFailure;
    }

    final SqlSession blocker;
    final long began;
    private final List<SqlSession> sessions = new ArrayList<>();
    private final ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor();
    private final List<Future<?>> waiting = new ArrayList<>();
    private final Sessions opener;

    /** The table has the columns id and note, and a row with id 1. */
    StagedIncident(Sessions opener, String table, Watching watching) throws SqlFailure {
        this.opener = opener;
        blocker = opener.open();
        sessions.add(blocker);
        blocker.execute("BEGIN", 0);
        blocker.execute(
                "/* app=billing, card=" + SECRET + " */ UPDATE " + table + " SET note = '" + SECRET + "' WHERE id = 1",
                0);
        for (int i = 0; i < WAITERS - 1; i++) {
            start("/* app=checkout */ UPDATE " + table + " SET note = CONCAT('" + SECRET + "', " + i
                    + ") WHERE id = 1");
        }
        began = System.currentTimeMillis();
        watching.until(tick -> tick.moment().sessions().stream()
                        .filter(seen -> seen.session().state() == WaitKind.ROW_LOCK
                                && seen.statement().orElseThrow().text().contains(table))
                        .count()
                == WAITERS - 1);
        start("ALTER TABLE " + table + " ADD COLUMN extra" + began + " INT");
    }

    private void start(String sql) throws SqlFailure {
        SqlSession session = opener.open();
        sessions.add(session);
        waiting.add(clients.submit(() -> session.execute(sql, 0)));
    }

    /** The timing is printed and not asserted, as a loaded machine must not fail a test. */
    void printDelay(Watching watching) {
        System.out.printf(
                "Named %d ms after the first wait: %s%n",
                watching.alerts.getFirst().time() - began,
                watching.alerts.getFirst().text());
    }

    void awaitWaitersDone() {
        await().atMost(Watching.PATIENCE).until(() -> waiting.stream().allMatch(Future::isDone));
    }

    @Override
    public void close() {
        sessions.forEach(SqlSession::close);
        clients.shutdownNow();
    }

    /** What the folder must tell afterwards, wherever it was staged. */
    static void assertExplained(Path folder, String table) throws IOException {
        Watching.reopened(folder, (history, all) -> {
            Blocking blocking = history.blockings(all, Subject.CLUSTER).stream()
                    .max(Comparator.comparingInt(Blocking::waiters))
                    .orElseThrow();
            assertThat(blocking.waiters()).isEqualTo(WAITERS);
            assertThat(history.momentNear(blocking.worstAt())
                            .orElseThrow()
                            .lockTree()
                            .getFirst()
                            .waiterCount())
                    .isEqualTo(WAITERS);
            assertThat(history.load(all, Subject.CLUSTER, LoadDimension.WAIT, 9).series())
                    .extracting(LoadChart.Series::name)
                    .contains("Row lock", "Metadata lock");
            assertThat(history.load(all, Subject.CLUSTER, LoadDimension.TAG, 9).series())
                    .extracting(LoadChart.Series::name)
                    .contains("checkout");
            List<StatementTable.Row> rows =
                    history.statements(all, Subject.CLUSTER).rows();
            assertThat(rows)
                    .filteredOn(row -> row.statement().text().contains(table)
                            && row.statement().text().toLowerCase(Locale.ROOT).contains("concat"))
                    .singleElement()
                    .satisfies(row -> {
                        assertThat(row.activeSeconds()).isPositive();
                        assertThat(row.statement().tag()).isEqualTo("checkout");
                        assertThat(row.statement().planSql()).isPresent();
                    });
            assertThat(rows)
                    .extracting(row -> row.statement().text().toLowerCase(Locale.ROOT))
                    .noneMatch(text ->
                            text.contains(WatchQuery.MARK) || text.contains("innodb_") || text.contains(SECRET));
            return true;
        });
        assertNotStored(folder, SECRET);
    }

    static void assertNotStored(Path folder, String secret) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                assertThat(new String(Files.readAllBytes(file), UTF_8)).doesNotContain(secret);
            }
        }
    }
}
