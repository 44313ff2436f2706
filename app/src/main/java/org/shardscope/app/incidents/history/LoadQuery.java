package org.shardscope.app.incidents.history;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntBinaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.WaitKind;
import org.shardscope.client.support.LongRows;

/** Works out a {@link LoadChart}. */
record LoadQuery(BucketStore buckets, NameBook names) {
    private static final int MOST_POINTS = 1100;

    /** One point's time, and for how long its servers were watched. */
    private static final class Slot {
        final Interval time;
        final long[] known;
        long asked;
        double[] millis = new double[0];

        Slot(Interval time, int servers) {
            this.time = time;
            known = new long[servers];
        }

        long watched() {
            return Arrays.stream(known).max().orElse(0);
        }
    }

    static Grain grainFor(Interval span, int mostPoints, Topic topic) {
        return Stream.of(Grain.values())
                .filter(grain -> grain.step >= topic.finest().step && span.length() / grain.step <= mostPoints)
                .findFirst()
                .orElse(Grain.HOUR);
    }

    LoadChart run(Interval span, Subject scope, LoadDimension dimension, int mostSeries)
            throws SQLException, IOException {
        ScopeFilter filter = new ScopeFilter(names, scope, dimension == LoadDimension.STATEMENT);
        Grain grain = grainFor(span, MOST_POINTS, dimension.topic);
        TreeMap<Long, Slot> slots = slots(span, grain, filter);
        if (slots.isEmpty()) {
            return new LoadChart(List.of(), List.of());
        }
        Interval covered = new Interval(
                Math.min(span.start(), slots.firstKey()),
                Math.max(span.end(), slots.lastEntry().getValue().time.end()));
        IntBinaryOperator keyOf = dimension == LoadDimension.SHARD ? byPlace(filter) : filter::label;
        List<BucketStore.Bucket> found = buckets.cover(dimension.topic, covered, grain);

        LongRows weights = new LongRows(1);
        for (BucketStore.Bucket bucket : buckets.cover(dimension.topic, covered, Grain.HOUR)) {
            buckets.read(dimension.topic, bucket.id(), (label, server, values) -> {
                int key = keyOf.applyAsInt(label, server);
                if (key != ScopeFilter.OUTSIDE) {
                    int row = weights.row(key);
                    weights.set(row, 0, weights.get(row, 0) + values[0]);
                }
            });
        }
        List<Integer> top = IntStream.range(0, weights.size())
                .boxed()
                .filter(row -> weights.key(row) != ScopeFilter.REST)
                .sorted(Comparator.comparingLong((Integer row) -> weights.get(row, 0))
                        .reversed())
                .limit(mostSeries)
                .map(row -> (int) weights.key(row))
                .toList();
        int width = top.size() + (weights.size() > top.size() ? 1 : 0);
        LongRows columns = new LongRows(0);
        top.forEach(columns::row);
        slots.values().forEach(slot -> slot.millis = new double[width]);
        for (BucketStore.Bucket bucket : found) {
            Map.Entry<Long, Slot> slot = slots.floorEntry(bucket.time().start());
            if (slot != null && bucket.time().start() < slot.getValue().time.end()) {
                double[] millis = slot.getValue().millis;
                buckets.read(dimension.topic, bucket.id(), (label, server, values) -> {
                    int key = keyOf.applyAsInt(label, server);
                    if (key != ScopeFilter.OUTSIDE) {
                        int column = columns.find(key);
                        millis[column < 0 ? width - 1 : column] += values[0];
                    }
                });
            }
        }
        List<Slot> watched =
                slots.values().stream().filter(slot -> slot.watched() > 0).toList();
        double time = watched.stream().mapToLong(Slot::watched).sum();
        List<Double> means = IntStream.range(0, width)
                .mapToObj(column -> watched.stream()
                                .mapToDouble(slot -> slot.millis[column])
                                .sum()
                        / time)
                .toList();
        return new LoadChart(
                series(dimension, top, means, filter),
                watched.stream().map(LoadQuery::point).toList());
    }

    private static LoadChart.Point point(Slot slot) {
        long watched = slot.watched();
        return new LoadChart.Point(
                slot.time,
                Arrays.stream(slot.millis)
                        .map(millis -> millis / watched)
                        .boxed()
                        .toList(),
                Arrays.stream(slot.known).sum() >= slot.asked);
    }

    /** Finer buckets that are not summed yet make one point together. */
    private TreeMap<Long, Slot> slots(Interval span, Grain grain, ScopeFilter filter) throws SQLException, IOException {
        TreeMap<Long, Slot> slots = new TreeMap<>();
        for (BucketStore.Bucket bucket : buckets.cover(Topic.SESSIONS_WATCHED, span, grain)) {
            long start = bucket.time().length() >= grain.step
                    ? bucket.time().start()
                    : grain.startOf(bucket.time().start());
            Slot slot = slots.computeIfAbsent(
                    start,
                    _ -> bucket.time().length() >= grain.step
                            ? new Slot(bucket.time(), filter.serverCount())
                            : new Slot(
                                    new Interval(
                                            Math.max(
                                                    start,
                                                    Math.min(
                                                            span.start(),
                                                            bucket.time().start())),
                                            Math.min(
                                                    start + grain.step,
                                                    Math.max(
                                                            span.end(),
                                                            bucket.time().end()))),
                                    filter.serverCount()));
            buckets.read(Topic.SESSIONS_WATCHED, bucket.id(), (_, server, values) -> {
                if (filter.has(server)) {
                    slot.known[server] += values[0];
                    slot.asked += values[1];
                }
            });
        }
        TreeMap<Long, Slot> byStart = new TreeMap<>();
        slots.values().forEach(slot -> byStart.put(slot.time.start(), slot));
        return byStart;
    }

    /** A place is known by the first of its servers. */
    private static IntBinaryOperator byPlace(ScopeFilter filter) {
        Map<Subject, Integer> first = new HashMap<>();
        int[] keys = IntStream.range(0, filter.serverCount())
                .map(server -> filter.has(server)
                        ? first.computeIfAbsent(filter.place(server), _ -> server)
                        : ScopeFilter.OUTSIDE)
                .toArray();
        return (_, server) -> keys[server];
    }

    private List<LoadChart.Series> series(
            LoadDimension dimension, List<Integer> top, List<Double> means, ScopeFilter filter)
            throws SQLException, IOException {
        Map<Integer, WatchedStatement> statements =
                dimension == LoadDimension.STATEMENT ? names.statements(top) : Map.of();
        Map<Integer, String> labels = names.labels();
        List<LoadChart.Series> series = new ArrayList<>();
        for (int key : top) {
            String label = labels.getOrDefault(key, NameBook.OTHERS);
            Optional<WatchedStatement> statement = Optional.ofNullable(statements.get(key));
            String name =
                    switch (dimension) {
                        case STATEMENT ->
                            statement.orElse(WatchedStatement.OTHERS).text();
                        case SHARD -> filter.place(key).name();
                        case WAIT ->
                            Stream.of(WaitKind.values())
                                    .filter(kind -> kind.name().equals(label))
                                    .map(WaitKind::title)
                                    .findFirst()
                                    .orElse(label);
                        case USER, TAG -> label;
                    };
            series.add(new LoadChart.Series(
                    name,
                    statement,
                    dimension == LoadDimension.SHARD ? Optional.of(filter.place(key)) : Optional.empty(),
                    means.get(series.size())));
        }
        if (means.size() > top.size()) {
            series.add(new LoadChart.Series(NameBook.OTHERS, Optional.empty(), Optional.empty(), means.getLast()));
        }
        return series;
    }
}
