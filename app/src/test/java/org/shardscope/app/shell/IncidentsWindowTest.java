package org.shardscope.app.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.shardscope.app.shell.AppWindow.doOnFx;
import static org.shardscope.app.shell.AppWindow.find;
import static org.shardscope.app.shell.AppWindow.onFx;

import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.TextArea;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import javafx.stage.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScriptedDialogs;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.client.JdbcSession;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Waiting;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;

/** An idle transaction holds a row, an ALTER waits behind it and a query uses no index: seen and ended in the whole window. */
@ExtendWith(SampleCluster.class)
class IncidentsWindowTest {
    private static final String TABLE = "shardscope_window_incident";
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path folder;

    private interface Sessions {
        SqlSession open() throws SqlFailure;
    }

    private AppWindow open(ClusterConnection connection) throws Exception {
        Preferences preferences = new Preferences(folder.resolve(Preferences.FILE));
        preferences.setSize(1280, 720, false);
        preferences.save();
        AppWindow window = new AppWindow(folder, () -> connection);
        window.press("#nav-incidents");
        window.press("#tab-sessions");
        window.labels.await("#sessions-moment", "Now");
        window.press("#tab-statements");
        return window;
    }

    @Test
    void onTheLocalClusterTheDrillIsNamedEndedAndExplained(ClusterConnection cluster) throws Exception {
        ClusterConnection connection = Connections.to(cluster.client().address(), folder.resolve("data"));
        try (var _ = connection.client()) {
            try (AppWindow window = open(connection)) {
                doOnFx(() -> AppWindow.chooseSpan("1 min"));
                window.press("#incident-drill");
                window.labels.await(".activity-message", "A transaction holds a row.*");
                nameTheBlocker(window, System.nanoTime());
                showWhoWaits(window, 4);
                window.labels.await("#sessions .table-cell", "billing");
                findTheScan(window);
                await().atMost(PATIENCE).until(() -> {
                    doOnFx(() -> find("#statements", Node.class).orElseThrow().fireEvent(key(KeyCode.SHIFT, false)));
                    return window.labels
                            .texts("#statements-facts")
                            .getFirst()
                            .matches(".*% on shop/.*Shard queries for each run at the gateway: 2.0.*");
                });
                window.press("#open-plan");
                window.labels.await(".label", ".*Scatter.*");
                window.press("#latest-alert");
                window.labels.await("#sessions-moment", "At .*");
                kill(window);
                window.labels.await(".activity-message", "The sessions that waited have ended.");
                findTheScan(window);
                window.labels.await("#statements-facts", ".*Totals count the runs.*");
            }
            explainedAfterRestart(connection, 4);
        }
    }

    @Test
    void onAPlainServerNothingSpeaksOfShards() throws Exception {
        ServerBinary binary = Optional.ofNullable(System.getenv("SHARDSCOPE_MYSQLD"))
                .map(Path::of)
                .map(ServerBinary::at)
                .orElseGet(ServerBinary::find);
        try (MysqlServer server =
                MysqlServer.standalone(binary, folder.resolve("server"), List.of("--performance-schema=ON"))) {
            Endpoint root = new Endpoint(
                    "127.0.0.1",
                    server.port(),
                    server.root().user(),
                    server.root().password());
            try (SqlSession session = JdbcSession.open(root, "")) {
                session.execute("CREATE DATABASE shop", 0);
            }
            ClusterConnection connection = Connections.to(ClusterAddress.plainServer(root), folder.resolve("data"));
            try (var _ = connection.client()) {
                try (AppWindow window = open(connection)) {
                    List<String> posted = new CopyOnWriteArrayList<>();
                    HttpServer hook = HttpServer.create(
                            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0, "/", exchange -> {
                                posted.add(
                                        new String(exchange.getRequestBody().readAllBytes(), StandardCharsets.UTF_8));
                                exchange.sendResponseHeaders(204, -1);
                                exchange.close();
                            });
                    hook.start();
                    try {
                        setTheWebhook(window, hook);
                        stageAndEnd(window, () -> JdbcSession.open(root, "shop"), () -> JdbcSession.open(root, "shop"));
                        await().atMost(PATIENCE)
                                .until(() -> posted.stream().anyMatch(body -> body.contains("Blocker")));
                        window.press("#tab-alerts");
                        window.press("#webhook-remove");
                    } finally {
                        hook.stop(0);
                    }
                    if (binary.kind() == ServerKind.MARIADB) {
                        window.labels.await("#incident-limits", ".*UPDATE performance_schema.setup_.*");
                    }
                    assertThat(window.shownTexts()).noneMatch(text -> text.matches("Shards?|Tablet"));
                    doOnFx(() -> window.chooseSegment("InnoDB"));
                    window.labels.await("#charts .text-muted", "\\d+(\\.\\d)?");

                    window.press("#nav-monitor");
                    window.labels.await("#threads-running", "\\d+");
                    assertThat(window.shownTexts()).noneMatch(text -> text.matches("Shard|Tablet|.*[Tt]hrottle[rd]"));
                }
                explainedAfterRestart(connection, 2);
            }
        }
    }

    /** The table is on every shard and in no VSchema, so the scan goes to their whole key range. */
    @Test
    void onRealVitess() throws Exception {
        String keyspace = Connections.scratchKeyspace();
        ClusterConnection connection = Connections.realVitess(folder.resolve("data"));
        String shard = connection
                .topology()
                .current()
                .keyspace(keyspace)
                .orElseThrow()
                .servingShards()
                .getLast()
                .name();
        Function<String, Sessions> on = target -> () -> {
            SqlSession session = JdbcSession.open(connection.client().gateway(), "");
            session.execute("USE " + SqlSession.quoteName(target), 0);
            return session;
        };
        try (var _ = connection.client()) {
            try (AppWindow window = open(connection)) {
                stageAndEnd(window, on.apply(keyspace + ":" + shard), on.apply(keyspace + "[-]"));
            }
            explainedAfterRestart(connection, 2);
        }
    }

    private void stageAndEnd(AppWindow window, Sessions oneShard, Sessions allShards) throws Exception {

        try (SqlSession all = allShards.open();
                SqlSession one = oneShard.open()) {
            all.execute("CREATE TABLE " + TABLE + " (id INT PRIMARY KEY, note TEXT)", 0);
            all.execute("CREATE TABLE " + TABLE + "_log (id INT PRIMARY KEY, body TEXT)", 0);
            ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor();
            try (SqlSession blocker = oneShard.open();
                    SqlSession writer = oneShard.open();
                    SqlSession migration = oneShard.open();
                    SqlSession reports = allShards.open()) {
                one.execute("INSERT INTO " + TABLE + " VALUES (1, '')", 0);
                one.execute(
                        IntStream.range(0, 5000)
                                .mapToObj(id -> "(" + id + ", 'entry')")
                                .collect(Collectors.joining(", ", "INSERT INTO " + TABLE + "_log VALUES ", "")),
                        0);
                var _ = clients.submit(() -> {
                    while (Waiting.pause(Duration.ofMillis(50))) {
                        reports.query("SELECT id FROM " + TABLE + "_log WHERE SHA2(body, 512) LIKE '%abcdef%'");
                    }
                    return true;
                });
                blocker.execute("BEGIN", 0);
                blocker.execute("UPDATE " + TABLE + " SET note = 'private' WHERE id = 1", 0);
                long began = System.nanoTime();
                Future<?> write = clients.submit(() -> writer.execute("DELETE FROM " + TABLE + " WHERE id = 1", 0));
                nameTheBlocker(window, began);
                Future<?> alter =
                        clients.submit(() -> migration.execute("ALTER TABLE " + TABLE + " ADD COLUMN closed DATE", 0));
                showWhoWaits(window, 2);
                doOnFx(() -> window.services
                        .connections()
                        .currentProperty()
                        .get()
                        .connection()
                        .orElseThrow()
                        .setReadOnly(true));
                window.press("#kill-session");
                window.labels.await(".activity-message", ".*read-only.*");
                assertThat(write).isNotDone();
                window.press("#lock");
                kill(window);
                write.get();
                alter.get();
                findTheScan(window);
                window.labels.await("#statements-facts", ".*Totals count the runs.*");
            } finally {
                clients.shutdownNow();
                all.execute("DROP TABLE " + TABLE + ", " + TABLE + "_log", 0);
            }
        }
    }

    /** The time is printed and not asserted, as a loaded machine must not fail a test. */
    private static void nameTheBlocker(AppWindow window, long firstWait) {
        window.labels.await("#blocker-notice", "Now: connection \\d+ on .* blocks .*");
        System.out.printf(
                "The window named the blocker %d ms after the first wait%n",
                (System.nanoTime() - firstWait) / 1_000_000);
    }

    private static void showWhoWaits(AppWindow window, int waiters) {
        window.press("#show-blocker");
        window.labels.await("#sessions .table-cell", "Idle, blocks " + waiters);
        window.labels.await("#sessions .table-cell", "Waits: metadata lock");
        window.labels.await("#sessions-facts", "Holds .*a row of .*");
        assertThat(window.labels.texts(".label")).noneMatch(text -> text.contains("private"));
    }

    private static void kill(AppWindow window) {
        window.labels.await("#sessions-facts", "Holds .*a row of .*");
        window.press("#kill-session");
        window.press("#form-proceed");
        await().atMost(PATIENCE)
                .until(() -> onFx(() -> find("#form-proceed", Node.class).isEmpty()));
    }

    private static void findTheScan(AppWindow window) {
        window.press("#tab-statements");
        window.labels.settle();
        doOnFx(() -> find("#statement-filter", TextField.class).orElseThrow().setText("Sha2"));

        await().atMost(PATIENCE)
                .until(() -> selectedText("#statements-text")
                        .toLowerCase(Locale.ROOT)
                        .contains("sha2"));
    }

    private static String selectedText(String selector) {
        return onFx(() -> find(selector, TextArea.class).map(TextArea::getText).orElse(""));
    }

    private static void setTheWebhook(AppWindow window, HttpServer hook) {
        window.press("#tab-alerts");
        Consumer<String> enter = address -> {
            doOnFx(() -> find("#webhook-address", TextField.class).orElseThrow().setText(address));
            window.press("#webhook-save");
        };
        enter.accept("hooks");
        window.labels.await("#webhook-problem", ".*starts with https://.*");
        enter.accept("http://127.0.0.1:" + hook.getAddress().getPort() + "/secret-path");
        window.labels.await(
                "#webhook-state", "Alerts are posted to 127.0.0.1 until you quit: no keychain took the address");
        window.press("#tab-statements");
    }

    private void explainedAfterRestart(ClusterConnection connection, int waiters) throws Exception {
        assertThat(Files.readString(AuditLog.of(connection).file())).contains("Kill connection");
        try (AppWindow window = open(connection)) {
            window.press("#theme");
            doOnFx(() -> AppWindow.chooseSpan("5 min"));
            window.labels.await("#blocker-notice", "At .* blocked %d sessions for .*".formatted(waiters));

            // A span from before the recording began has nothing in it, and one over the spike has its statement on
            // top.
            doOnFx(() -> AppWindow.drag(0.1, 0.15));
            window.labels.await(".state-title", "No statement was seen in this time");
            doOnFx(() -> AppWindow.drag(0.4, 1));
            window.labels.await("#picked", ".* min from .*");
            await().atMost(PATIENCE)
                    .until(() -> selectedText("#statements-text").contains("shardscope_"));
            doOnFx(() -> find("#charts", Node.class).orElseThrow().fireEvent(key(KeyCode.ESCAPE, false)));
            assertThat(window.labels.texts("#picked")).containsExactly("");
            doOnFx(() -> find("#charts", Node.class).orElseThrow().fireEvent(key(KeyCode.LEFT, true)));
            window.labels.await("#picked", "[12] s from .*");
            window.press("#picked");
            window.press("#pause"); // The drag held the chart still, perhaps before the kill.

            window.press("#tab-alerts");
            window.labels.await("#alerts .table-cell", "Blocker: .*");
            window.labels.await("#alerts .table-cell", "Kill connection .*");
            window.press("#tab-blockers");
            window.labels.await("#blockers-facts", "Holds .*");
            window.press("#open-moment");
            window.labels.await("#sessions .table-cell", "Idle, blocks " + waiters);
            assertThat(onFx(() ->
                            find("#kill-session", Node.class).orElseThrow().isDisabled()))
                    .isTrue();
        }
        reportedFromTheFolder(connection, waiters);
    }

    private void reportedFromTheFolder(ClusterConnection connection, int waiters) throws Exception {
        try (AppWindow window = new AppWindow(folder, () -> {
            throw new ClusterException("The cluster is out of reach.");
        })) {
            ScriptedDialogs dialogs = new ScriptedDialogs();
            Runnable choose = () -> doOnFx(() ->
                    RecordingWindow.choose(window.stage.getScene(), window.services.tasks(), dialogs, _ -> dialogs));
            dialogs.choose(folder);
            choose.run();
            await().atMost(PATIENCE)
                    .untilAsserted(() -> assertThat(dialogs.errors())
                            .singleElement()
                            .asString()
                            .contains("no recording in"));

            dialogs.choose(connection.dataFolder());
            choose.run();
            window.press("#show-blocker");
            Labels recording = new Labels(onFx(() -> (Stage)
                    find("#save-report", Node.class).orElseThrow().getScene().getWindow()));
            recording.await("#sessions .table-cell", "Idle, blocks " + waiters);
            assertThat(recording.texts("#kill-session")).isEmpty();

            Path page = folder.resolve("post-mortem.html");
            dialogs.choose(page);
            window.press("#save-report");
            recording.await("#report-saved", "Saved post-mortem.html");
            assertThat(Files.readString(page))
                    .contains("<h2>Blockers</h2>", "shardscope_")
                    .doesNotContain("private");
            doOnFx(() -> ((Button)
                            recording.stage().getScene().lookup(".page-header .segments").lookupAll(".button").stream()
                                    .filter(button ->
                                            ((Button) button).getText().equals("Monitor"))
                                    .findFirst()
                                    .orElseThrow())
                    .fire());
            recording.await("#chart-caption", ".*a point every.*");
        }
    }

    private static KeyEvent key(KeyCode code, boolean shortcut) {
        return new KeyEvent(KeyEvent.KEY_PRESSED, "", "", code, false, shortcut, false, shortcut);
    }
}
