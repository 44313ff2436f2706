package org.shardscope.client.throttler;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.throttler.CheckResult.Verdict;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.Topology;

/** Asks the primaries of any Vitess. Whatever keeps a shard from answering becomes that shard's refusal. */
public final class ClusterShards implements KeyspaceThrottler.Shards {
    private static final Duration TOPOLOGY_LIFE = Duration.ofSeconds(3);

    /** Stands in for an app with a rule where tablets do not tell their thresholds. Those have no rule for all apps. */
    private static final String UNRULED_APP = "shardscope";

    private final ClusterClient client;
    private final ThrottlerChecker checker;
    private @Nullable Topology topology;
    private Deadline fresh = Deadline.after(Duration.ZERO);

    public ClusterShards(ClusterClient client) {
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
        FanOut<Shard, ShardAnswer> asked = FanOut.askAtOnce(shards.orElse(List.of()), shard -> askPrimary(shard, app));
        Map<Shard, ShardAnswer> answers = new HashMap<>(asked.answers());
        asked.failures()
                .forEach((shard, why) ->
                        answers.put(shard, ShardAnswer.failed(shard.name(), app, String.valueOf(why.getMessage()))));
        return shards.orElse(List.of()).stream().map(answers::get).toList();
    }

    private synchronized Topology topology() throws ClusterException {
        if (topology == null || fresh.hasPassed()) {
            topology = client.topology();
            fresh = Deadline.after(TOPOLOGY_LIFE);
        }
        return topology;
    }

    private ShardAnswer askPrimary(Shard shard, String app) throws ClusterException, InterruptedException {
        Tablet primary = shard.primary().orElseThrow(() -> new ClusterException("the shard has no primary"));
        CheckResult check = checker.check(primary, app);
        ThrottlerStatus status = checker.status(primary);
        AppRules rules = AppRules.of(status.config().rules());
        AppRules.Standing standing = rules.standingOf(app, Instant.now());
        if (check.verdicts().isEmpty() && !standing.exempt()) {
            // A tablet that is not serving answers just like one whose throttler is off.
            if (new ThrottlerAdmin(client, shard.keyspace()).enabled()) {
                throw new ClusterException("the throttler of tablet " + primary.alias() + " is not running");
            }
            return ShardAnswer.off(shard.name(), app);
        }
        // The tablet's draw must not last for the cache's period. What counts is what it would have said otherwise.
        boolean deniedByChance = check.deniedByRule() && standing.denialChance() > 0 && standing.denialChance() < 1;
        if (!deniedByChance) {
            return new ShardAnswer(shard.name(), rules, check);
        }
        return new ShardAnswer(
                shard.name(),
                rules,
                status.config().thresholds().isEmpty()
                        ? new CheckResult(
                                app, checker.check(primary, UNRULED_APP).verdicts())
                        : new CheckResult(
                                app,
                                status.config().metricsOf(app).stream()
                                        .map(metric -> judge(ScopedName.parse(metric), status))
                                        .toList()));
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
}
