package org.shardscope.app.monitor.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.monitor.board.Timeline;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.throttler.AppRule;

class HistoryTest {
    private static final long START = Instant.parse("2026-03-02T00:00:00Z").toEpochMilli();
    private static final long MINUTE = 60_000;
    private static final long DAY = 1440 * MINUTE;
    private static final Subject SHARD = new Subject("shop", "-80", "");

    @TempDir
    private Path folder;

    private static Frame frame(long end, long length, Figure lag, Reason... reasons) {
        return new Frame(
                new Interval(end - length, end),
                Map.of(SHARD, new Readings(Map.of(Measure.LAG, lag), List.of(reasons))));
    }

    private static void fill(History history, Interval time, long step) {
        for (long end = time.start() + step; end <= time.end(); end += step) {
            history.add(frame(end, step, Figure.of(0.25)), List.of());
        }
    }

    private List<Frame> readAfterRestart(Interval range) throws InterruptedException {
        try (History history = new History(folder)) {
            List<Frame> frames = history.read(range, Selection.ALL);
            assertThat(history.problem()).isEmpty();
            return frames;
        }
    }

    @Test
    void samplesReasonsEventsAndSettingsSurviveARestart() throws Exception {
        Frame frame = frame(
                START,
                1000,
                Figure.of(21.5),
                new Reason("purge", true, new Reason.Over("lag", 21.5, 1, "zone1-101")),
                new Reason(
                        "", false, new Reason.Rule(new AppRule("all", 0.5, Instant.ofEpochMilli(START + DAY), false))),
                new Reason("", false, new Reason.Stall("zone1-101", Reason.Stall.Kind.BROKEN, "No such table.")),
                new Reason("größe", false, Reason.Other.UNMEASURED));
        Event event = new Event(START, SHARD, Event.Kind.REPARENT, "It's new.");
        folder = folder.resolve("odd ?name#%41");
        try (History history = new History(folder)) {
            history.add(frame, List.of(event));
            history.set("notify", "false");
        }
        assertThat(folder.resolve(History.FILE)).isNotEmptyFile();
        try (History history = new History(folder)) {
            assertThat(history.read(new Interval(START - MINUTE, START), Selection.ALL))
                    .containsExactly(frame);
            assertThat(history.events(frame.time())).containsExactly(event);
            assertThat(history.setting("notify")).hasValue("false");
        }
    }

    @Test
    void daysLaterOneSecondsPeakGapAndReasonAreStillThere() throws Exception {
        List<Figure> seconds =
                List.of(Figure.of(40), Figure.MISSING, Figure.of(Gap.OFF), Figure.of(Gap.STALE), Figure.of(2));
        try (History history = new History(folder)) {
            fill(history, new Interval(START, START + MINUTE), 1000);
            for (int i = 0; i < seconds.size(); i++) {
                Reason reason = new Reason("purge", i == 4, new Reason.Over("lag", i == 0 ? 40 : 2, 1, "replica " + i));
                history.add(frame(START + MINUTE + 1000L * (i + 1), 1000, seconds.get(i), reason), List.of());
            }
            fill(history, new Interval(START + 5 * DAY, START + 5 * DAY + MINUTE), 1000);
        }
        List<Frame> frames = readAfterRestart(new Interval(START - DAY, START + DAY));
        assertThat(frames).extracting(Frame::time).containsExactly(new Interval(START, START + 65_000));
        Figure lag = frames.getFirst().figure(SHARD, Measure.LAG);
        assertThat(lag.high()).isEqualTo(40);
        assertThat(lag.low()).isEqualTo(0.25);
        assertThat(lag.mean()).isCloseTo((60 * 0.25 + 42) / 62, within(1e-6));
        assertThat(lag.gaps()).containsExactly(Gap.MISSING, Gap.STALE, Gap.OFF);
        assertThat(frames.getFirst().subjects().get(SHARD).reasons())
                .containsExactly(new Reason("purge", true, new Reason.Over("lag", 40, 1, "replica 0")));
    }

    @Test
    void theTimeThatTheAppWasClosedStaysAGapAtEveryAge() throws Exception {
        List<Interval> runs =
                List.of(new Interval(START + 1000, START + 32_000), new Interval(START + 37_000, START + 55_000));
        for (Interval run : runs) {
            try (History history = new History(folder)) {
                fill(history, run, 1000);
            }
        }
        for (long age : new long[] {10 * MINUTE, 120 * MINUTE, DAY, 6 * DAY}) {
            try (History history = new History(folder)) {
                history.add(frame(START + age, 1000, Figure.of(1)), List.of());
            }
            Interval range = new Interval(START, START + MINUTE);
            assertThat(new Timeline(range, SHARD, readAfterRestart(range), List.of()).spans(_ -> true))
                    .isEqualTo(runs);
        }
    }

    @Test
    void anyRangeIsCoveredOnceWhileRecordingGoesOn() throws Exception {
        long now = START + 70 * MINUTE + 7000;
        try (History history = new History(folder)) {
            fill(history, new Interval(START, now), 1000);
            Random random = new Random(7);
            for (int i = 0; i < 40; i++) {
                long from = START + random.nextLong(now - START - 1);
                Interval range = new Interval(from, i % 2 == 0 ? now : random.nextLong(from + 1, now));
                List<Frame> frames = history.read(range, Selection.ALL);
                Timeline timeline = new Timeline(range, SHARD, frames, List.of());
                assertThat(timeline.spans(_ -> true)).hasSize(1);
                assertThat(timeline.unwatched()).isEmpty();
                assertThat(frames).hasSizeLessThan(1400);
            }
        }
    }

    @Test
    void forgetsAfterSevenDays() throws Exception {
        try (History history = new History(folder)) {
            for (int day = 0; day <= 8; day++) {
                history.add(frame(START + day * (DAY + MINUTE), 1000, Figure.of(day)), List.of());
            }
        }
        assertThat(readAfterRestart(new Interval(START - DAY, START + 9 * DAY)))
                .extracting(frame -> frame.figure(SHARD, Measure.LAG).high())
                .containsExactly(2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0);
    }

    @Test
    void staysWithinItsSizeAndKeepsTheNewest() throws Exception {
        long limit = 1_500_000;
        Map<Subject, Readings> subjects = new HashMap<>();
        for (int tablet = 0; tablet < 30; tablet++) {
            subjects.put(
                    SHARD.withTablet("t" + tablet),
                    new Readings(IntStream.range(0, 16)
                            .boxed()
                            .collect(Collectors.toMap(
                                    i -> Measure.metric("m" + i), i -> new Figure(i, i + 1, i + 2, 0)))));
        }
        long end = START + 300 * 15 * MINUTE;
        try (History history = new History(folder, limit)) {
            for (long time = START; time < end; time += 15 * MINUTE) {
                history.add(new Frame(new Interval(time, time + 15 * MINUTE), subjects), List.of());
            }
        }
        assertThat(Files.size(folder.resolve(History.FILE))).isBetween(limit / 2, limit * 5 / 4);
        assertThat(readAfterRestart(new Interval(START, end)).getLast())
                .isEqualTo(new Frame(new Interval(end - 15 * MINUTE, end), subjects));
    }

    @Test
    void afterTheClockIsSetBackNoMomentHasTwoValues() throws Exception {
        try (History history = new History(folder)) {
            fill(history, new Interval(START, START + 20_000), 1000);
            history.add(frame(START + 10_500, 1000, Figure.of(9)), List.of());
        }
        assertThat(readAfterRestart(new Interval(START + 9600, START + 10_400)))
                .containsExactly(frame(START + 10_500, 1000, Figure.of(9)));
    }

    @Test
    void aNewerOrDamagedFileIsLeftAloneAndTheMemoryStillServes() throws Exception {
        Path file = folder.resolve(History.FILE);
        try (Connection newer = DriverManager.getConnection("jdbc:sqlite:" + file);
                Statement statement = newer.createStatement()) {
            statement.execute("PRAGMA user_version = 3");
        }
        assertRefused(file, "A newer Shardscope wrote it.");
        Files.writeString(file, "These are somebody's notes. ".repeat(50));
        assertRefused(file, "not a database");
    }

    private void assertRefused(Path file, String cause) throws Exception {
        byte[] before = Files.readAllBytes(file);
        try (History history = new History(folder)) {
            fill(history, new Interval(START, START + MINUTE), 1000);
            assertThat(history.read(new Interval(START - DAY, START + DAY), Selection.ALL))
                    .hasSize(60);
            assertThat(history.problem().orElseThrow()).contains(file.toString(), cause);
        }
        assertThat(file).hasBinaryContent(before);
    }

    @Test
    void aFileOfFormat1OpensWhole() throws Exception {
        try (InputStream released = new GZIPInputStream(getClass().getResourceAsStream("format-1.db.gz"))) {
            Files.copy(released, folder.resolve(History.FILE));
        }
        Frame old = new Frame(
                new Interval(START - 1000, START),
                Map.of(
                        SHARD,
                        new Readings(
                                Map.of(
                                        Measure.LAG,
                                        Figure.of(21.5),
                                        Measure.QPS,
                                        Figure.MISSING,
                                        Measure.THROTTLED,
                                        Figure.of(Gap.OFF)),
                                List.of(
                                        new Reason("purge", true, new Reason.Over("lag", 21.5, 1, "zone1-101")),
                                        new Reason("", false, Reason.Other.BRIEF)))));
        Frame added = frame(START + 1000, 1000, Figure.of(Gap.STOPPED));
        try (History history = new History(folder)) {
            assertThat(history.setting("notify")).hasValue("false");
            assertThat(history.events(old.time()))
                    .containsExactly(new Event(START, SHARD, Event.Kind.REPARENT, "It was reparented."));
            history.add(added, List.of());
        }
        assertThat(readAfterRestart(new Interval(START - MINUTE, START + MINUTE)))
                .containsExactly(old, added);
    }
}
