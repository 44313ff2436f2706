package org.shardscope.engine.tablet;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.shardscope.engine.tablet.CheckResult.Code;
import org.shardscope.engine.tablet.CheckResult.Scope;
import org.shardscope.engine.tablet.CheckResult.Verdict;
import org.shardscope.engine.tablet.Reading.Failed;
import org.shardscope.engine.tablet.Reading.Measured;

class ThrottlerTest {
    private static Verdict check(Reading shardLag, Scope scope, String... metrics) {
        return new Throttler(() -> new Measured(0.1), () -> shardLag)
                .check("job", scope, List.of(metrics))
                .decisive();
    }

    @Test
    void refusesOnlyAboveTheThreshold() {
        assertThat(check(new Measured(1), Scope.SHARD, "lag").code()).isEqualTo(Code.OK);
        assertThat(check(new Measured(1.001), Scope.SHARD, "lag"))
                .isEqualTo(new Verdict("lag", Scope.SHARD, Code.THRESHOLD_EXCEEDED, 1.001, 1, "threshold exceeded"));
    }

    @Test
    void aPrefixDoesNotChangeTheScope() {
        assertThat(check(new Measured(9), Scope.SELF, "shard/lag"))
                .isEqualTo(new Verdict("lag", Scope.SELF, Code.OK, 0.1, 1, ""));
    }

    @Test
    void oneUnknownMetricRefusesTheCheck() {
        assertThat(check(new Measured(0), Scope.SHARD, "nope", "lag").code()).isEqualTo(Code.UNKNOWN_METRIC);
    }

    @Test
    void oneFailedProbeOutweighsEveryValue() {
        Reading failed = new Failed("down");
        assertThat(Reading.worse(new Measured(99), failed)).isEqualTo(failed);
        assertThat(Reading.worse(failed, new Measured(99))).isEqualTo(failed);
        assertThat(check(failed, Scope.SHARD, "lag").code()).isEqualTo(Code.INTERNAL_ERROR);
    }

    @Test
    void remembersOnlyTheLatestApps() {
        Throttler throttler = new Throttler(() -> new Measured(0), () -> new Measured(0));
        for (int i = 0; i < 500; i++) {
            throttler.check("job" + i, Scope.SHARD, List.of("lag"));
        }
        assertThat(throttler.status().recentApps()).hasSize(100).containsKey("job499");
    }
}
