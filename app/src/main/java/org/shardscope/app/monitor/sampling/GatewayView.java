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
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Readings;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/**
 * What vtgate tells of the tablets over SQL.
 *
 * @param lagRows of {@code SHOW VITESS_REPLICATION_STATUS}
 * @param thresholds of lag, for each keyspace whose throttler is on and judges by lag
 */
record GatewayView(List<TabletState> tablets, List<Map<String, String>> lagRows, Map<String, Double> thresholds) {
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

    private static Subject subject(Map<String, String> row) {
        return new Subject(
                row.getOrDefault("Keyspace", ""), row.getOrDefault("Shard", ""), row.getOrDefault("Alias", ""));
    }

    /** The readings of every tablet and shard. */
    Map<Subject, Readings> readings() {
        Map<Subject, Figure> lags = new HashMap<>();
        lagRows.forEach(row -> lags.put(subject(row), SqlPoller.lag(row.get("ReplicationLag"))));
        Map<Subject, Readings> subjects = new HashMap<>();
        tablets.stream()
                .collect(Collectors.groupingBy(tablet -> tablet.subject().parent()))
                .forEach((shard, members) -> {
                    List<Figure> ofReplicas = new ArrayList<>();
                    for (TabletState tablet : members) {
                        Figure lag = lags.getOrDefault(tablet.subject(), Figure.MISSING);
                        List<TabletState> alike = members.stream()
                                .filter(other -> other.role().equals(tablet.role()))
                                .toList();
                        // vtgate asks any serving tablet of the type, so with several a row may hold a neighbour's
                        // answer.
                        subjects.put(
                                tablet.subject(),
                                new Readings(
                                        tablet.role().equals(TabletState.PRIMARY)
                                                ? Map.of()
                                                : Map.of(Measure.LAG, alike.size() == 1 ? lag : Figure.MISSING)));
                        if (tablet.role().equals(TabletState.REPLICA)) {
                            ofReplicas.add(
                                    tablet.condition() == Condition.SERVING || alike.size() == 1
                                            ? lag
                                            : Figure.MISSING);
                        }
                    }
                    Map<Measure, Figure> figures = new HashMap<>();
                    if (!ofReplicas.isEmpty()) {
                        figures.put(Measure.LAG, Figure.worst(ofReplicas));
                    }
                    Optional.ofNullable(thresholds.get(shard.keyspace()))
                            .ifPresent(threshold -> figures.put(Measure.LAG.threshold(), Figure.of(threshold)));
                    subjects.put(shard, new Readings(figures));
                });
        return subjects;
    }
}
