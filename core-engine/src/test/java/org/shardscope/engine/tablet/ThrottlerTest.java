package org.shardscope.engine.tablet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.AppRules;
import org.shardscope.client.throttler.AppRules.Standing;
import org.shardscope.client.throttler.CheckResult.Code;
import org.shardscope.client.throttler.CheckResult.Verdict;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.client.throttler.Metric;
import org.shardscope.client.throttler.Scope;
import org.shardscope.client.throttler.ShardAnswer;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.engine.tablet.MetricReading.Failed;
import org.shardscope.engine.tablet.MetricReading.Measured;

class ThrottlerTest {
    private static final Instant LATER = Instant.parse("9000-01-01T00:00:00Z");
    private static final AppRule EXEMPT = new AppRule("a", 0, LATER, true);

    /** The tablet's own metrics are all 0.1; the shard's lag is as given, and its other metrics are 500. */
    private static Throttler throttler(ThrottlerConfig config, MetricReading shardLag) {
        return new Throttler(
                () -> config, _ -> new Measured(0.1), metric -> metric == Metric.LAG ? shardLag : new Measured(500));
    }

    private static Verdict check(MetricReading shardLag, Scope scope, String... metrics) {
        return throttler(ThrottlerConfig.DEFAULT, shardLag)
                .check("job", Optional.of(scope), List.of(metrics))
                .decisive();
    }

    private static ThrottlerConfig withRules(Map<String, AppRule> rules) {
        return new ThrottlerConfig(true, 1, "", Map.of(), new AppRules(rules), Map.of());
    }

    private static AppRule ratio(double ratio) {
        return new AppRule("a", ratio, LATER, false);
    }

    private static Standing standing(String app, Map<String, AppRule> rules) {
        return new AppRules(rules).standingOf(app, Instant.now());
    }

    @Test
    void refusesOnlyAboveTheThreshold() {
        assertThat(check(new Measured(1), Scope.SHARD, "lag").code()).isEqualTo(Code.OK);
        assertThat(check(new Measured(1.001), Scope.SHARD, "lag"))
                .isEqualTo(new Verdict("lag", Scope.SHARD, Code.THRESHOLD_EXCEEDED, 1.001, 1, "threshold exceeded"));
    }

    @Test
    void aPrefixDoesNotChangeAGivenScope() {
        assertThat(check(new Measured(9), Scope.SELF, "shard/lag"))
                .isEqualTo(new Verdict("lag", Scope.SELF, Code.OK, 0.1, 1, ""));
    }

    @Test
    void oneUnknownMetricRefusesTheCheck() {
        assertThat(check(new Measured(0), Scope.SHARD, "nope", "lag").code()).isEqualTo(Code.UNKNOWN_METRIC);
    }

    @Test
    void oneFailedProbeOutweighsEveryValue() {
        MetricReading failed = new Failed("down");
        assertThat(MetricReading.worse(new Measured(99), failed)).isEqualTo(failed);
        assertThat(MetricReading.worse(failed, new Measured(99))).isEqualTo(failed);
        assertThat(check(failed, Scope.SHARD, "lag").code()).isEqualTo(Code.INTERNAL_ERROR);
    }

    @Test
    void remembersOnlyTheLatestApps() {
        Throttler throttler = throttler(ThrottlerConfig.DEFAULT, new Measured(0));
        for (int i = 0; i < 500; i++) {
            throttler.check("job" + i);
        }
        assertThat(throttler.status().recentApps()).hasSize(100).containsKey("job499");
    }

    @Test
    void anAppIsCheckedOnTheMetricsOfItsPartsOrElseOfAll() {
        Map<String, List<String>> assigned = Map.of(
                "a", List.of("threads_running"), "b", List.of("shard/threads_running"), "all", List.of("loadavg"));
        Throttler throttler =
                throttler(new ThrottlerConfig(true, 1, "", Map.of(), AppRules.NONE, assigned), new Measured(9));
        assertThat(throttler.check("x:a").granted()).isTrue();
        assertThat(throttler.check("a:b").summary())
                .isEqualTo(
                        "a:b is denied access due to shard/threads_running metric value 500 exceeding threshold 100");
        assertThat(throttler.check("other").decisive().metric()).isEqualTo("loadavg");
        assertThat(throttler.check("vitess").verdicts())
                .extracting(Verdict::metric)
                .isEqualTo(Metric.NAMES);
    }

    @Test
    void aCustomQueryTakesOverTheDefaultMetricAndItsThreshold() {
        ThrottlerConfig config =
                new ThrottlerConfig(true, 0.05, "SELECT 1", Map.of("lag", 7.0), AppRules.NONE, Map.of());
        assertThat(throttler(config, new Measured(0)).check("job").decisive())
                .isEqualTo(Verdict.measured("custom", Scope.SELF, 0.1, 0.05));
        assertThat(throttler(config, new Measured(0)).status().thresholds())
                .containsAllEntriesOf(Map.of("lag", 7.0, "inventory/lag", 1.0, "config/lag", 7.0, "default", 0.05));
    }

    @Test
    void aThrottlerThatIsOffGrantsEverythingAndMeasuresNothing() {
        Throttler off = throttler(
                new ThrottlerConfig(false, 1, "", Map.of(), new AppRules(Map.of("job", ratio(1))), Map.of()),
                new Measured(9));
        assertThat(off.check("job").toJson()).containsEntry("StatusCode", 200).containsEntry("Metrics", null);
        assertThat(off.status().readings()).isEmpty();
    }

    @Test
    void rulesApplyToEachPartAndAllIsTheFallback() {
        assertThat(standing("a:b:c", Map.of("a", ratio(0.5), "a:b:c", ratio(0.75), "all", ratio(1))))
                .isEqualTo(new Standing("a:b:c", false, 0.875));
        assertThat(standing("a:b", Map.of("a", ratio(1), "b", EXEMPT))).isEqualTo(new Standing("b", true, 0));
        assertThat(standing("a", Map.of("a", ratio(0), "all", ratio(1)))).isEqualTo(new Standing("a", false, 0));
        assertThat(standing("a", Map.of("a", new AppRule("a", 0, Instant.EPOCH, true), "all", ratio(1))))
                .isEqualTo(new Standing("all", false, 1));
        assertThat(standing("schema-tracker", Map.of("all", ratio(1))).exempt()).isTrue();
    }

    @Test
    void exemptingAllFreesEveryAppThatItsOwnRuleDoesNotDeny() {
        Throttler lagging = throttler(withRules(Map.of("all", EXEMPT, "job", ratio(1))), new Measured(9));
        assertThat(lagging.check("other").granted()).isTrue();
        assertThat(lagging.check("job:1").summary()).isEqualTo("job is explicitly denied access");
    }

    @Test
    void aKeyspaceAnswersForItsWorstShard() {
        List<ShardAnswer> shards = new ArrayList<>();
        for (double lag : List.of(0.2, 3.0, 2.0)) {
            shards.add(throttler(ThrottlerConfig.DEFAULT, new Measured(lag)).answer("lag" + lag, "job"));
        }
        assertThat(keyspaceOf(shards).check("shop", "job").summary())
                .isEqualTo("shop/lag3.0: job is denied access due to shard/lag metric value 3 exceeding threshold 1");
        assertThat(keyspaceOf(List.of()).check("shop", "job").httpStatus()).isEqualTo(404);
    }

    @Test
    void aShardThatCannotBeAskedRefusesEvenAnExemptApp() {
        ShardAnswer exempting =
                throttler(withRules(Map.of("job", EXEMPT)), new Measured(9)).answer("-80", "job");
        assertThat(keyspaceOf(List.of(exempting)).check("shop", "job").granted())
                .isTrue();
        assertThat(keyspaceOf(List.of(exempting, ShardAnswer.failed("80-", "job", "down")))
                        .check("shop", "job")
                        .httpStatus())
                .isEqualTo(500);
    }

    @Test
    void aRatioKeepsItsMeaningThroughTheCacheForAnyNumberOfShards() {
        Throttler shard = throttler(withRules(Map.of("job", ratio(0.25))), new Measured(0));
        AtomicInteger asked = new AtomicInteger();
        KeyspaceThrottler keyspace = new KeyspaceThrottler(
                (_, app) -> {
                    asked.incrementAndGet();
                    return IntStream.range(0, 8)
                            .mapToObj(i -> shard.answer("s" + i, app))
                            .toList();
                },
                Duration.ofDays(1));
        long denied = IntStream.range(0, 10_000)
                .filter(_ -> keyspace.check("shop", "job").httpStatus() == 417)
                .count();
        // Eleven standard deviations.
        assertThat(denied).isCloseTo(2500, within(480L));
        assertThat(asked).hasValue(1);
    }

    @Test
    void settingsOutliveARestartAndANewerFileIsLeftAlone(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("throttler.json");
        ThrottlerConfig config = new ThrottlerConfig(
                false,
                2,
                "SELECT 1",
                Map.of("lag", 3.0),
                new AppRules(Map.of("a", EXEMPT)),
                Map.of("a", List.of("lag")));
        new ThrottlerConfigs(file).update("shop", _ -> config);
        assertThat(new ThrottlerConfigs(file).of("shop")).isEqualTo(config);
        assertThat(new ThrottlerConfigs(file).of("other")).isEqualTo(ThrottlerConfig.DEFAULT);
        new ThrottlerConfigs(file).keepOnly(List.of("other"));
        assertThat(new ThrottlerConfigs(file).of("shop")).isEqualTo(ThrottlerConfig.DEFAULT);

        Files.writeString(file, "{\"shardscopeThrottler\": 2}");
        assertThatThrownBy(() -> new ThrottlerConfigs(file)).hasMessageContaining("newer Shardscope");
        Files.writeString(file, "{\"shardscopeThrottler\": 1}");
        assertThatThrownBy(() -> new ThrottlerConfigs(file)).hasMessageContaining("is damaged");
    }

    private static KeyspaceThrottler keyspaceOf(List<ShardAnswer> shards) {
        return new KeyspaceThrottler((_, _) -> shards, Duration.ofDays(1));
    }
}
