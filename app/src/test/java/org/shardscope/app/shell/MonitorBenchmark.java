package org.shardscope.app.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.BufferedReader;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Parent;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.stage.Stage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.AppData;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.ConnectionList;
import org.shardscope.app.connections.profile.ProfileStore;
import org.shardscope.app.connections.secret.Keychain;
import org.shardscope.app.monitor.board.View;
import org.shardscope.app.monitor.fake.FakeVitess;
import org.shardscope.app.monitor.fake.FakeVitess.Place;
import org.shardscope.app.monitor.fake.Simulation;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.history.Selection;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.tablet.StatementKind;
import org.testfx.api.FxToolkit;

/**
 * Runs the whole window on 1,000 simulated tablets with a week of history, and goes through the Monitor's views. The
 * tablets are in a process of their own, so the heap is the app's. See docs/monitor.md.
 */
final class MonitorBenchmark {
    private static final int TABLETS = 1000;
    private static final Duration PERIOD = Duration.ofSeconds(10);
    private static final Duration EACH_VIEW = Duration.ofSeconds(10);
    private static final long QUARTER_HOUR = Duration.ofMinutes(15).toMillis();

    private final AtomicLong longestFrameNanos = new AtomicLong();
    private final AtomicLong highestHeap = new AtomicLong();
    private Stage stage;

    @Test
    void measure(@TempDir Path folder) throws Exception {
        fillWeek(folder);
        Process simulator = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Simulation.class.getName(),
                        String.valueOf(TABLETS))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        long began = System.currentTimeMillis();
        try (BufferedReader report = simulator.inputReader()) {
            long liveHeap = watch(FakeVitess.connect(Integer.parseInt(report.readLine()), folder), folder);
            simulator.getOutputStream().close();
            long[] periods = Arrays.stream(report.readLine().split(" "))
                    .mapToLong(Long::parseLong)
                    .toArray();
            long lost = lostPolls(folder, new Interval(began, System.currentTimeMillis()));
            System.out.printf(
                    Locale.US,
                    """
                    Poll period    %,d ms at the tablets (shortest %,d, longest %,d)
                    Lost polls     %d of tablets that answer
                    Longest frame  %d ms
                    Heap           %d MB in use at most, %d MB after a collection, of %d MB
                    History file   %d MB
                    """,
                    periods[1],
                    periods[0],
                    periods[2],
                    lost,
                    longestFrameNanos.get() / 1_000_000,
                    highestHeap.get() >> 20,
                    liveHeap >> 20,
                    Runtime.getRuntime().maxMemory() >> 20,
                    Files.size(folder.resolve(History.FILE)) / 1_000_000);
            assertThat(Runtime.getRuntime().maxMemory()).as("heap limit").isLessThanOrEqualTo(512L << 20);
            assertThat(List.of(periods[0], periods[2]))
                    .allSatisfy(
                            period -> assertThat(period).isCloseTo(PERIOD.toMillis(), within(PERIOD.toMillis() / 10)));
            assertThat(lost).as("lost polls").isZero();
            assertThat(longestFrameNanos.get() / 1_000_000).as("longest frame").isLessThanOrEqualTo(100);
        } finally {
            simulator.destroy();
        }
    }

    /** Returns the heap that is in use at the end. */
    private long watch(ClusterConnection connection, Path folder) throws Exception {
        FxToolkit.registerPrimaryStage();
        try (var _ = connection.client();
                ExecutorService background = Executors.newCachedThreadPool()) {
            onFx(() -> open(connection, AppData.in(folder), new Tasks(background, Platform::runLater)));
            try {
                new Labels(stage).await("#serving-tablets", ".* of 1,000");
                tour("first use", EACH_VIEW.dividedBy(5));
                longestFrameNanos.set(0);
                tour("", EACH_VIEW);
                tour("", EACH_VIEW.multipliedBy(2));
                System.gc();
                return heap();
            } finally {
                onFx(stage::hide);
            }
        }
    }

    private void open(ClusterConnection connection, AppData data, Tasks tasks) {
        ClusterSource source = new ClusterSource() {
            @Override
            public ClusterConnection open(Consumer<String> progress) {
                return connection;
            }

            @Override
            public void close() {}
        };
        WindowServices usual = WindowServices.in(data, Keychain.NONE, tasks);
        ConnectionList workspace = new ConnectionList(new ProfileStore(data.root()), _ -> source, tasks);
        WindowServices session =
                new WindowServices(workspace, usual.connector(), usual.prompts(), usual.preferences(), tasks);
        session.restore();
        stage = new Stage();
        Shell.show(stage, session);
    }

    /** The first tour loads the classes of each view, and its frames are printed but not judged. */
    private void tour(String remark, Duration each) throws Exception {
        for (String span : List.of("5 min", "7 d")) {
            for (View view : View.values()) {
                long longest = longestWait(each, () -> {
                    Parent root = stage.getScene().getRoot();
                    ((MenuButton) root.lookup("#span"))
                            .getItems().stream()
                                    .filter(item -> item.getText().equals(span))
                                    .forEach(MenuItem::fire);
                    root.lookupAll(".segments > .button").stream()
                            .map(Button.class::cast)
                            .filter(button -> button.getText().equals(view.title()))
                            .forEach(Button::fire);
                });
                longestFrameNanos.accumulateAndGet(longest, Math::max);
                System.out.printf("%-9s %-6s %4d ms  %s%n", view.title(), span, longest / 1_000_000, remark);
            }
        }
    }

    /** How long the JavaFX thread kept a task waiting at worst. That includes layout, and its wait for the renderer. */
    private long longestWait(Duration time, Runnable first) throws Exception {
        long longest = onFx(first);
        for (long end = System.nanoTime() + time.toNanos(); System.nanoTime() < end; Thread.sleep(4)) {
            longest = Math.max(longest, onFx(() -> {}));
            highestHeap.accumulateAndGet(heap(), Math::max);
        }
        return longest;
    }

    private static long onFx(Runnable work) throws Exception {
        long asked = System.nanoTime();
        CompletableFuture.runAsync(work, Platform::runLater).get();
        return System.nanoTime() - asked;
    }

    private static long heap() {
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }

    private static Subject subject(Place place) {
        return new Subject(place.keyspace(), place.shard(), "%s-%010d".formatted(FakeVitess.CELL, place.uid()));
    }

    /** A rate needs the poll before it too. */
    private static long lostPolls(Path folder, Interval run) throws InterruptedException {
        List<Subject> answering = Simulation.places(TABLETS).stream()
                .filter(place -> !Simulation.hangs(place.uid()))
                .map(MonitorBenchmark::subject)
                .toList();
        try (History history = new History(folder)) {
            List<Frame> frames = history.read(
                    run, new Selection(Set.copyOf(answering)::contains, (_, measure) -> measure.equals(Measure.QPS)));
            assertThat(frames).hasSizeGreaterThan(20);
            long weekAgo = run.end() - History.KEPT.toMillis();
            assertThat(history.read(new Interval(weekAgo, weekAgo + 2 * QUARTER_HOUR), Selection.ALL))
                    .as("the oldest history")
                    .isNotEmpty();
            return frames.stream()
                    .skip(Simulation.WARM_UP.dividedBy(PERIOD) + 1)
                    .mapToLong(frame -> answering.stream()
                            .filter(tablet -> !frame.figure(tablet, Measure.QPS).unbroken())
                            .count())
                    .sum();
        }
    }

    /** Every figure has a range, which is the largest form that it can take in the file. */
    private static void fillWeek(Path folder) throws InterruptedException {
        List<Measure> measures = Stream.of(
                        Stream.of(Measure.QPS, Measure.LATENCY, Measure.SLOW, Measure.ERRORS),
                        Arrays.stream(StatementKind.values()).map(Measure::qpsOf),
                        Simulation.THRESHOLDS.keySet().stream().map(Measure::metric))
                .flatMap(Function.identity())
                .toList();
        Random random = new Random(1);
        List<Map<Subject, Readings>> kinds = Stream.generate(() -> Simulation.places(TABLETS).stream()
                        .map(MonitorBenchmark::subject)
                        .flatMap(tablet -> Arrays.stream(Subject.Depth.values()).map(tablet::upTo))
                        .distinct()
                        .collect(Collectors.toMap(
                                Function.identity(),
                                _ -> new Readings(measures.stream()
                                        .collect(Collectors.toMap(
                                                Function.identity(),
                                                _ -> new Figure(
                                                        1, 2 + random.nextDouble(), 3 + random.nextDouble(), 0)))))))
                .limit(7)
                .toList();
        long end = System.currentTimeMillis() / QUARTER_HOUR * QUARTER_HOUR - QUARTER_HOUR;
        try (History history = new History(folder)) {
            for (long time = end - History.KEPT.toMillis(); time < end; time += QUARTER_HOUR) {
                history.add(
                        new Frame(new Interval(time, time + QUARTER_HOUR), kinds.get(random.nextInt(kinds.size()))),
                        List.of());
                // Waits for the file, which a real week would give time to keep up.
                history.setting("");
            }
        }
    }
}
