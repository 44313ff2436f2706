package org.shardscope.app.monitor.history;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;

/** The frames in the history's file: a row for each subject in each frame of each tier. */
final class FrameStore {
    /** What a row takes beside its data, and how empty SQLite may leave its pages. */
    private static final int ROW_OVERHEAD = 20;

    private static final double PAGE_SLACK = 1.25;

    /** A subject's row is marked as in use this often. */
    private static final long MARKING_MILLIS = Duration.ofHours(1).toMillis();

    /** Reading more than this takes long enough to notice, so a coarser tier is read instead. */
    private static final int MOST_FRAMES_READ = 4000;

    private static final int MOST_ROWS_READ = 100_000;

    private final Database database;
    private final Map<Subject, Long> subjectIds = new HashMap<>();
    private final Map<Measure, Integer> measureIds = new HashMap<>();
    private long markedAt;

    /** The frames that answer a request, before their rows are read. */
    record Plan(Tier tier, List<Interval> frames, Map<Long, Subject> subjects) {}

    FrameStore(Database database) {
        this.database = database;
    }

    /** Takes the place of any frames of the same time: its own unfinished form, or those from before the clock was set back. */
    void write(Tier tier, Frame frame) throws SQLException, IOException {
        Interval time = frame.time();
        if (Math.abs(time.end() - markedAt) > MARKING_MILLIS) {
            forgetIds();
            markedAt = time.end();
        }
        database.run(
                "DELETE FROM frame WHERE tier = ? AND ended > ? AND began < ?", tier.id(), time.start(), time.end());
        Map<Long, byte[]> rows = new TreeMap<>();
        for (Map.Entry<Subject, Readings> entry : frame.subjects().entrySet()) {
            rows.put(id(entry.getKey()), ReadingsCodec.encode(entry.getValue(), this::id));
        }
        long bytes = ROW_OVERHEAD;
        try (PreparedStatement insert =
                database.statement("INSERT INTO readings VALUES (?, ?, ?, ?)", tier.id(), time.end())) {
            for (Map.Entry<Long, byte[]> row : rows.entrySet()) {
                insert.setLong(3, row.getKey());
                insert.setBytes(4, row.getValue());
                insert.addBatch();
                bytes += row.getValue().length + ROW_OVERHEAD;
            }
            insert.executeBatch();
        }
        database.run("INSERT INTO frame VALUES (?, ?, ?, ?)", tier.id(), time.end(), time.start(), (long)
                (bytes * PAGE_SLACK));
    }

    /** Call this when a transaction has been rolled back, and the ids that it gave out with it. */
    void forgetIds() {
        subjectIds.clear();
        measureIds.clear();
    }

    private long id(Subject subject) throws SQLException, IOException {
        Long id = subjectIds.get(subject);
        if (id == null) {
            id = database.number("""
                    INSERT INTO subject (keyspace, shard, tablet, seen) VALUES (?, ?, ?, ?)
                    ON CONFLICT DO UPDATE SET seen = max(seen, excluded.seen) RETURNING id""", subject.keyspace(), subject.shard(), subject.tablet(), markedAt);
            subjectIds.put(subject, id);
        }
        return id;
    }

    private int id(Measure measure) throws SQLException, IOException {
        Integer id = measureIds.get(measure);
        if (id == null) {
            id = (int) database.number(
                    "INSERT INTO measure (name) VALUES (?) ON CONFLICT DO UPDATE SET name = name RETURNING id",
                    measure.key());
            measureIds.put(measure, id);
        }
        return id;
    }

    /** Drops what is too old, and the oldest of what no longer fits. SQLite fills the freed pages again. */
    void trim(long now, long sizeLimit) throws SQLException {
        for (Tier tier : Tier.values()) {
            database.run("""
                    DELETE FROM frame WHERE tier = ?1 AND ended <= max(?2, coalesce(
                      (SELECT max(ended) FROM
                        (SELECT ended, sum(bytes) OVER (ORDER BY ended DESC) AS total FROM frame WHERE tier = ?1)
                       WHERE total > ?3), 0))""", tier.id(), now - tier.keptMillis(), (long) (sizeLimit * tier.share()));
        }
        database.run("DELETE FROM subject WHERE seen < ?", now - History.KEPT.toMillis() - 2 * MARKING_MILLIS);
    }

    /** Picks the finest tier that still holds all that is known of the range, and that is quick to read. */
    Plan plan(Interval range, Selection selection) throws SQLException, IOException {
        Map<Long, Subject> subjects = database
                .list(
                        "SELECT id, keyspace, shard, tablet FROM subject",
                        row -> Map.entry(
                                row.getLong(1), new Subject(row.getString(2), row.getString(3), row.getString(4))))
                .stream()
                .filter(entry -> selection.subjects().test(entry.getValue()))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        List<Interval> coarsest = frames(Tier.QUARTER_HOURS, range);
        long earliest = coarsest.isEmpty()
                ? Long.MAX_VALUE
                : Math.max(range.start(), coarsest.getFirst().start());
        for (Tier tier : List.of(Tier.SAMPLES, Tier.TEN_SECONDS, Tier.MINUTES)) {
            List<Interval> frames = frames(tier, range);
            if (!frames.isEmpty()
                    && frames.getFirst().start() <= earliest
                    && frames.size() <= MOST_FRAMES_READ
                    && frames.size() * subjects.size() <= MOST_ROWS_READ) {
                return new Plan(tier, frames, subjects);
            }
        }
        return new Plan(Tier.QUARTER_HOURS, coarsest, subjects);
    }

    List<Interval> frames(Tier tier, Interval range) throws SQLException, IOException {
        return database.list(
                "SELECT began, ended FROM frame WHERE tier = ? AND ended > ? AND began < ? ORDER BY ended LIMIT ?",
                row -> new Interval(row.getLong(1), row.getLong(2)),
                tier.id(),
                range.start(),
                range.end(),
                tier == Tier.QUARTER_HOURS ? -1 : MOST_FRAMES_READ + 1);
    }

    void read(Plan plan, Selection selection, Consumer<Frame> sink) throws SQLException, IOException {
        Map<Integer, Measure> measures = database
                .list("SELECT id, name FROM measure", row -> Map.entry(row.getInt(1), new Measure(row.getString(2))))
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
        try (PreparedStatement select = database.statement(
                "SELECT subject, data FROM readings WHERE tier = ? AND subject IN (SELECT value FROM json_each(?)) AND ended = ?",
                plan.tier().id(),
                plan.subjects().keySet().toString())) {
            for (Interval time : plan.frames()) {
                Map<Subject, Readings> subjects = new HashMap<>();
                select.setLong(3, time.end());
                try (ResultSet rows = select.executeQuery()) {
                    while (rows.next()) {
                        Subject subject = requireNonNull(plan.subjects().get(rows.getLong(1)));
                        subjects.put(
                                subject,
                                ReadingsCodec.decode(
                                        rows.getBytes(2),
                                        measures,
                                        measure -> selection.measures().test(subject, measure)));
                    }
                }
                sink.accept(new Frame(time, subjects));
            }
        }
    }
}
