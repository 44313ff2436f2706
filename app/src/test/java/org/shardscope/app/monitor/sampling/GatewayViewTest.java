package org.shardscope.app.monitor.sampling;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.shardscope.app.monitor.sampling.GatewayProcess.Identity;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Gap;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;

/** The cells are shaped as vtgate 24 gave them. */
class GatewayViewTest {
    private static final Subject SHARD = new Subject("suite", "-80", "");
    private static final long SECOND = 1_000_000_000;

    private final Map<Subject, Reason> unnamed = new HashMap<>();

    private static Map<String, String> row(String alias, String applier, String error, String lag) {
        return Map.of(
                "Keyspace",
                "suite",
                "Shard",
                "-80",
                "Alias",
                alias,
                "ReplicationLag",
                lag,
                "ReplicationHealth",
                "{\"EventStreamRunning\":\"Yes\",\"EventApplierRunning\":\"%s\",\"LastError\":\"%s\"}"
                        .formatted(applier, error));
    }

    private Frame frame(List<Map<String, String>> rows) {
        List<TabletState> tablets = rows.stream()
                .map(row -> new TabletState(
                        SHARD.withTablet(row.get("Alias")), "replica", TabletState.Condition.SERVING, ""))
                .toList();
        return new Frame(
                new Interval(0, 1),
                new GatewayView(tablets, GatewayView.healths(rows), false, Map.of()).readings(unnamed));
    }

    @Test
    void aBrokenReplicaHasItsErrorWithoutValuesAndNoLag() {
        Frame frame = frame(List.of(row(
                "a", "No", "Duplicate entry 'o'\"neil' for key 'PRIMARY'. Query: 'insert into t values (1)'", "12")));
        assertThat(frame.figure(SHARD, Measure.LAG)).isEqualTo(Figure.of(Gap.STOPPED));
        assertThat(frame.stalls(SHARD).values())
                .containsExactly(new Reason.Stall(
                        "a", Reason.Stall.Kind.BROKEN, "Duplicate entry '…' for key 'PRIMARY'. Query: …"));
    }

    @Test
    void amongSeveralReplicasAStallIsTheShardsAndOutlastsARoundThatMissesIt() {
        assertThat(frame(List.of(row("a", "No", "", "NULL"), row("b", "Yes", "", "0")))
                        .stalls(SHARD))
                .containsOnlyKeys(SHARD);
        assertThat(frame(List.of(row("a", "Yes", "", "0"), row("b", "Yes", "", "0")))
                        .figure(SHARD, Measure.LAG))
                .isEqualTo(Figure.of(Gap.STOPPED));
    }

    @Test
    void vtgatesThatStartedSecondsApartAreNotTakenForOne() {
        GatewayProcess process = new GatewayProcess();
        List<Identity> seen = new ArrayList<>();
        long now = 1000 * SECOND;
        for (long started : new long[] {0, 0, 2, 0, 0, 1016}) {
            now += 3 * SECOND;
            seen.add(process.identify(now, now + SECOND / 10, now - started * SECOND));
        }
        assertThat(seen)
                .containsExactly(
                        Identity.SAME,
                        Identity.SAME,
                        Identity.OTHER,
                        Identity.OTHER,
                        Identity.SAME,
                        Identity.RESTARTED);
        assertThat(process.isOneOfSeveral()).isTrue();
    }
}
