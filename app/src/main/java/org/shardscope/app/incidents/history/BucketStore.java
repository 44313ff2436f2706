package org.shardscope.app.incidents.history;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.shardscope.app.monitor.history.Database;
import org.shardscope.app.monitor.series.Interval;

/** The tallies of each grain. A bucket is added to the next grain's once that one's time is over, so nothing waits in memory. */
final class BucketStore {
    /** What a row takes beside its data, and how empty SQLite may leave its pages. */
    private static final int ROW_OVERHEAD = 100;

    private static final double PAGE_SLACK = 1.3;

    record Bucket(long id, Interval time) {}

    private record Unsummed(long id, Topic topic, long began) {}

    private record Parent(Topic topic, long began) {}

    private final Database database;

    BucketStore(Database database) {
        this.database = database;
    }

    /** Adds to what the bucket has. Once that has been summed, the next grain's gets the addition too. */
    void add(Topic topic, Grain grain, long began, Tally tally) throws SQLException, IOException {
        Optional<Long> existing = database
                .list(
                        "SELECT id FROM bucket WHERE step = ? AND topic = ? AND began = ?",
                        row -> row.getLong(1),
                        grain.step,
                        topic.name(),
                        began)
                .stream()
                .findFirst();
        boolean summed = grain.coarser().isEmpty();
        if (existing.isPresent()) {
            if (!summed && database.number("SELECT summed FROM bucket WHERE id = ?", existing.get()) == 1) {
                summed = true;
                Tally copy = new Tally(topic);
                Tally.decode(topic, tally.encode(), copy::add);
                Grain coarser = grain.coarser().orElseThrow();
                add(topic, coarser, coarser.startOf(began), copy);
            }
            read(topic, existing.get(), tally::add);
            database.run("DELETE FROM bucket WHERE id = ?", existing.get());
        }
        tally.limitPairs(topic.mostPairs(grain));
        byte[] data = tally.encode();
        long id = database.number(
                "INSERT INTO bucket (step, topic, began, summed, bytes) VALUES (?, ?, ?, ?, ?) RETURNING id",
                grain.step,
                topic.name(),
                began,
                summed,
                sizeOf(data));
        database.run("INSERT INTO cells VALUES (?, ?)", id, data);
    }

    static long sizeOf(byte[] data) {
        return (long) ((data.length + ROW_OVERHEAD) * PAGE_SLACK);
    }

    void read(Topic topic, long bucket, Tally.Visitor visitor) throws SQLException, IOException {
        Tally.decode(
                topic,
                database.list("SELECT data FROM cells WHERE bucket = ?", row -> row.getBytes(1), bucket)
                        .getFirst(),
                visitor);
    }

    /** Sums the buckets whose coarser bucket ended by that time. */
    void sumUp(long time) throws SQLException, IOException {
        for (Grain grain : Grain.values()) {
            if (grain.coarser().isEmpty()) {
                continue;
            }
            Grain coarser = grain.coarser().orElseThrow();
            Map<Parent, List<Unsummed>> due = database
                    .list(
                            "SELECT id, topic, began FROM bucket INDEXED BY bucket_unsummed WHERE step = ? AND began < ? AND NOT summed",
                            row -> new Unsummed(row.getLong(1), Topic.valueOf(row.getString(2)), row.getLong(3)),
                            grain.step,
                            coarser.startOf(time))
                    .stream()
                    .collect(Collectors.groupingBy(
                            bucket -> new Parent(bucket.topic(), coarser.startOf(bucket.began()))));
            for (Map.Entry<Parent, List<Unsummed>> group : due.entrySet()) {
                Topic topic = group.getKey().topic();
                Tally sum = new Tally(topic);
                for (Unsummed bucket : group.getValue()) {
                    read(topic, bucket.id(), sum::add);
                    database.run("UPDATE bucket SET summed = 1 WHERE id = ?", bucket.id());
                }
                add(topic, coarser, group.getKey().began(), sum);
            }
        }
    }

    /** Drops what is too old, and the oldest of what no longer fits. SQLite fills the freed pages again. */
    void trim(long now, double shareOfSize) throws SQLException, IOException {
        for (Grain grain : Grain.values()) {
            trim("bucket", " AND summed", grain, now, (long) (grain.bucketBytes * shareOfSize));
            trim("moment", "", grain, now, (long) (grain.momentBytes * shareOfSize));
        }
    }

    private void trim(String table, String condition, Grain grain, long now, long limit)
            throws SQLException, IOException {
        long upTo = now - grain.keptMillis - grain.step;
        long excess = database.number("SELECT total(bytes) FROM " + table + " WHERE step = ?", grain.step) - limit;
        if (excess > 0) {
            upTo = Math.max(
                    upTo,
                    database.number(
                            "SELECT min(began) FROM (SELECT began, sum(bytes) OVER (ORDER BY began) AS oldest FROM "
                                    + table + " WHERE step = ?) WHERE oldest >= ?",
                            grain.step,
                            excess));
        }
        database.run("DELETE FROM " + table + " WHERE step = ? AND began <= ?" + condition, grain.step, upTo);
    }

    /**
     * The fewest buckets that cover the span, none coarser than the grain unless the finer ones of its time are gone.
     * They are in order, and the first and the last may reach beyond the span.
     */
    List<Bucket> cover(Topic topic, Interval span, Grain coarsest) throws SQLException, IOException {
        Map<Grain, Long> wholeFrom = new EnumMap<>(Grain.class);
        for (Grain grain : Grain.values()) {
            wholeFrom.put(grain, wholeFrom(topic, grain));
        }
        List<Bucket> buckets = new ArrayList<>();
        cover(new Wanted(topic, coarsest, wholeFrom), span, Grain.HOUR, buckets);
        return buckets;
    }

    private record Wanted(Topic topic, Grain coarsest, Map<Grain, Long> wholeFrom) {}

    /** The time before which the grain may have lost buckets. */
    private long wholeFrom(Topic topic, Grain grain) throws SQLException, IOException {
        String first = "SELECT coalesce(min(began), ?) FROM bucket WHERE step = ? AND topic = ?";
        long own = database.number(first, Long.MAX_VALUE, grain.step, topic.name());
        if (own == Long.MAX_VALUE || grain.coarser().isEmpty()) {
            return own;
        }
        // Where recording began, a coarser bucket starts earlier and yet has no more in it.
        Grain coarser = grain.coarser().orElseThrow();
        long parent = coarser.startOf(own);
        return weight(topic, coarser, parent, parent + 1) > weight(topic, grain, parent, parent + coarser.step)
                ? parent + coarser.step
                : parent;
    }

    private long weight(Topic topic, Grain grain, long from, long to) throws SQLException, IOException {
        long[] sum = {0};
        for (Bucket bucket : overlapping(topic, grain, from, to)) {
            read(topic, bucket.id(), (_, server, values) -> sum[0] += server == Tally.ANY ? 0 : values[0]);
        }
        return sum[0];
    }

    private void cover(Wanted wanted, Interval span, Grain grain, List<Bucket> found) throws SQLException, IOException {
        if (span.length() <= 0) {
            return;
        }
        Optional<Grain> finer =
                grain.finer().filter(_ -> grain != wanted.topic().finest());
        long finerFrom = finer.map(wanted.wholeFrom()::get).orElse(Long.MAX_VALUE);
        long from = span.start();
        for (Bucket bucket : overlapping(wanted.topic(), grain, span.start(), span.end())) {
            Interval time = bucket.time();
            boolean fits =
                    time.start() >= span.start() && time.end() <= span.end() && grain.step <= wanted.coarsest().step;
            if (fits || time.start() < finerFrom) {
                if (finer.isPresent()) {
                    cover(wanted, new Interval(from, time.start()), finer.get(), found);
                }
                found.add(bucket);
                from = time.end();
            }
        }
        if (finer.isPresent()) {
            cover(wanted, new Interval(from, span.end()), finer.get(), found);
        }
    }

    private List<Bucket> overlapping(Topic topic, Grain grain, long from, long to) throws SQLException, IOException {
        return database.list(
                "SELECT id, began FROM bucket WHERE step = ? AND topic = ? AND began > ? AND began < ? ORDER BY began",
                row -> new Bucket(row.getLong(1), new Interval(row.getLong(2), row.getLong(2) + grain.step)),
                grain.step,
                topic.name(),
                from - grain.step,
                to);
    }
}
