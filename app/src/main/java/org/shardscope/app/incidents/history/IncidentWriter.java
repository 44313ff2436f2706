package org.shardscope.app.incidents.history;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.sampling.ServerTotals;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.incidents.session.SessionMoment;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.history.Database;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.activity.DigestReader;
import org.shardscope.client.admin.activity.InnoDbGauge;
import org.shardscope.client.admin.activity.Limitation;

/** Writes what the sampler reads. For one thread. While another process records into the folder, it writes nothing. */
public final class IncidentWriter implements AutoCloseable {
    static final String NO_TAG = "(no tag)";

    private static final int MOST_SESSIONS = 1000;
    private static final int MOST_EPISODES = 10_000;
    private static final int MOST_PENDING_PAIRS = 200_000;
    /** Totals come in after their time, so a bucket is summed this much later. */
    private static final long LATENESS = 20_000;

    private static final long TRIM_PERIOD = 60_000;

    private record Pending(Topic topic, long began) {}

    private final Database database;
    private final NameBook names;
    private final BucketStore buckets;
    private final SessionCodec codec;
    private final double shareOfSize;
    private final Map<Pending, Tally> totals = new HashMap<>();
    private final Map<Limitation, Long> limitedSince = new HashMap<>();
    private Set<Subject> servers = Set.of();
    private long lastMoment;
    private long lastBlockedMoment;
    private long trimmedAt;

    public IncidentWriter(Path folder) throws SQLException, IOException {
        this(folder, 1);
    }

    IncidentWriter(Path folder, double shareOfSize) throws SQLException, IOException {
        database = IncidentFile.open(folder);
        names = new NameBook(database);
        buckets = new BucketStore(database);
        codec = new SessionCodec(names);
        this.shareOfSize = shareOfSize;
    }

    /**
     * Adds a tick, and the totals that have come since the last.
     *
     * @param alerted whether an alert points at this moment, which is then kept longest
     */
    public void add(ActivityTick tick, List<Blocking> blockings, boolean alerted) throws SQLException, IOException {
        long now = tick.time().end();
        write(now, () -> {
            servers = Stream.concat(tick.read().stream(), tick.moment().unread().stream())
                    .collect(Collectors.toSet());
            addLoad(tick);
            boolean worst = blockings.stream().anyMatch(blocking -> blocking.worstAt() == now);
            addMoment(tick.moment(), alerted || worst, !blockings.isEmpty());
            for (Blocking blocking : blockings) {
                var stored = new SessionCodec.StoredBlocking(
                        codec.stored(blocking.blocker()), blocking.waiters(), blocking.worstAt(), blocking.inferred());
                database.run(
                        "REPLACE INTO blocking VALUES (?, ?, ?, ?, ?)",
                        stored.blocker().server(),
                        blocking.blocker().session().connection(),
                        blocking.time().start(),
                        blocking.time().end(),
                        SessionCodec.encode(stored));
            }
            addLimitations(tick);
            flushTotals();
            buckets.sumUp(now - LATENESS);
            if (Math.abs(now - trimmedAt) >= TRIM_PERIOD) {
                trim(now);
            }
        });
    }

    /** Written with the next tick, when the other servers' have come too. */
    public void add(ServerTotals read) throws SQLException, IOException {
        write(read.time().end(), () -> {
            long began =
                    Grain.TEN_SECONDS.startOf(read.time().start() + read.time().length() / 2);
            int server = names.id(read.server());
            if (read.statements().isPresent()) {
                pending(Topic.STATEMENTS_WATCHED, began)
                        .add(Topic.ONLY_LABEL, server, read.time().length(), 0);
                Tally statements = pending(Topic.STATEMENTS, began);
                for (ServerTotals.Executed executed : read.statements().get()) {
                    DigestReader.DigestDelta added = executed.added();
                    statements.add(
                            names.id(executed.statement()),
                            server,
                            added.micros(),
                            added.executions(),
                            added.rowsExamined(),
                            added.rowsSent(),
                            added.errors(),
                            added.p99Micros());
                }
                if (statements.size() > MOST_PENDING_PAIRS) {
                    statements.limitPairs(Grain.TEN_SECONDS.mostPairs);
                }
            }
            for (Map.Entry<InnoDbGauge, Double> gauge : read.gauges().entrySet()) {
                pending(Topic.GAUGES, began)
                        .add(names.id(gauge.getKey().name()), server, Math.round(gauge.getValue() * 1000), 1);
            }
            if (read.deadlock().isPresent()) {
                database.run(
                        "INSERT INTO deadlock VALUES (?, ?)",
                        read.deadlock().get().time(),
                        SessionCodec.encode(read.deadlock().get()));
            }
        });
    }

    private Tally pending(Topic topic, long began) {
        return totals.computeIfAbsent(new Pending(topic, began), _ -> new Tally(topic));
    }

    private void flushTotals() throws SQLException, IOException {
        for (Map.Entry<Pending, Tally> entry : totals.entrySet()) {
            buckets.add(
                    entry.getKey().topic(), Grain.TEN_SECONDS, entry.getKey().began(), entry.getValue());
        }
        totals.clear();
    }

    private void write(long now, Database.Work work) throws SQLException, IOException {
        if (!database.claimWriting()) {
            return;
        }
        try {
            database.inTransaction(() -> {
                names.advance(now);
                work.run();
            });
        } catch (SQLException | IOException | RuntimeException e) {
            names.forget();
            totals.clear();
            throw e;
        }
    }

    private void addLoad(ActivityTick tick) throws SQLException, IOException {
        long millis = tick.time().length();
        Map<Topic, Tally> tallies = new EnumMap<>(Topic.class);
        Function<Topic, Tally> of = topic -> tallies.computeIfAbsent(topic, Tally::new);
        for (Subject server : servers) {
            of.apply(Topic.SESSIONS_WATCHED)
                    .add(Topic.ONLY_LABEL, names.id(server), tick.read().contains(server) ? millis : 0, millis);
        }
        for (SeenSession seen : tick.moment().sessions()) {
            if (seen.isActive()) {
                int server = names.id(seen.server());
                WatchedStatement statement = seen.statement().orElse(WatchedStatement.UNKNOWN);
                of.apply(Topic.LOAD_BY_STATEMENT).add(names.id(statement), server, millis);
                of.apply(Topic.LOAD_BY_WAIT).add(names.id(seen.session().state().name()), server, millis);
                of.apply(Topic.LOAD_BY_USER).add(names.id(seen.session().user()), server, millis);
                of.apply(Topic.LOAD_BY_TAG)
                        .add(names.id(statement.tag().isEmpty() ? NO_TAG : statement.tag()), server, millis);
            }
        }
        for (Map.Entry<Topic, Tally> tally : tallies.entrySet()) {
            buckets.add(
                    tally.getKey(),
                    Grain.SECOND,
                    Grain.SECOND.startOf(tick.time().end() - 500),
                    tally.getValue());
        }
    }

    /** A moment is kept as long as the coarsest grain that it is the first of, so older ones thin out. */
    private void addMoment(SessionMoment moment, boolean pointedAt, boolean blocked) throws SQLException, IOException {
        long time = moment.time();
        Grain grain = Stream.of(Grain.TEN_MINUTES, Grain.MINUTE, Grain.TEN_SECONDS)
                .filter(each -> each.startOf(time) != each.startOf(lastMoment))
                .findFirst()
                .orElse(Grain.SECOND);
        if (pointedAt) {
            grain = Grain.HOUR;
        } else if (blocked
                && Math.abs(time - lastBlockedMoment) >= Grain.TEN_SECONDS.step
                && grain.step < Grain.MINUTE.step) {
            grain = Grain.MINUTE;
            lastBlockedMoment = time;
        }
        lastMoment = time;
        byte[] data = SessionCodec.encode(codec.stored(moment.limitedTo(MOST_SESSIONS)));
        database.run("REPLACE INTO moment VALUES (?, ?, ?, ?)", time, grain.step, BucketStore.sizeOf(data), data);
    }

    private void addLimitations(ActivityTick tick) throws SQLException {
        limitedSince.keySet().retainAll(tick.limitations().keySet());
        for (Map.Entry<Limitation, List<Subject>> entry : tick.limitations().entrySet()) {
            long began = limitedSince.computeIfAbsent(
                    entry.getKey(), _ -> tick.time().start());
            database.run(
                    "REPLACE INTO limitation VALUES (?, ?, ?, ?, ?)",
                    entry.getKey().problem(),
                    began,
                    tick.time().end(),
                    entry.getKey().remedy(),
                    Words.list(entry.getValue().stream().map(Subject::name).toList()));
        }
    }

    private void trim(long now) throws SQLException, IOException {
        trimmedAt = now;
        buckets.trim(now, shareOfSize);
        for (Map.Entry<String, String> table : Map.of("blocking", "ended", "deadlock", "time", "limitation", "ended")
                .entrySet()) {
            database.run(
                    "DELETE FROM %1$s WHERE %2$s < ? OR %2$s < (SELECT %2$s FROM %1$s ORDER BY %2$s DESC LIMIT 1 OFFSET ?)"
                            .formatted(table.getKey(), table.getValue()),
                    now - History.KEPT.toMillis(),
                    MOST_EPISODES);
        }
    }

    @Override
    public void close() throws SQLException, IOException {
        try (database) {
            if (!totals.isEmpty()) {
                database.inTransaction(this::flushTotals);
            }
        }
    }
}
