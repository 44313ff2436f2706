package org.shardscope.app.monitor.history;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.shardscope.app.monitor.series.Downsampler;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;

/** Downsamples what it is given, and writes it to SQLite a batch at a time. For one thread. */
final class HistoryFile implements AutoCloseable {
    /** Format 2 has the tables of format 1, and more kinds of event, gap and reason in them. */
    private static final Database.Format FORMAT = new Database.Format(
            2,
            List.of(
                    """
            CREATE TABLE subject (id INTEGER PRIMARY KEY AUTOINCREMENT, keyspace TEXT NOT NULL, shard TEXT NOT NULL,
              tablet TEXT NOT NULL, seen INTEGER NOT NULL, UNIQUE (keyspace, shard, tablet))""",
                    "CREATE TABLE measure (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE)",
                    """
            CREATE TABLE frame (tier INTEGER, ended INTEGER, began INTEGER NOT NULL, bytes INTEGER NOT NULL,
              PRIMARY KEY (tier, ended)) WITHOUT ROWID""",
                    """
            CREATE TABLE readings (tier INTEGER, ended INTEGER, subject INTEGER, data BLOB NOT NULL,
              PRIMARY KEY (tier, ended, subject)) WITHOUT ROWID""",
                    """
            CREATE TRIGGER frame_deleted AFTER DELETE ON frame
              BEGIN DELETE FROM readings WHERE tier = old.tier AND ended = old.ended; END""",
                    """
            CREATE TABLE event (time INTEGER NOT NULL, keyspace TEXT NOT NULL, shard TEXT NOT NULL,
              tablet TEXT NOT NULL, kind TEXT NOT NULL, text TEXT NOT NULL)""",
                    "CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL)"));

    private final Database database;
    private final FrameStore store;
    private final long sizeLimit;
    private final Map<Tier, Downsampler> tiers = new EnumMap<>(Tier.class);
    private final List<Event> unwrittenEvents = new ArrayList<>();
    private OptionalLong unwrittenUpTo = OptionalLong.empty();

    HistoryFile(Path file, long sizeLimit) throws SQLException, IOException {
        database = Database.open(file, FORMAT);
        store = new FrameStore(database);
        this.sizeLimit = sizeLimit;
        for (Tier tier : Tier.values()) {
            tiers.put(tier, new Downsampler(tier.stepMillis()));
        }
    }

    /** Another process may be recording into the same folder, and then its frames and events are the ones kept. */
    boolean claimWriting() throws IOException {
        boolean writes = database.claimWriting();
        if (!writes) {
            store.forgetIds();
        }
        return writes;
    }

    /** Written at once, so that a report of the last seconds has them. */
    void addEvents(List<Event> events) throws SQLException, IOException {
        if (claimWriting()) {
            database.inTransaction(() -> write(events, events.getLast().time()));
        }
    }

    /** From the first stored frame to the last. */
    Optional<Interval> extent() throws SQLException, IOException {
        return database
                .list(
                        "SELECT min(began), max(ended) FROM frame HAVING count(*) > 0",
                        row -> new Interval(row.getLong(1), row.getLong(2)))
                .stream()
                .findFirst();
    }

    FrameStore frames() {
        return store;
    }

    void add(Frame frame, List<Event> events) {
        tiers.values().forEach(tier -> tier.add(frame));
        unwrittenEvents.addAll(events);
        unwrittenUpTo = OptionalLong.of(frame.time().end());
    }

    /** Unfinished frames are written too, so after a crash every tier reaches as far as the last batch. */
    void flush() throws SQLException, IOException {
        if (unwrittenUpTo.isEmpty()) {
            return;
        }
        long now = unwrittenUpTo.getAsLong();
        unwrittenUpTo = OptionalLong.empty();
        // Taken first, so that nothing piles up in memory while the disk is full.
        Map<Tier, List<Frame>> batch = new EnumMap<>(Tier.class);
        tiers.forEach((tier, downsampler) -> batch.put(tier, downsampler.drain()));
        List<Event> events = List.copyOf(unwrittenEvents);
        unwrittenEvents.clear();
        if (!claimWriting()) {
            return;
        }
        write(batch, events, now);
    }

    private void write(Map<Tier, List<Frame>> batch, List<Event> events, long now) throws SQLException, IOException {
        try {
            database.inTransaction(() -> {
                for (Map.Entry<Tier, List<Frame>> tier : batch.entrySet()) {
                    for (Frame frame : tier.getValue()) {
                        store.write(tier.getKey(), frame);
                    }
                }
                store.trim(now, sizeLimit);
                write(events, now);
            });
        } catch (SQLException | IOException e) {
            store.forgetIds();
            throw e;
        }
    }

    /** The coarsest tier lasts longest, and like the others covers only time that was watched. */
    List<Interval> covered(Interval range) throws SQLException, IOException {
        return store.frames(Tier.QUARTER_HOURS, range);
    }

    /** Writes frames of the past, in order, to each tier that reaches back to them. */
    void fill(List<Frame> frames, long now) throws SQLException, IOException {
        Map<Tier, List<Frame>> batch = new EnumMap<>(Tier.class);
        for (Tier tier : Tier.values()) {
            Downsampler merged = new Downsampler(tier.stepMillis());
            frames.stream()
                    .filter(frame -> frame.time().end() > now - tier.keptMillis())
                    .forEach(merged::add);
            batch.put(tier, merged.drain());
        }
        if (claimWriting()) {
            write(batch, List.of(), now);
        }
    }

    private void write(List<Event> events, long now) throws SQLException {
        for (Event event : events) {
            Subject subject = event.subject();
            database.run(
                    "INSERT INTO event VALUES (?, ?, ?, ?, ?, ?)",
                    event.time(),
                    subject.keyspace(),
                    subject.shard(),
                    subject.tablet(),
                    event.kind().name(),
                    event.text());
        }
        database.run(
                "DELETE FROM event WHERE time < ? OR rowid <= (SELECT max(rowid) FROM event) - ?",
                now - History.KEPT.toMillis(),
                History.MOST_EVENTS);
    }

    List<Event> events() throws SQLException, IOException {
        return database.list(
                "SELECT time, keyspace, shard, tablet, kind, text FROM event ORDER BY rowid",
                row -> new Event(
                        row.getLong(1),
                        new Subject(row.getString(2), row.getString(3), row.getString(4)),
                        Event.Kind.valueOf(row.getString(5)),
                        row.getString(6)));
    }

    Optional<String> setting(String name) throws SQLException, IOException {
        return database.list("SELECT value FROM setting WHERE name = ?", row -> row.getString(1), name).stream()
                .findFirst();
    }

    void set(String name, String value) throws SQLException {
        database.run("REPLACE INTO setting VALUES (?, ?)", name, value);
    }

    @Override
    public void close() throws SQLException, IOException {
        try (database) {
            flush();
        }
    }
}
