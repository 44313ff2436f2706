package org.shardscope.client.throttler;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.JobControl;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;

/**
 * Holds a job of this process back while a throttler refuses it. A throttler that is off or {@link #unasked} lets it
 * pass. One that may be on and gives no answer holds it, since a shard in trouble looks just so. Thread-safe.
 */
public final class ThrottleGate {
    /** In place of a shard's name, for a step that reaches them all. */
    public static final String EVERY_SHARD = "";

    private static final Duration BACK_OFF = Duration.ofSeconds(1);
    private static final Duration TOPOLOGY_LIFE = Duration.ofSeconds(3);

    private final ClusterClient client;
    private final String keyspace;
    private final String app;
    private final Map<String, Deadline> grants = new ConcurrentHashMap<>();
    private List<Shard> shards = List.of();
    private @Nullable Deadline shardsFresh;
    private volatile boolean knownOff;

    /** {@code app} is the name that the throttler's rules know the job by. */
    public ThrottleGate(ClusterClient client, String keyspace, String app) {
        this.client = client;
        this.keyspace = keyspace;
        this.app = app;
    }

    /** Why this connection cannot ask a throttler at all, as a sentence for the user. */
    public Optional<String> unasked() {
        if (!client.capabilities().sharded()) {
            return Optional.of("A plain server has no throttler.");
        }
        return Optional.of("Without vtctld the throttler cannot be asked.").filter(_ -> !client.hasVtctld());
    }

    /**
     * Returns true once the job is neither paused nor throttled, and false once it is cancelled.
     *
     * @param onHold is told why the job waits, at each refusal, and is given an empty text when that wait is over
     */
    public boolean await(String shard, JobControl job, Consumer<String> onHold) {
        boolean held = false;
        try {
            for (boolean going = job.proceed(); going; going = job.proceedAfter(BACK_OFF)) {
                Optional<String> refusal = refusal(shard);
                if (refusal.isEmpty()) {
                    return job.proceed();
                }
                held = true;
                onHold.accept(refusal.get());
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            if (held) {
                onHold.accept("");
            }
        }
        return false;
    }

    /** Asks once. Only a throttler that measures nothing is left in peace for a while. */
    public Optional<String> refusal(String shardName) throws InterruptedException {
        Deadline grant = grants.get(shardName);
        if (unasked().isPresent() || (grant != null && !grant.hasPassed())) {
            return Optional.empty();
        }
        Duration life = BACK_OFF;
        try {
            for (Shard shard : shardsFor(shardName)) {
                CheckResult check = new ThrottlerChecker(client)
                        .check(
                                shard.primary()
                                        .orElseThrow(() ->
                                                new ClusterException("Shard " + shard.name() + " has no primary.")),
                                app);
                if (!check.granted()) {
                    return Optional.of(new KeyspaceCheck(keyspace, shard.name(), check).summary());
                }
                life = check.verdicts().isEmpty() ? life : Duration.ZERO;
            }
        } catch (ClusterException e) {
            if (!knownOff) {
                return Optional.of("The throttler of " + keyspace + " gives no answer. " + e.getMessage());
            }
            life = TOPOLOGY_LIFE;
        }
        grants.put(shardName, Deadline.after(life));
        return Optional.empty();
    }

    /** A shard that no longer serves has handed its rows to others, so then all are asked. */
    private synchronized List<Shard> shardsFor(String name) throws ClusterException {
        if (shardsFresh == null || shardsFresh.hasPassed()) {
            knownOff = !new ThrottlerAdmin(client, keyspace).enabled();
            shards = client.topology()
                    .keyspace(keyspace)
                    .map(Keyspace::servingShards)
                    .orElseThrow(() -> new ClusterException("There is no such keyspace."));
            shardsFresh = Deadline.after(TOPOLOGY_LIFE);
        }
        List<Shard> named =
                shards.stream().filter(shard -> shard.name().equals(name)).toList();
        return named.isEmpty() ? shards : named;
    }
}
