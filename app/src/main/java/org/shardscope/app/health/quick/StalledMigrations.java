package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.Migration;

/** An online schema change should end, and end alike on every shard. */
public final class StalledMigrations extends HealthCheck {
    private static final Duration LONG_WAITING = Duration.ofDays(1);
    private static final Duration OF_THE_PAST = Duration.ofDays(7);

    private final Instant now;

    public StalledMigrations(Instant now) {
        super("migration", "Schema changes", Applies.TO_CLUSTERS);
        this.now = now;
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        var _ = facts.admin();
        for (var keyspace : facts.topology().keyspaces()) {
            outcome.attempt(keyspace.name(), () -> judge(facts.migrations(keyspace), outcome));
        }
    }

    void judge(List<Migration> newestFirst, CheckOutcome outcome) {
        Set<String> changedSince = new HashSet<>();
        for (Migration migration : newestFirst) {
            boolean latest = changedSince.add(migration.table());
            Duration age = Duration.between(migration.submitted().orElse(now), now);
            Migration.State state = migration.state();
            String subject = migration.keyspace() + "." + migration.table() + " " + migration.uuid();
            if (state == Migration.State.FAILED && latest && age.compareTo(OF_THE_PAST) < 0) {
                report(
                        migration,
                        "Retry it, or submit a mended one.",
                        outcome.found(NOTE, subject, "The change has failed.")
                                .causing("Code that counts on the change fails where it was not made."));
            } else if (!state.ended() && age.compareTo(LONG_WAITING) > 0) {
                boolean held = state == Migration.State.AWAITING_COMPLETION || state == Migration.State.AWAITING_LAUNCH;
                report(
                        migration,
                        held ? "Let it go on, or cancel it." : "See what holds it back, or cancel it.",
                        outcome.found(
                                        held || age.compareTo(OF_THE_PAST) > 0 ? WARNING : NOTE,
                                        subject,
                                        "The change was submitted %s ago, and %s."
                                                .formatted(
                                                        Words.span(age),
                                                        held ? "waits to be told to go on" : "has not ended"))
                                .causing(
                                        "Later changes queue behind it, and a copy of the table takes room and every write."));
            }
        }
    }

    private static void report(Migration migration, String advice, CheckOutcome.Wording finding) {
        finding.shownBy(Stream.concat(
                                Stream.of(migration.statement()),
                                migration.counted().stream()
                                        .filter(run -> !run.note().isEmpty())
                                        .map(run -> run.shard() + ": " + run.note()))
                        .toList())
                .fixedBy(new Fix.Visit(advice, Destination.SCHEMA, "Schema changes", migration.keyspace()));
    }
}
