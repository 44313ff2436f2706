package org.shardscope.app.monitor.sampling;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.sql.OwnStatements;
import org.shardscope.client.tablet.GatewayVars;
import org.shardscope.client.tablet.Timing;

class GatewayLoadTest {
    private static final long SECOND = 1_000_000_000;

    private final OwnStatements own = new OwnStatements();
    private final GatewayLoad load = new GatewayLoad(own, Duration.ofSeconds(3));
    private final List<String> restarted = new ArrayList<>();
    private long now = 1000;

    /** One that started at that second, has served at this rate since, and answers so many milliseconds late. */
    private Optional<GatewayLoad.Counted> gateway(long started, long qps, long lateMillis) {
        long read = now * SECOND + lateMillis * 1_000_000;
        long uptime = read - started * SECOND;
        long count = uptime * qps / SECOND;
        return Optional.of(new GatewayLoad.Counted(
                now * SECOND,
                new GatewayVars(
                        Map.of("shop", new Timing(count, count * 2_000_000, 0)), Map.of(), OptionalLong.of(uptime)),
                read));
    }

    private double qps(Map<String, Optional<GatewayLoad.Counted>> answers) {
        now += 3;
        return Rates.figures(load.next(answers, Set.of(Subject.CLUSTER), restarted::add)
                        .get(Subject.CLUSTER))
                .get(Measure.QPS)
                .mean();
    }

    @Test
    void aSumIsWholeOrAbsent() {
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "b", gateway(500, 40, 0))))
                .isNaN();
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "b", gateway(500, 40, 0))))
                .isEqualTo(140);
        assertThat(qps(Map.of("a", gateway(1, 100, 1500), "b", gateway(500, 40, 0))))
                .as("late")
                .isCloseTo(140, within(0.5));
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "b", Optional.empty())))
                .as("missed")
                .isNaN();
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "b", gateway(500, 40, 0))))
                .as("back")
                .isNaN();
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "b", gateway(500, 40, 0))))
                .isEqualTo(140);

        long restart = now - 1;
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "b", gateway(restart, 40, 0))))
                .as("restarted")
                .isNaN();
        assertThat(restarted).containsExactly("b");
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "b", gateway(restart, 40, 0))))
                .isEqualTo(140);

        assertThat(qps(Map.of("a", gateway(1, 100, 0), "b", gateway(restart, 40, 0), "c", gateway(2, 7, 0))))
                .as("added")
                .isNaN();
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "c", gateway(2, 7, 0))))
                .as("removed")
                .isNaN();
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "c", gateway(2, 7, 0)))).isEqualTo(107);

        IntStream.range(0, 6).forEach(_ -> own.note("shop", "SELECT 1"));
        assertThat(qps(Map.of("a", gateway(1, 100, 0), "c", gateway(2, 7, 0))))
                .as("less its own")
                .isEqualTo(105);
    }
}
