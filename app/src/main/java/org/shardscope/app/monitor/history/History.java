package org.shardscope.app.monitor.history;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.monitor.series.Downsampler;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.ui.Words;

/**
 * A connection's frames and events. The last minutes are in memory and all is in a file; if the file cannot be used,
 * the memory still serves. Thread-safe.
 */
public final class History implements AutoCloseable {
    public static final Duration KEPT = Duration.ofDays(7);
    public static final String FILE = "history.db";

    static final int MOST_EVENTS = 10_000;

    private static final System.Logger LOG = System.getLogger(History.class.getName());
    private static final long SIZE_LIMIT = 500_000_000;
    private static final long IN_MEMORY_MILLIS = Duration.ofSeconds(320).toMillis();
    private static final long SHORTEST_BATCH_MILLIS = 10_000;
    private static final int FEWEST_FRAMES_IN_BATCH = 6;
    private static final int CLOSING_SECONDS = 120;

    /** What a read returns at most, roughly: a frame for each pixel, and fewer if each has many subjects. */
    private static final int MOST_FRAMES = 1300;

    private static final int MOST_READINGS = 80_000;

    private interface FileWork<T> {
        T on(HistoryFile file) throws SQLException, IOException;
    }

    private final ExecutorService fileThread = Executors.newSingleThreadExecutor(
            Thread.ofPlatform().name("history").daemon().factory());
    private final Deque<Frame> recent = new ArrayDeque<>();
    private final Deque<Event> events = new ArrayDeque<>();
    private final Thread onExit = new Thread(this::close);
    private final Path path;
    private volatile Optional<String> problem = Optional.empty();
    private @Nullable HistoryFile file;
    private long fileNeededBefore = Long.MIN_VALUE;
    private long batchBegan;
    private int framesInBatch;

    /** Returns at once, and opens the file in the background. */
    public History(Path folder) {
        this(folder, SIZE_LIMIT);
    }

    History(Path folder, long sizeLimit) {
        path = folder.resolve(FILE);
        fileThread.execute(() -> open(sizeLimit));
        // The last batch is written however the app ends, short of being killed.
        Runtime.getRuntime().addShutdownHook(onExit);
    }

    private void open(long sizeLimit) {
        try {
            file = new HistoryFile(path, sizeLimit);
            List<Event> stored = file.events();
            synchronized (this) {
                stored.reversed().forEach(events::addFirst);
            }
        } catch (SQLException | IOException | RuntimeException e) {
            failed("History is not kept, since %s cannot be used. ", e);
        }
    }

    /** Why history is not being kept, as a sentence. */
    public Optional<String> problem() {
        return problem;
    }

    /** Does not wait for the disk. */
    public synchronized void add(Frame frame, List<Event> happened) {
        Interval time = frame.time();
        // After the clock has been set back, the newer frames take the place of those with the same times.
        recent.removeIf(old -> old.time().end() > time.start() || old.time().end() < time.end() - IN_MEMORY_MILLIS);
        recent.addLast(frame);
        remember(happened);
        boolean due =
                ++framesInBatch >= FEWEST_FRAMES_IN_BATCH && Math.abs(time.end() - batchBegan) >= SHORTEST_BATCH_MILLIS;
        if (due) {
            framesInBatch = 0;
            batchBegan = time.end();
        }
        var _ = onFile(open -> {
            open.add(frame, happened);
            if (due) {
                open.flush();
                problem = Optional.empty();
            }
            return true;
        });
    }

    /** For what happens between two frames. Does not wait for the disk. */
    public synchronized void addEvents(List<Event> happened) {
        if (!happened.isEmpty()) {
            remember(happened);
            var _ = onFile(open -> {
                open.addEvents(happened);
                return true;
            });
        }
    }

    private void remember(List<Event> happened) {
        events.addAll(happened);
        while (events.size() > MOST_EVENTS) {
            events.removeFirst();
        }
    }

    /** The time that the file has frames of. Blocks, and once it returns the stored events have been read too. */
    public Optional<Interval> extent() throws InterruptedException {
        return await(onFile(HistoryFile::extent)).flatMap(Function.identity());
    }

    /** Whether this is the one that writes the file, and not another process that records into its folder. Blocks. */
    public boolean claimWriting() throws InterruptedException {
        return await(onFile(HistoryFile::claimWriting)).orElse(false);
    }

    /** The stretches after a moment and before the newest frame that have no frame, in order. Blocks. */
    public List<Interval> unrecordedSince(long start) throws InterruptedException {
        List<Interval> covered;
        synchronized (this) {
            covered = recent.stream().map(Frame::time).collect(Collectors.toCollection(ArrayList::new));
        }
        if (covered.isEmpty()) {
            return List.of();
        }
        Interval range = new Interval(start, covered.getLast().end());
        Optional<List<Interval>> stored = await(onFile(open -> open.covered(range)));
        if (stored.isEmpty()) {
            return List.of();
        }
        covered.addAll(stored.get());
        covered.sort(Comparator.comparingLong(Interval::start));
        return range.without(covered);
    }

    /** Keeps frames of time that {@link #unrecordedSince} gave, in order. Blocks. */
    public void fill(List<Frame> frames) throws InterruptedException {
        var _ = await(onFile(open -> {
            open.flush(); // A read takes from memory only what is newer than the file.
            open.fill(frames, System.currentTimeMillis());
            return true;
        }));
        synchronized (this) {
            long filledUpTo =
                    frames.isEmpty() ? Long.MIN_VALUE : frames.getLast().time().end();
            fileNeededBefore = Math.max(fileNeededBefore, filledUpTo);
        }
    }

    public synchronized List<Event> events(Interval range) {
        return events.stream()
                .filter(event -> range.contains(event.time()))
                .sorted(Comparator.comparingLong(Event::time))
                .toList();
    }

    /** The frames that overlap the range, in order, and merged if they are many. Blocks. */
    public List<Frame> read(Interval range, Selection selection) throws InterruptedException {
        List<Frame> inMemory;
        boolean allInMemory;
        synchronized (this) {
            inMemory = recent.stream()
                    .filter(frame -> frame.time().overlaps(range))
                    .toList();
            allInMemory = !recent.isEmpty()
                    && recent.getFirst().time().start() <= range.start()
                    && fileNeededBefore <= range.start();
        }
        List<Frame> tail = inMemory.stream().map(selection::of).toList();
        return allInMemory
                ? tail
                : await(onFile(open -> read(open.frames(), range, selection, tail)))
                        .orElse(tail);
    }

    private static List<Frame> read(FrameStore store, Interval range, Selection selection, List<Frame> tail)
            throws SQLException, IOException {
        FrameStore.Plan plan = store.plan(range, selection);
        int most = Math.clamp(MOST_READINGS / Math.max(1, plan.subjects().size()), 100, MOST_FRAMES);
        long step = plan.frames().size() > most ? range.length() / most : 0;
        Downsampler frames = new Downsampler(step);
        store.read(plan, selection, frames::add);
        long stored = plan.frames().isEmpty()
                ? Long.MIN_VALUE
                : plan.frames().getLast().end();
        Downsampler unwritten = new Downsampler(
                plan.frames().isEmpty() ? 0 : Math.max(step, plan.tier().stepMillis()));
        tail.stream().filter(frame -> frame.time().start() >= stored).forEach(unwritten::add);
        return Stream.concat(frames.drain().stream(), unwritten.drain().stream())
                .toList();
    }

    /** One of the Monitor's settings for this connection. Blocks. */
    public Optional<String> setting(String name) throws InterruptedException {
        return await(onFile(open -> open.setting(name))).flatMap(Function.identity());
    }

    public void set(String name, String value) {
        var _ = onFile(open -> {
            open.set(name, value);
            return true;
        });
    }

    private <T> Future<Optional<T>> onFile(FileWork<T> work) {
        try {
            return fileThread.submit(() -> {
                try {
                    return file == null ? Optional.empty() : Optional.of(work.on(file));
                } catch (SQLException | IOException | RuntimeException e) {
                    failed("History may have gaps, since %s failed. ", e);
                    return Optional.empty();
                }
            });
        } catch (RejectedExecutionException _) {
            return CompletableFuture.completedFuture(Optional.empty()); // The history has been closed.
        }
    }

    private static <T> T await(Future<T> result) throws InterruptedException {
        try {
            return result.get();
        } catch (ExecutionException e) {
            throw new IllegalStateException("The history could not be read", e);
        }
    }

    private void failed(String consequence, Exception cause) {
        if (problem.isEmpty()) {
            LOG.log(Level.WARNING, "The history's file failed", cause);
        }
        problem = Optional.of(consequence.formatted(path) + Words.reason(cause));
    }

    /** Writes what is left, and blocks until it has. */
    @Override
    public void close() {
        var _ = onFile(open -> {
            file = null;
            open.close();
            return true;
        });
        fileThread.shutdown();
        try {
            if (fileThread.awaitTermination(CLOSING_SECONDS, TimeUnit.SECONDS)) {
                Runtime.getRuntime().removeShutdownHook(onExit);
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (IllegalStateException e) {
            LOG.log(Level.DEBUG, "The app is ending already", e);
        }
    }
}
