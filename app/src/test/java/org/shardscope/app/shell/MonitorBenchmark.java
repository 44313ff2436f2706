package org.shardscope.app.shell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.BufferedReader;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.application.Platform;
import javafx.scene.Node;
import javafx.scene.control.Button;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.incidents.history.IncidentHistoryBenchmark;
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
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.tablet.StatementKind;

/**
 * Runs the whole window on simulated tablets with a week of history, and goes through the Monitor's views and through
 * Incidents. The tablets are in a process of their own, so the heap is the app's. See docs/reference/testing.md.
 */
final class MonitorBenchmark {
    /** Looks at each view briefly, which is too short to judge the polls. */
    private static final boolean QUICK = Boolean.getBoolean("benchmark.quick");

    private static final int TABLETS = Integer.getInteger("benchmark.tablets", 1000);
    private static final int INCIDENT_TABLETS = 200;
    private static final Duration PERIOD = Duration.ofSeconds(10);
    private static final Duration EACH_VIEW = Duration.ofSeconds(QUICK ? 1 : 10);
    private static final long QUARTER_HOUR = Duration.ofMinutes(15).toMillis();

    private final AtomicLong longestFrameNanos = new AtomicLong();
    private final AtomicLong highestHeap = new AtomicLong();
    private final ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    private AppWindow window;

    @Test
    void monitor(@TempDir Path folder) throws Exception {
        fillWeek(folder);
        Process simulator = simulate(TABLETS);
        long began = System.currentTimeMillis();
        try (BufferedReader report = simulator.inputReader()) {
            long liveHeap = watch(
                    FakeVitess.connect(Integer.parseInt(report.readLine()), folder), folder, this::tourTheMonitor);
            if (QUICK) {
                judge(liveHeap);
                return;
            }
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
                    History file   %d MB
                    """,
                    periods[1],
                    periods[0],
                    periods[2],
                    lost,
                    Files.size(folder.resolve(History.FILE)) / 1_000_000);

            assertThat(List.of(periods[0], periods[2]))
                    .allSatisfy(
                            period -> assertThat(period).isCloseTo(PERIOD.toMillis(), within(PERIOD.toMillis() / 10)));
            assertThat(lost).as("lost polls").isZero();
            judge(liveHeap);
        } finally {
            simulator.destroy();
        }
    }

    /** The servers' readings are in the history. The simulated tablets answer the Monitor, but have no sessions. */
    @Test
    void incidents(@TempDir Path folder) throws Exception {
        long tenMinutes = Duration.ofMinutes(10).toMillis();
        IncidentHistoryBenchmark.fill(folder, System.currentTimeMillis() / tenMinutes * tenMinutes);
        Process simulator = simulate(INCIDENT_TABLETS);
        try (BufferedReader report = simulator.inputReader()) {
            AtomicLong slowest = new AtomicLong();
            long liveHeap = watch(FakeVitess.connect(Integer.parseInt(report.readLine()), folder), folder, () -> {
                window.press("#nav-incidents");
                tourIncidents("first use");
                longestFrameNanos.set(0);
                for (int tour = 0; tour < (QUICK ? 1 : 3); tour++) {
                    slowest.accumulateAndGet(tourIncidents(""), Math::max);
                }
            });
            System.out.printf("Slowest span   %d ms%n", slowest.get());
            judge(liveHeap);
            assertThat(slowest.get()).as("slowest span").isLessThan(1000);
        } finally {
            simulator.destroy();
        }
    }

    private static Process simulate(int tablets) throws IOException {
        return new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx512m",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Simulation.class.getName(),
                        String.valueOf(tablets))
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
    }

    private void judge(long liveHeap) {
        System.out.printf(
                "Longest frame  %d ms%nHeap           %d MB in use at most, %d MB after a collection, of %d MB%n",
                longestFrameNanos.get() / 1_000_000,
                highestHeap.get() >> 20,
                liveHeap >> 20,
                Runtime.getRuntime().maxMemory() >> 20);
        assertThat(Runtime.getRuntime().maxMemory()).as("heap limit").isLessThanOrEqualTo(512L << 20);
        assertThat(longestFrameNanos.get() / 1_000_000).as("longest frame").isLessThanOrEqualTo(100);
    }

    /** Returns the heap that is in use at the end. */
    private long watch(ClusterConnection connection, Path folder, Runnable tours) throws Exception {
        try (var _ = connection.client();
                AppWindow opened = new AppWindow(folder, () -> connection)) {
            window = opened;
            window.labels.await("#serving-tablets", ".* of [\\d,]+");
            tours.run();
            System.gc();
            return heap();
        }
    }

    /** The first tour loads the classes of each view, and its frames are printed but not judged. */
    private void tourTheMonitor() {
        tour("first use", EACH_VIEW.dividedBy(5));
        longestFrameNanos.set(0);
        tour("", EACH_VIEW);
        tour("", EACH_VIEW.multipliedBy(2));
    }

    private void tour(String remark, Duration each) {
        for (String span : List.of("5 min", "7 d")) {
            for (View view : View.values()) {
                step(view.title() + ", " + span, remark, each, () -> {
                    AppWindow.chooseSpan(span);
                    window.chooseSegment(view.title());
                });
            }
        }
    }

    /** Returns how many milliseconds the slowest step took to show. */
    private long tourIncidents(String remark) {
        Map<String, Runnable> steps = new LinkedHashMap<>();
        List.of("15 min", "1 h", "6 h", "1 d", "7 d")
                .forEach(span -> steps.put(span, () -> AppWindow.chooseSpan(span)));
        steps.put("4 d of it", () -> AppWindow.drag(0.3, 0.85));
        steps.put("20 h of it", () -> AppWindow.drag(0.2, 0.31));
        List.of("Wait", "Shard", "InnoDB", "Statement", "Sessions", "Statements")
                .forEach(title -> steps.put(title, () -> window.chooseSegment(title)));
        steps.put(
                "7 d again",
                () -> AppWindow.find("#picked", Button.class).orElseThrow().fire());
        long slowest = 0;
        for (Map.Entry<String, Runnable> step : steps.entrySet()) {
            slowest = Math.max(slowest, step(step.getKey(), remark, EACH_VIEW.dividedBy(2), step.getValue()));
        }
        window.labels.await("#statement-count", "300 of 10,000");
        return slowest;
    }

    /** Makes a choice, watches until it has been read and then for a while, and returns how many milliseconds the reading took. */
    private long step(String name, String remark, Duration after, Runnable choice) {
        Node reading = onFx(() -> window.stage.getScene().lookup("#reading"));
        long began = System.nanoTime();
        Frames opening = watchFrames(choice, () -> !reading.isVisible());
        long millis = (System.nanoTime() - began) / 1_000_000;
        System.out.printf(
                "%-16s read in %4d ms; %s  %s%n",
                name, millis, opening.worst(watchFrames(() -> {}, Deadline.after(after)::hasPassed)), remark);
        return millis;
    }

    /** How long the JavaFX thread kept a task waiting at worst, with its wait for the renderer, and the most that the two worked meanwhile. */
    private record Frames(long waitNanos, long cpuNanos) {
        Frames worst(Frames other) {
            return new Frames(Math.max(waitNanos, other.waitNanos), Math.max(cpuNanos, other.cpuNanos));
        }

        @Override
        public String toString() {
            return "frame %4d ms, %3d ms of processor".formatted(waitNanos / 1_000_000, cpuNanos / 1_000_000);
        }
    }

    /** Both run on the JavaFX thread. */
    private Frames watchFrames(Runnable first, BooleanSupplier over) {
        long[] drawing = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("JavaFX Application")
                        || thread.getName().startsWith("QuantumRenderer"))
                .mapToLong(Thread::threadId)
                .toArray();
        LongSupplier worked =
                () -> Arrays.stream(drawing).map(threads::getThreadCpuTime).sum();
        Frames worst = new Frames(0, 0);
        Supplier<Boolean> probe = () -> {
            first.run();
            return false;
        };
        long cpu = worked.getAsLong();
        for (boolean done = false; !done && Waiting.pause(Duration.ofMillis(4)); probe = over::getAsBoolean) {
            long asked = System.nanoTime();
            done = onFx(probe);
            long before = cpu;
            cpu = worked.getAsLong();
            worst = worst.worst(new Frames(System.nanoTime() - asked, cpu - before));
            highestHeap.accumulateAndGet(heap(), Math::max);
        }
        longestFrameNanos.accumulateAndGet(worst.waitNanos(), Math::max);
        return worst;
    }

    private static <T> T onFx(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Platform::runLater).join();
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
