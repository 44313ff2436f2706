package org.shardscope.client.throttler;

import com.github.benmanes.caffeine.cache.AsyncLoadingCache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import org.shardscope.client.throttler.AppRules.Standing;
import org.shardscope.client.throttler.CheckResult.Code;
import org.shardscope.client.throttler.CheckResult.Verdict;

/**
 * Answers for a whole keyspace, so that a job need not know its shards. However many jobs ask, the shards are asked
 * once for each app and period.
 *
 * <p>The cache holds rules and not their outcome. Each check makes one draw for all shards, so a ratio of 0.5 denies
 * half the checks: neither in runs as long as the period, nor more of them for more shards.
 */
public final class KeyspaceThrottler {
    public static final Duration USUAL_PERIOD = Duration.ofMillis(250);

    /** The app of a check that names none. */
    public static final String DEFAULT_APP = "default";

    public static final String NO_SUCH_KEYSPACE = "no such keyspace";
    public static final int MAX_NAME_LENGTH = 200;
    private static final int MAX_ENTRIES = 10_000;

    private static final Comparator<KeyspaceCheck> BY_SEVERITY = Comparator.comparing(
            (KeyspaceCheck check) -> check.result().decisive(),
            Comparator.comparingInt(KeyspaceThrottler::rank)
                    .thenComparingDouble(verdict ->
                            verdict.threshold() > 0 ? verdict.value() / verdict.threshold() : verdict.value()));

    /** Asks every shard that takes the keyspace's writes. It never throws, and gives none for an unknown keyspace. */
    public interface Shards {
        List<ShardAnswer> ask(String keyspace, String app);
    }

    private record Question(String keyspace, String app) {}

    private final AsyncLoadingCache<Question, List<ShardAnswer>> answers;

    public KeyspaceThrottler(Shards shards, Duration period) {
        answers = Caffeine.newBuilder()
                .executor(Thread::startVirtualThread)
                .expireAfterWrite(period)
                .maximumSize(MAX_ENTRIES)
                .buildAsync(question -> shards.ask(question.keyspace(), question.app()));
    }

    /** Waits only if the cache has no fresh answer. */
    public KeyspaceCheck check(String keyspace, String app) {
        List<ShardAnswer> shards = answers.get(new Question(keyspace, app)).join();
        Instant now = Instant.now();
        double draw = ThreadLocalRandom.current().nextDouble();
        return shards.stream()
                .map(shard -> new KeyspaceCheck(
                        keyspace, shard.shard(), decide(shard.rules().standingOf(app, now), draw, shard.metrics())))
                .max(BY_SEVERITY)
                .orElseGet(() -> unknown(keyspace, app));
    }

    /** Lets the rules overrule the metrics. {@code draw} is uniform from 0 to 1. */
    public static CheckResult decide(Standing standing, double draw, CheckResult metrics) {
        if (draw < standing.denialChance()) {
            List<Verdict> denials = metrics.verdicts().stream()
                    .map(verdict -> Verdict.denied(verdict.metric(), verdict.scope()))
                    .toList();
            return new CheckResult(
                    standing.rule(),
                    denials.isEmpty() ? List.of(Verdict.denied(Metric.DEFAULT, Scope.SHARD)) : denials);
        }
        return standing.exempt() ? CheckResult.unmeasured(standing.rule()) : metrics;
    }

    private static KeyspaceCheck unknown(String keyspace, String app) {
        Verdict verdict = new Verdict(Metric.DEFAULT, Scope.SHARD, Code.UNKNOWN_METRIC, 0, 0, NO_SUCH_KEYSPACE);
        return new KeyspaceCheck(keyspace, "", new CheckResult(app, List.of(verdict)));
    }

    private static int rank(Verdict verdict) {
        return switch (verdict.code()) {
            case OK -> 0;
            case THRESHOLD_EXCEEDED -> 1;
            case UNKNOWN_METRIC, INTERNAL_ERROR -> 2;
            case APP_DENIED -> 3;
        };
    }
}
