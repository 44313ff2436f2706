package org.shardscope.app.incidents.report;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.incidents.history.IncidentHistory;
import org.shardscope.app.incidents.history.LoadChart;
import org.shardscope.app.incidents.history.LoadDimension;
import org.shardscope.app.incidents.history.StatementTable;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.SeenDeadlock;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.history.Selection;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.InnoDbGauge;

/**
 * All that a report says about a span.
 *
 * @param frames the Monitor's figures for the cluster and its shards
 */
public record SpanReport(
        Interval span,
        Map<LoadDimension, LoadChart> load,
        StatementTable statements,
        List<Blocking> blockings,
        List<SeenDeadlock> deadlocks,
        Map<InnoDbGauge, List<IncidentHistory.GaugePoint>> gauges,
        List<Frame> frames,
        List<Event> events,
        List<IncidentHistory.Limited> limitations) {
    static final int MOST_SERIES = 7;

    private static final Set<Measure> MEASURES = Set.of(Measure.QPS, Measure.LAG, Measure.THROTTLED);

    /** Blocks. */
    public static SpanReport read(History monitor, IncidentHistory incidents, Interval span)
            throws IOException, InterruptedException {
        Map<LoadDimension, LoadChart> load = new EnumMap<>(LoadDimension.class);
        for (LoadDimension dimension : LoadDimension.values()) {
            load.put(dimension, incidents.load(span, Subject.CLUSTER, dimension, MOST_SERIES));
        }
        List<Frame> frames = monitor.read(
                span,
                new Selection(
                        subject -> subject.depth() == Subject.Depth.CLUSTER || subject.depth() == Subject.Depth.SHARD,
                        (subject, measure) -> subject.equals(Subject.CLUSTER)
                                ? MEASURES.contains(measure)
                                : measure.equals(Measure.THROTTLED)));
        return new SpanReport(
                span,
                load,
                incidents.statements(span, Subject.CLUSTER),
                incidents.blockings(span, Subject.CLUSTER),
                incidents.deadlocks(span, Subject.CLUSTER),
                incidents.gauges(span, Subject.CLUSTER),
                frames,
                monitor.events(span),
                incidents.limitations(span));
    }

    /** One page that needs no other file, and runs no script. */
    public String html() {
        return new ReportPage(this).render();
    }

    public String json() {
        return ReportJson.of(this);
    }

    boolean sessionsWatched() {
        return load.values().stream().anyMatch(chart -> !chart.points().isEmpty());
    }

    /** @param app empty for any */
    record Throttling(Subject shard, Interval time, String app, String cause) {}

    /** Each unbroken stretch in which a shard held an app back. */
    List<Throttling> throttling() {
        List<Throttling> all = new ArrayList<>();
        Map<Subject, Integer> latest = new HashMap<>();
        for (Frame frame : frames) {
            frame.subjects().forEach((shard, readings) -> {
                if (shard.depth() != Subject.Depth.SHARD || !frame.throttled(shard)) {
                    return;
                }
                Integer last = latest.get(shard);
                if (last != null && all.get(last).time().end() >= frame.time().start()) {
                    Throttling before = all.get(last);
                    all.set(
                            last,
                            new Throttling(
                                    shard,
                                    new Interval(
                                            before.time().start(), frame.time().end()),
                                    before.app(),
                                    before.cause()));
                } else {
                    Optional<Reason> reason = readings.reasons().stream().max(Comparator.comparing(Reason::refused));
                    latest.put(shard, all.size());
                    all.add(new Throttling(
                            shard,
                            frame.time(),
                            reason.map(Reason::app).orElse(""),
                            reason.map(SpanReport::cause).orElse("")));
                }
            });
        }
        return all;
    }

    private static String cause(Reason reason) {
        return switch (reason.cause()) {
            case Reason.Over over ->
                "%s was %s, over %s"
                        .formatted(
                                over.metric(),
                                Figures.text(Measure.metric(over.metric()), over.value()),
                                Figures.round(Measure.metric(over.metric()), over.threshold()));
            case Reason.Rule rule -> Figures.rule(rule.rule());
            case Reason.Stall stall -> "Replication " + stall.kind().predicate();
            case Reason.Other _ -> "";
        };
    }
}
