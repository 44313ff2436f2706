package org.shardscope.client.admin.activity;

import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.LongRows;

/** Turns a server's running totals for each statement digest into what was added since the last reading. */
public final class DigestReader {
    /**
     * What one digest has added.
     *
     * @param digest empty for all that the server had no room for
     * @param p99Micros since the server first saw the statement; 0 if it keeps none
     */
    public record DigestDelta(
            String digest,
            String schema,
            long executions,
            long micros,
            long rowsExamined,
            long rowsSent,
            long errors,
            long p99Micros) {}

    /** {@code sample} is one execution, with its values, or empty. */
    public record DigestSample(String digest, String schema, String text, String sample) {}

    private static final int COUNTERS = 5;
    private static final int FIRST_COUNTER = 4;
    private static final int TEXTS_AT_ONCE = 250;
    /** After a longer break, what was added cannot be given to any one time. */
    private static final Duration LONGEST_BREAK = Duration.ofMinutes(2);

    private static final Duration FULL_READING_PERIOD = Duration.ofHours(1);

    private final ServerChannel channel;
    private LongRows totals = new LongRows(COUNTERS);
    private Deadline recentSuffices = Deadline.after(Duration.ZERO);
    private Deadline continuous = Deadline.after(Duration.ZERO);
    private Deadline fullReadingDue = Deadline.after(Duration.ZERO);
    /** By the server's clock, in seconds. */
    private double readAt;

    DigestReader(ServerChannel channel) {
        this.channel = channel;
    }

    /** Empty for a first reading, which has nothing to be compared with. */
    Optional<List<DigestDelta>> read(ServerFacts facts, Set<Limitation> limitations) throws ClusterException {
        boolean follows = !continuous.hasPassed();
        boolean full = !follows || recentSuffices.hasPassed() || fullReadingDue.hasPassed();
        Deadline nextRecent = Deadline.after(Duration.ofSeconds(WatchQuery.RECENT_SECONDS / 2));
        List<List<String>> rows = channel.read(
                facts.mariaDb()
                        ? (full ? WatchQuery.ALL_DIGESTS : WatchQuery.RECENT_DIGESTS)
                        : (full ? WatchQuery.ALL_DIGESTS_WITH_P99 : WatchQuery.RECENT_DIGESTS_WITH_P99));
        LongRows next = full ? new LongRows(COUNTERS) : totals;
        List<DigestDelta> deltas = new ArrayList<>();
        for (List<String> row : rows) {
            delta(row, next).ifPresent(deltas::add);
        }
        if (deltas.stream().anyMatch(delta -> delta.digest().isEmpty()) && follows) {
            limitations.add(Limitation.DIGESTS_FULL);
        }
        totals = next;
        readAt = rows.isEmpty() ? readAt : Double.parseDouble(rows.getFirst().get(3));
        recentSuffices = nextRecent;
        continuous = Deadline.after(LONGEST_BREAK);
        fullReadingDue = full ? Deadline.after(FULL_READING_PERIOD) : fullReadingDue;
        return follows ? Optional.of(deltas) : Optional.empty();
    }

    /** The key has the time of the first sighting in it, so totals that were reset or restarted count as new. */
    private Optional<DigestDelta> delta(List<String> row, LongRows next) {
        long key = Hashing.farmHashFingerprint64()
                .hashUnencodedChars(String.join("\0", row.subList(0, 3)))
                .asLong();
        int before = totals.find(key);
        int kept = next.row(key);
        long[] added = new long[COUNTERS];
        for (int i = 0; i < COUNTERS; i++) {
            // The picoseconds of a busy statement wrap around, which the subtraction undoes.
            long total = Long.parseUnsignedLong(row.get(FIRST_COUNTER + i));
            added[i] = total - (before < 0 ? 0 : totals.get(before, i));
            next.set(kept, i, total);
        }
        boolean explained =
                before >= 0 || (!row.get(2).isEmpty() && Double.parseDouble(row.get(2)) >= Math.floor(readAt));
        return explained && added[0] > 0
                ? Optional.of(new DigestDelta(
                        row.get(0),
                        row.get(1),
                        added[0],
                        Math.max(0, added[1]) / 1_000_000,
                        Math.max(0, added[2]),
                        Math.max(0, added[3]),
                        Math.max(0, added[4]),
                        SessionDraft.number(row.get(9))))
                : Optional.empty();
    }

    void forget() {
        continuous = Deadline.after(Duration.ZERO);
    }

    void readTexts(ServerFacts facts, List<String> digests, Consumer<DigestSample> sink) throws ClusterException {
        WatchQuery query = facts.mariaDb() ? WatchQuery.DIGEST_TEXTS : WatchQuery.DIGEST_TEXTS_WITH_SAMPLE;
        for (List<String> some : Lists.partition(digests, TEXTS_AT_ONCE)) {
            channel.read(query.ofDigests(some))
                    .forEach(row -> sink.accept(new DigestSample(row.get(0), row.get(1), row.get(2), row.get(3))));
        }
    }
}
