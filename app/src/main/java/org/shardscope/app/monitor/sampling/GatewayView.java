package org.shardscope.app.monitor.sampling;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.shardscope.app.monitor.sampling.TabletState.Condition;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/**
 * What vtgate tells of the tablets over SQL.
 *
 * @param exact whether each health is known to be its own tablet's
 * @param thresholds of lag, for each keyspace whose throttler is on and judges by lag
 */
record GatewayView(
        List<TabletState> tablets, Map<Subject, ReplicaHealth> healths, boolean exact, Map<String, Double> thresholds) {
    static List<TabletState> tablets(SqlSession session) throws SqlFailure {
        return SqlPoller.rows(session, "SHOW VITESS_TABLETS").stream()
                .map(row -> new TabletState(
                        subject(row),
                        row.getOrDefault("TabletType", "").toLowerCase(Locale.ROOT),
                        "SERVING".equals(row.get("State")) ? Condition.SERVING : Condition.NOT_SERVING,
                        ""))
                .sorted(Comparator.comparing(TabletState::subject))
                .toList();
    }

    /** From the rows of {@code SHOW VITESS_REPLICATION_STATUS}. */
    static Map<Subject, ReplicaHealth> healths(List<Map<String, String>> rows) {
        Map<Subject, ReplicaHealth> healths = new HashMap<>();
        rows.forEach(row -> healths.put(subject(row), ReplicaHealth.ofGatewayRow(row)));
        return healths;
    }

    private static Subject subject(Map<String, String> row) {
        return new Subject(
                row.getOrDefault("Keyspace", ""), row.getOrDefault("Shard", ""), row.getOrDefault("Alias", ""));
    }

    /**
     * The readings of every tablet and shard.
     *
     * @param unnamed by shard, the recent stalls of which vtgate did not say on which replica; new ones are added
     */
    Map<Subject, Readings> readings(Map<Subject, Reason> unnamed) {
        Map<Subject, Readings> subjects = new HashMap<>();
        tablets.stream()
                .collect(Collectors.groupingBy(tablet -> tablet.subject().parent()))
                .forEach((shard, members) -> {
                    List<Figure> ofReplicas = new ArrayList<>();
                    List<Reason> stalls = new ArrayList<>();
                    for (TabletState tablet : members) {
                        Optional<ReplicaHealth> health = Optional.ofNullable(healths.get(tablet.subject()));
                        Figure lag = health.map(ReplicaHealth::lag).orElse(Figure.MISSING);
                        // vtgate asks any serving tablet of the type, so with several a row may hold a neighbour's
                        // answer.
                        boolean alone = exact
                                || members.stream()
                                                .filter(other -> other.role().equals(tablet.role()))
                                                .count()
                                        == 1;
                        health.flatMap(known ->
                                        known.reason(alone ? tablet.subject().tablet() : ""))
                                .ifPresent(alone ? stalls::add : stall -> unnamed.put(shard, stall));
                        subjects.put(
                                tablet.subject(),
                                tablet.role().equals(TabletState.PRIMARY)
                                        ? Readings.NONE
                                        : new Readings(Map.of(Measure.LAG, alone ? lag : Figure.MISSING)));
                        if (tablet.role().equals(TabletState.REPLICA)) {
                            ofReplicas.add(tablet.condition() == Condition.SERVING || alone ? lag : Figure.MISSING);
                        }
                    }
                    Optional.ofNullable(unnamed.get(shard)).ifPresent(stall -> {
                        stalls.add(stall);
                        ofReplicas.add(Figure.of(Gap.STOPPED));
                    });
                    Map<Measure, Figure> figures = new HashMap<>();
                    if (!ofReplicas.isEmpty()) {
                        figures.put(Measure.LAG, Figure.worst(ofReplicas));
                        figures.put(Measure.LAG_BY_SERVER, Figure.of(1));
                    }
                    Optional.ofNullable(thresholds.get(shard.keyspace()))
                            .ifPresent(threshold -> figures.put(Measure.LAG.threshold(), Figure.of(threshold)));
                    subjects.put(shard, new Readings(figures, stalls));
                });
        return subjects;
    }
}
