package org.shardscope.app.incidents.history;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.SeenDeadlock;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.incidents.session.SessionMoment;
import org.shardscope.app.monitor.history.Database;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.activity.InnoDbGauge;
import org.shardscope.client.admin.activity.Limitation;

/**
 * Answers from a folder's recording, while this or another process goes on writing it. Thread-safe; calls block. A scope
 * is the cluster, a keyspace, a shard or a server.
 */
public final class IncidentHistory implements AutoCloseable {
    private static final int MOST_GAUGE_POINTS = 600;

    /** A gauge's mean over some time, added up over the servers that gave it; for the history length, their highest. */
    public record GaugePoint(Interval time, double value) {}

    /**
     * A limitation, and the servers that had it.
     *
     * @param servers their names, or the first few
     */
    public record Limited(Limitation limitation, String servers) {}

    private interface Question<T> {
        T answer(Database database, NameBook names) throws SQLException, IOException;
    }

    private final Path folder;
    private @Nullable Database database;
    private boolean closed;

    /** Opens nothing yet. */
    public IncidentHistory(Path folder) {
        this.folder = folder;
    }

    /** From the first recorded time to the last. */
    public Optional<Interval> extent() throws IOException {
        return ask((file, _) -> {
            Optional<Interval> buckets =
                    file.list("""
                    SELECT min(began), max(began) FROM bucket WHERE topic = 'SESSIONS_WATCHED' AND step IN (1000, 10000, 60000, 600000, 3600000)
                    HAVING count(*) > 0""", row -> new Interval(row.getLong(1), row.getLong(2) + 2 * Grain.SECOND.step)).stream()
                            .findFirst();
            if (buckets.isEmpty()) {
                return buckets;
            }
            // The first hour's bucket starts before the recording did.
            Interval firstHour =
                    new Interval(buckets.get().start(), buckets.get().start() + Grain.HOUR.step);
            long start = new BucketStore(file)
                    .cover(Topic.SESSIONS_WATCHED, firstHour, Grain.SECOND)
                    .getFirst()
                    .time()
                    .start();
            return Optional.of(new Interval(start, buckets.get().end()));
        });
    }

    /** Every server that has been watched in the last seven days, in order. */
    public List<Subject> servers() throws IOException {
        return ask((_, names) -> names.servers().values().stream().sorted().toList());
    }

    public LoadChart load(Interval span, Subject scope, LoadDimension dimension, int mostSeries) throws IOException {
        return ask(
                (file, names) -> new LoadQuery(new BucketStore(file), names).run(span, scope, dimension, mostSeries));
    }

    public StatementTable statements(Interval span, Subject scope) throws IOException {
        return ask((file, names) -> new StatementQuery(new BucketStore(file), names, scope).run(span));
    }

    /** The kept moment that is nearest to the time. Older ones are thinned out, so see how near its own time is. */
    public Optional<SessionMoment> momentNear(long time) throws IOException {
        return moment("""
                SELECT began FROM (SELECT max(began) AS began FROM moment WHERE began <= ?1 UNION ALL SELECT min(began) FROM moment WHERE began >= ?1)
                WHERE began IS NOT NULL ORDER BY abs(began - ?1) LIMIT 1""", time);
    }

    public Optional<SessionMoment> momentBefore(long time) throws IOException {
        return moment("SELECT max(began) FROM moment WHERE began < ?1", time);
    }

    public Optional<SessionMoment> momentAfter(long time) throws IOException {
        return moment("SELECT min(began) FROM moment WHERE began > ?1", time);
    }

    private Optional<SessionMoment> moment(String whichOne, long time) throws IOException {
        return ask((file, names) -> file
                .list(
                        "SELECT began, data FROM moment WHERE began = (" + whichOne + ")",
                        row -> {
                            var stored = SessionCodec.decode(row.getBytes(2), SessionCodec.StoredMoment.class);
                            Map<Integer, Subject> servers = names.servers();
                            return new SessionMoment(
                                    row.getLong(1),
                                    new SessionCodec(names).seen(stored.sessions()),
                                    stored.unread().stream()
                                            .map(id -> servers.getOrDefault(id, Subject.CLUSTER))
                                            .toList(),
                                    stored.omitted());
                        },
                        time)
                .stream()
                .findFirst());
    }

    /** Those that overlap the span, in order. */
    public List<Blocking> blockings(Interval span, Subject scope) throws IOException {
        return ask((file, names) -> {
            var rows = file.list(
                    "SELECT began, ended, data FROM blocking WHERE ended > ? AND began < ? ORDER BY began",
                    row -> Map.entry(
                            new Interval(row.getLong(1), row.getLong(2)),
                            SessionCodec.decode(row.getBytes(3), SessionCodec.StoredBlocking.class)),
                    span.start(),
                    span.end());
            List<SeenSession> blockers = new SessionCodec(names)
                    .seen(rows.stream().map(row -> row.getValue().blocker()).toList());
            return IntStream.range(0, rows.size())
                    .mapToObj(i -> {
                        SessionCodec.StoredBlocking stored = rows.get(i).getValue();
                        return new Blocking(
                                blockers.get(i),
                                rows.get(i).getKey(),
                                stored.waiters(),
                                stored.worstAt(),
                                stored.inferred());
                    })
                    .filter(blocking -> scope.contains(blocking.blocker().server()))
                    .toList();
        });
    }

    public List<SeenDeadlock> deadlocks(Interval span, Subject scope) throws IOException {
        return ask((file, _) -> file
                .list(
                        "SELECT data FROM deadlock WHERE time > ? AND time <= ? ORDER BY time",
                        row -> SessionCodec.decode(row.getBytes(1), SeenDeadlock.class),
                        span.start(),
                        span.end())
                .stream()
                .filter(deadlock -> scope.contains(deadlock.server()))
                .toList());
    }

    /** In order. Time in which a gauge was not known has no point. */
    public Map<InnoDbGauge, List<GaugePoint>> gauges(Interval span, Subject scope) throws IOException {
        return ask((file, names) -> {
            BucketStore buckets = new BucketStore(file);
            ScopeFilter filter = new ScopeFilter(names, scope, false);
            Map<Integer, InnoDbGauge> gauges = new HashMap<>();
            names.labels()
                    .forEach((id, name) -> Stream.of(InnoDbGauge.values())
                            .filter(gauge -> gauge.name().equals(name))
                            .forEach(gauge -> gauges.put(id, gauge)));
            Map<InnoDbGauge, List<GaugePoint>> points = new EnumMap<>(InnoDbGauge.class);
            for (BucketStore.Bucket bucket :
                    buckets.cover(Topic.GAUGES, span, LoadQuery.grainFor(span, MOST_GAUGE_POINTS, Topic.GAUGES))) {
                Map<InnoDbGauge, Double> sums = new EnumMap<>(InnoDbGauge.class);
                buckets.read(Topic.GAUGES, bucket.id(), (label, server, values) -> {
                    InnoDbGauge gauge = gauges.get(label);
                    if (gauge != null && filter.has(server)) {
                        sums.merge(
                                gauge,
                                values[0] / 1000.0 / values[1],
                                gauge == InnoDbGauge.HISTORY_LENGTH ? Math::max : Double::sum);
                    }
                });
                sums.forEach((gauge, value) -> points.computeIfAbsent(gauge, _ -> new ArrayList<>())
                        .add(new GaugePoint(bucket.time(), value)));
            }
            return points;
        });
    }

    /** What could not be seen at some time in the span. */
    public List<Limited> limitations(Interval span) throws IOException {
        return ask((file, _) -> file.list(
                "SELECT problem, remedy, servers, max(ended) FROM limitation WHERE ended > ? AND began < ? GROUP BY problem ORDER BY problem",
                row -> new Limited(new Limitation(row.getString(1), row.getString(2)), row.getString(3)),
                span.start(),
                span.end()));
    }

    private synchronized <T> T ask(Question<T> question) throws IOException {
        if (closed) {
            throw new IOException("The history has been closed.");
        }
        try {
            Database file = database == null ? IncidentFile.open(folder) : database;
            database = file;
            List<T> answer = new ArrayList<>();
            file.inSnapshot(() -> answer.add(question.answer(file, new NameBook(file))));
            return answer.getFirst();
        } catch (SQLException | IOException e) {
            throw new IOException(
                    "%s cannot be read. %s".formatted(folder.resolve(IncidentFile.NAME), Words.reason(e)), e);
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        try {
            if (database != null) {
                database.close();
            }
        } catch (SQLException e) {
            System.getLogger(IncidentHistory.class.getName()).log(System.Logger.Level.DEBUG, "Closing the history", e);
        }
    }
}
