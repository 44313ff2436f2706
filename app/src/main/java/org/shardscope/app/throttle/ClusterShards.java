package org.shardscope.app.throttle;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.throttler.ActiveCheck;
import org.shardscope.client.throttler.ThrottlerAdmin;
import org.shardscope.client.throttler.ThrottlerChecker;
import org.shardscope.client.throttler.ThrottlerStatus;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;
import org.shardscope.engine.tablet.throttle.AppRule;
import org.shardscope.engine.tablet.throttle.AppRules;
import org.shardscope.engine.tablet.throttle.CheckResult;
import org.shardscope.engine.tablet.throttle.CheckResult.Verdict;
import org.shardscope.engine.tablet.throttle.KeyspaceThrottler;
import org.shardscope.engine.tablet.throttle.Metric;
import org.shardscope.engine.tablet.throttle.Scope;
import org.shardscope.engine.tablet.throttle.ScopedName;
import org.shardscope.engine.tablet.throttle.ShardAnswer;

/** Asks the primaries of any Vitess. Whatever keeps a shard from answering becomes that shard's refusal. */
final class ClusterShards implements KeyspaceThrottler.Shards {
    private static final Duration TOPOLOGY_LIFE = Duration.ofSeconds(3);

    /** Stands in for an app with a rule where tablets do not tell their thresholds. Those have no rule for all apps. */
    private static final String UNRULED_APP = "shardscope";

    private final ClusterClient client;
    private final ThrottlerChecker checker;
    private @Nullable Topology topology;
    private long topologyReadAt;

    ClusterShards(ClusterClient client) {
        this.client = client;
        checker = new ThrottlerChecker(client);
    }

    @Override
    public List<ShardAnswer> ask(String keyspace, String app) {
        Optional<List<Shard>> shards;
        try {
            shards = topology().keyspace(keyspace).map(Keyspace::servingShards);
        } catch (ClusterException e) {
            return List.of(ShardAnswer.failed("", app, String.valueOf(e.getMessage())));
        }
        if (shards.isPresent() && shards.get().isEmpty()) {
            return List.of(ShardAnswer.failed("", app, "no shard is serving"));
        }
        List<CompletableFuture<ShardAnswer>> answers = shards.orElse(List.of()).stream()
                .map(shard -> CompletableFuture.supplyAsync(() -> answerOf(shard, app), Thread::startVirtualThread))
                .toList();
        return answers.stream().map(CompletableFuture::join).toList();
    }

    private synchronized Topology topology() throws ClusterException {
        if (topology == null || System.nanoTime() - topologyReadAt > TOPOLOGY_LIFE.toNanos()) {
            topology = client.topology();
            topologyReadAt = System.nanoTime();
        }
        return topology;
    }

    private ShardAnswer answerOf(Shard shard, String app) {
        try {
            return askPrimary(shard, app);
        } catch (ClusterException e) {
            return ShardAnswer.failed(shard.name(), app, String.valueOf(e.getMessage()));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return ShardAnswer.failed(shard.name(), app, "the check was cancelled");
        }
    }

    private ShardAnswer askPrimary(Shard shard, String app) throws ClusterException, InterruptedException {
        Tablet primary = shard.primary().orElseThrow(() -> new ClusterException("the shard has no primary"));
        ActiveCheck check = checker.check(primary, app);
        ThrottlerStatus status = checker.status(primary);
        AppRules rules = rulesOf(status);
        AppRules.Standing standing = rules.standingOf(app, Instant.now());
        if (check.metrics().isEmpty() && !standing.exempt()) {
            // A tablet that is not serving answers just like one whose throttler is off.
            if (new ThrottlerAdmin(client, shard.keyspace()).enabled()) {
                throw new ClusterException("the throttler of tablet " + primary.alias() + " is not running");
            }
            return ShardAnswer.off(shard.name(), app);
        }
        // The tablet's draw must not last for the cache's period. What counts is what it would have said otherwise.
        boolean deniedByChance = check.deniedByRule() && standing.denialChance() > 0 && standing.denialChance() < 1;
        if (!deniedByChance) {
            return new ShardAnswer(shard.name(), rules, resultOf(app, check));
        }
        return new ShardAnswer(
                shard.name(),
                rules,
                status.config().thresholds().isEmpty()
                        ? resultOf(app, checker.check(primary, UNRULED_APP))
                        : new CheckResult(
                                app,
                                status.config().metricsOf(app).stream()
                                        .map(metric -> judge(ScopedName.parse(metric), status))
                                        .toList()));
    }

    private static AppRules rulesOf(ThrottlerStatus status) {
        Map<String, AppRule> rules = new HashMap<>();
        status.config()
                .rules()
                .forEach(rule -> rules.put(rule.app(), new AppRule(rule.ratio(), rule.expires(), rule.exempt())));
        return new AppRules(rules);
    }

    private static Verdict judge(ScopedName name, ThrottlerStatus status) {
        String metric = name.metric().equals(Metric.DEFAULT) ? status.config().defaultMetric() : name.metric();
        // Before Vitess 21 a throttler has one threshold, and its one metric is the shard's.
        boolean singleMetric = status.config().thresholds().size() == 1;
        Scope scope =
                name.scope().orElse(singleMetric || metric.equals(ThrottlerStatus.LAG) ? Scope.SHARD : Scope.SELF);
        Double value = (scope == Scope.SHARD ? status.shard() : status.own()).get(metric);
        Double threshold = status.config().thresholds().get(metric);
        return value == null || threshold == null
                ? Verdict.failed(metric, scope, "metric not collected yet")
                : Verdict.measured(metric, scope, value, threshold);
    }

    private static CheckResult resultOf(String app, ActiveCheck check) {
        return new CheckResult(
                app, check.metrics().stream().map(ClusterShards::verdictOf).toList());
    }

    private static Verdict verdictOf(ActiveCheck.MetricAnswer answer) {
        CheckResult.Code code =
                switch (answer.answer()) {
                    case GRANTED -> CheckResult.Code.OK;
                    case THRESHOLD_EXCEEDED -> CheckResult.Code.THRESHOLD_EXCEEDED;
                    case DENIED_BY_RULE -> CheckResult.Code.APP_DENIED;
                    case UNMEASURED -> CheckResult.Code.INTERNAL_ERROR;
                };
        return new Verdict(
                answer.metric(),
                Scope.named(answer.scope()).orElse(Scope.SHARD),
                code,
                answer.value(),
                answer.threshold(),
                answer.message());
    }
}
