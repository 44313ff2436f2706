package org.shardscope.app.incidents.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.shardscope.app.incidents.history.SimulatedActivity.START;
import static org.shardscope.app.incidents.history.SimulatedActivity.executed;
import static org.shardscope.app.incidents.history.SimulatedActivity.server;
import static org.shardscope.app.incidents.history.SimulatedActivity.session;
import static org.shardscope.app.incidents.history.SimulatedActivity.tick;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import javafx.scene.control.Button;
import javafx.scene.control.TableView;
import javafx.scene.control.TextArea;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.incidents.history.IncidentHistory;
import org.shardscope.app.incidents.history.IncidentWriter;
import org.shardscope.app.incidents.history.LoadDimension;
import org.shardscope.app.incidents.sampling.ServerTotals;
import org.shardscope.app.incidents.session.SeenDeadlock;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.chart.TimeAxis;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.client.admin.activity.WaitKind;
import org.testfx.util.WaitForAsyncUtils;

/** The screen on a made-up minute. In its second half statement 1 is five times as slow, and statement 2 is new. */
@ExtendWith(SampleCluster.class)
class IncidentsScreenTest {
    private static final Subject BUSY = server(0);
    private static final Subject QUIET = server(2);
    private static final long END = START + 60_000;

    @TempDir
    Path folder;

    /** The quiet server is not read in second 41, and nothing is in seconds 45 and 46. */
    @BeforeEach
    void record() throws Exception {
        try (IncidentWriter writer = new IncidentWriter(folder)) {
            for (int second = 1; second <= 60; second++) {
                long time = START + second * 1000L;
                boolean late = second > 30;
                if (second % 10 == 0) {
                    List<ServerTotals.Executed> ran = new ArrayList<>(List.of(
                            executed(1, BUSY, 100, late ? 5_000_000 : 1_000_000), executed(3, BUSY, 900, 900_000)));
                    if (late) {
                        ran.add(executed(2, BUSY, 1, 2000));
                    }
                    var deadlock = new SeenDeadlock(
                            time,
                            BUSY,
                            List.of(
                                    new SeenDeadlock.Side(7, "update a set n = ?", "a row of b", true),
                                    new SeenDeadlock.Side(8, "update b set n = ?", "a row of a", false)));
                    writer.add(new ServerTotals(
                            BUSY,
                            new Interval(time - 10_000, time),
                            Optional.of(ran),
                            Map.of(),
                            Optional.of(deadlock).filter(_ -> time == END)));
                }
                if (second != 45 && second != 46) {
                    List<SeenSession> sessions =
                            List.of(session(BUSY, 1, WaitKind.RUNNING, second % 10 == 0 ? 2 : 1, 0));
                    writer.add(
                            tick(
                                    time,
                                    1000,
                                    sessions,
                                    second == 41 ? Set.of(BUSY) : Set.of(BUSY, QUIET),
                                    second == 41 ? List.of(QUIET) : List.of()),
                            List.of(),
                            false);
                }
            }
        }
    }

    @Test
    void comparesSortsAndLeadsFromTheChartToAStatementAndAShard(ClusterConnection anyConnection) throws Exception {
        TimeAxis axis = new TimeAxis(Duration.ofSeconds(30));
        axis.advance(END);
        try (History monitor = new History(folder);
                IncidentHistory incidents = new IncidentHistory(folder);
                ScreenWindow window = new ScreenWindow(
                        anyConnection,
                        context -> new IncidentsScreen(
                                new IncidentSource(monitor, incidents, axis, true, Optional.empty()),
                                context.tasks(),
                                context.dialogs()))) {
            window.labels().await("#statements .badge", "5.0× slower");
            window.labels().await("#statements .badge", "New");
            window.labels().await("#statements .table-cell", "alike");
            window.labels().await("#statements-facts", ".*In the span before: 300 runs, with a mean of 10 ms.*");

            awaitSelected(window, "table1 ");

            TableView<Object> table = window.robot().lookup("#statements").queryTableView();
            window.robot()
                    .interact(() -> table.getColumns().stream()
                            .filter(column -> column.getText().equals("Runs"))
                            .forEach(table.getSortOrder()::add));
            awaitSelected(window, "table3 ");

            window.robot()
                    .interact(() -> window.robot().lookup(".load-key").<Button>queryAll().stream()
                            .filter(key -> key.getText().contains("table2 "))
                            .forEach(Button::fire));
            awaitSelected(window, "table2 ");

            window.press("#tab-deadlocks");
            window.labels()
                    .await(
                            "#deadlocks-facts",
                            "Connection 7 waited for a row of b, and was rolled back. Connection 8 waited for a row of a.");

            window.robot().interact(() -> axis.open(START + 41_000));
            window.labels().await("#sessions-moment", "At .*1 server unknown");

            window.press("Shard");
            window.labels().await(".load-key", "shop/s0");
            window.press("#load-legend > .load-key");
            assertThat(axis.focusProperty().get()).isEqualTo(BUSY.parent());
        }
    }

    private static void awaitSelected(ScreenWindow window, String text) {
        TextArea selected = window.robot().lookup("#statements-text").query();
        await().atMost(Duration.ofSeconds(60))
                .until(() -> WaitForAsyncUtils.asyncFx(() -> selected.getText())
                        .get()
                        .contains(text));
    }

    @Test
    void timeThatWasNotReadIsNotDrawnAsNoLoad() throws Exception {
        Interval span = new Interval(START + 30_000, END);
        try (IncidentHistory incidents = new IncidentHistory(folder)) {
            LoadBoard load = LoadBoard.ofLoad(
                    incidents.load(span, Subject.CLUSTER, LoadDimension.STATEMENT, LoadBoard.MOST_SERIES),
                    new Timeline(span, Subject.CLUSTER, List.of(), List.of()),
                    List.of());
            Timeline timeline = load.board().timeline();
            Measure total = load.board().charts().getFirst().measure();
            assertThat(timeline.unwatched()).containsExactly(new Interval(START + 44_000, START + 46_000));
            assertThat(timeline.spans(
                            frame -> !frame.figure(Subject.CLUSTER, total).unbroken()))
                    .containsExactly(new Interval(START + 40_000, START + 41_000));
            assertThat(load.mean(0, timeline.unwatched().getFirst())).isNaN();
        }
    }
}
