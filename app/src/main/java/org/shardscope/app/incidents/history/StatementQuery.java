package org.shardscope.app.incidents.history;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;

/** Works out a {@link StatementTable}. */
final class StatementQuery {
    private static final int SPARKLINE_POINTS = 40;
    /** More buckets than this are slow to read when each has ten thousand statements. */
    private static final int MOST_BUCKETS = 200;

    /** One statement's figures while they are added up. */
    private static final class Sum {
        final long[] values;
        final float[] sparkline;
        float @Nullable [] byServer;

        Sum(int columns, int points) {
            values = new long[columns];
            sparkline = new float[points];
        }
    }

    /** The sums by statement id, in whose first column {@code unit} makes a second. */
    private record Sums(Map<Integer, Sum> byId, BitSet watched, long watchedMillis, double unit) {}

    private final BucketStore buckets;
    private final NameBook names;
    private final ScopeFilter filter;

    StatementQuery(BucketStore buckets, NameBook names, Subject scope) throws SQLException, IOException {
        this.buckets = buckets;
        this.names = names;
        filter = new ScopeFilter(names, scope, true);
    }

    StatementTable run(Interval span) throws SQLException, IOException {
        Grain grain = LoadQuery.grainFor(span, MOST_BUCKETS, Topic.STATEMENTS);
        List<BucketStore.Bucket> found = buckets.cover(Topic.STATEMENTS_WATCHED, span, grain);
        Interval covered = found.isEmpty()
                ? span
                : new Interval(
                        Math.min(span.start(), found.getFirst().time().start()),
                        Math.max(span.end(), found.getLast().time().end()));
        int points = Math.clamp(covered.length() / grain.step, 1, SPARKLINE_POINTS);
        Sums now = sum(Topic.STATEMENTS, covered, grain, points);
        Sums active = sum(Topic.LOAD_BY_STATEMENT, span, grain, points);
        // It ends where this one's first bucket begins, so that no bucket is in both.
        long start = Grain.TEN_SECONDS.startOf(covered.start());
        Sums before = sum(Topic.STATEMENTS, new Interval(start - covered.length(), start), Grain.HOUR, 1);

        Set<Integer> ids = new HashSet<>(now.byId().keySet());
        ids.addAll(active.byId().keySet());
        Map<Integer, WatchedStatement> statements = names.statements(ids);
        List<StatementTable.Row> rows = new ArrayList<>();
        for (int id : ids) {
            Optional<Sum> totals = Optional.ofNullable(now.byId().get(id));
            Optional<Sum> seen = Optional.ofNullable(active.byId().get(id));
            Sum shown = totals.or(() -> seen).orElseThrow();
            BitSet watched = (totals.isPresent() ? now : active).watched();
            double unit = (totals.isPresent() ? now : active).unit();
            rows.add(new StatementTable.Row(
                    statements.getOrDefault(id, WatchedStatement.OTHERS),
                    totals.map(StatementQuery::totals),
                    Optional.ofNullable(before.byId().get(id)).map(StatementQuery::totals),
                    seen.map(sum -> sum.values[0] / active.unit()).orElse(0.0),
                    () -> IntStream.range(0, points)
                            .mapToDouble(point -> watched.get(point) ? shown.sparkline[point] / unit : Double.NaN)
                            .toArray(),
                    () -> spread(shown, unit)));
        }
        rows.sort(Comparator.comparingDouble(StatementTable.Row::weight).reversed());
        return new StatementTable(
                covered, rows, !now.watched().isEmpty(), (double) before.watchedMillis() / covered.length());
    }

    private Sums sum(Topic topic, Interval span, Grain grain, int points) throws SQLException, IOException {
        BitSet watched = new BitSet();
        long watchedMillis = 0;
        Topic watching = topic == Topic.STATEMENTS ? Topic.STATEMENTS_WATCHED : Topic.SESSIONS_WATCHED;
        for (BucketStore.Bucket bucket : buckets.cover(watching, span, grain)) {
            double[] shares = shares(bucket.time(), span, points);
            long[] longest = {0};
            buckets.read(
                    watching,
                    bucket.id(),
                    (_, server, values) -> longest[0] = Math.max(longest[0], filter.has(server) ? values[0] : 0));
            watchedMillis += longest[0];
            for (int point = 0; point < points; point++) {
                watched.set(point, watched.get(point) || (longest[0] > 0 && shares[point] > 0));
            }
        }
        List<@Nullable Sum> sums = new ArrayList<>();
        for (BucketStore.Bucket bucket : buckets.cover(topic, span, grain)) {
            double[] shares = shares(bucket.time(), span, points);
            int[] touched = IntStream.range(0, points)
                    .filter(point -> shares[point] > 0)
                    .toArray();
            buckets.read(topic, bucket.id(), (label, server, values) -> {
                int id = filter.label(label, server);
                if (id != ScopeFilter.OUTSIDE) {
                    Sum sum = sumOf(sums, id, topic, points);
                    add(sum, server, values);
                    for (int point : touched) {
                        sum.sparkline[point] += (float) (values[0] * shares[point]);
                    }
                }
            });
        }
        Map<Integer, Sum> byId = new HashMap<>();
        for (int id = 0; id < sums.size(); id++) {
            Sum sum = sums.get(id);
            if (sum != null) {
                byId.put(id, sum);
            }
        }
        return new Sums(byId, watched, watchedMillis, topic == Topic.STATEMENTS ? 1e6 : 1e3);
    }

    private static Sum sumOf(List<@Nullable Sum> sums, int id, Topic topic, int points) {
        while (sums.size() <= id) {
            sums.add(null);
        }
        Sum sum = sums.get(id);
        if (sum == null) {
            sum = new Sum(topic.columns, points);
            sums.set(id, sum);
        }
        return sum;
    }

    private void add(Sum sum, int server, long[] values) {
        for (int column = 0; column < values.length; column++) {
            sum.values[column] = column == Topic.P99
                    ? Math.max(sum.values[column], values[column])
                    : sum.values[column] + values[column];
        }
        if (server != Tally.ANY) {
            if (sum.byServer == null) {
                sum.byServer = new float[filter.serverCount()];
            }
            sum.byServer[server] += (float) values[0];
        }
    }

    /** How much of a bucket lies in each part of the span. Shared out, a steady load draws a level line. */
    private static double[] shares(Interval bucket, Interval span, int points) {
        double part = (double) span.length() / points;
        double start = Math.max(bucket.start(), span.start()) - (double) span.start();
        double end = Math.min(bucket.end(), span.end()) - (double) span.start();
        return IntStream.range(0, points)
                .mapToDouble(point ->
                        Math.max(0, Math.min(end, (point + 1) * part) - Math.max(start, point * part)) / (end - start))
                .toArray();
    }

    private Map<Subject, Double> spread(Sum sum, double unit) {
        Map<Subject, Double> seconds = new TreeMap<>();
        for (int server = 0; sum.byServer != null && server < sum.byServer.length; server++) {
            if (sum.byServer[server] > 0) {
                seconds.merge(filter.place(server), sum.byServer[server] / unit, Double::sum);
            }
        }
        return seconds;
    }

    private static StatementTable.Totals totals(Sum sum) {
        long[] values = sum.values;
        return new StatementTable.Totals(
                values[1],
                values[0] / 1e6,
                values[2],
                values[3],
                values[4],
                values[Topic.P99] == 0 ? Double.NaN : values[Topic.P99] / 1e6);
    }
}
