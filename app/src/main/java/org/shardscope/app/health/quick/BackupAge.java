package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.WARNING;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.Severity;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Backup;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Shard;

/** Each shard needs a recent backup. */
public final class BackupAge extends HealthCheck {
    private static final Duration OLD = Duration.ofDays(7);

    private final Instant now;

    public BackupAge(Instant now) {
        super("backup", "Backups", Applies.TO_CLUSTERS);
        this.now = now;
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        FanOut<Shard, List<Backup>> asked =
                FanOut.ask(facts.servingShards(), facts.admin().backups()::of);
        asked.failures().forEach((shard, failure) -> outcome.notChecked(shard.id(), Words.reason(failure)));
        asked.answers().forEach((shard, backups) -> judge(shard, backups, facts.onVitess(WARNING), outcome));
    }

    void judge(Shard shard, List<Backup> backups, Severity severity, CheckOutcome outcome) {
        Optional<Backup> newest =
                backups.stream().filter(Backup::mayBeRestorable).findFirst();
        Optional<Instant> taken = newest.flatMap(Backup::taken);
        if (newest.isPresent() && taken.isEmpty()) {
            outcome.notChecked(shard.id(), "The time of its newest backup is not known.");
        } else if (taken.filter(time -> time.isAfter(now.minus(OLD))).isEmpty()) {
            outcome.found(
                            severity,
                            shard.id(),
                            taken.map(time ->
                                            "Its newest backup is " + Words.span(Duration.between(time, now)) + " old.")
                                    .orElse("It has no backup."))
                    .causing(
                            taken.isEmpty()
                                    ? "Rows that are lost or deleted by mistake cannot be brought back."
                                    : "A restored tablet needs every binary log since then, and cannot catch up if one is purged.")
                    .shownBy(newest.map(Backup::name).orElse(""))
                    .fixedBy(new Fix.Visit("Take a backup.", Destination.OPERATIONS, "Backups", shard.keyspace()));
        }
    }
}
