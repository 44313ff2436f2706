package org.shardscope.app.health;

import static org.shardscope.app.health.check.Severity.NOTE;

import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.data.DuplicateKeys;
import org.shardscope.app.health.data.LookupEntries;
import org.shardscope.app.health.data.LookupOrphans;
import org.shardscope.app.health.data.MisplacedRows;
import org.shardscope.app.health.data.OrphanedChildren;
import org.shardscope.app.health.data.ReferenceCopies;
import org.shardscope.app.health.data.ScanJob;
import org.shardscope.app.health.quick.BackupAge;
import org.shardscope.app.health.quick.CollationAgreement;
import org.shardscope.app.health.quick.DeadRoutes;
import org.shardscope.app.health.quick.DifferingSettings;
import org.shardscope.app.health.quick.ErrantGtids;
import org.shardscope.app.health.quick.IdHeadroom;
import org.shardscope.app.health.quick.IdleTransactions;
import org.shardscope.app.health.quick.LaggingSequences;
import org.shardscope.app.health.quick.MissingPrimaryKeys;
import org.shardscope.app.health.quick.MixedVersions;
import org.shardscope.app.health.quick.RedundantIndexes;
import org.shardscope.app.health.quick.ScanningStatements;
import org.shardscope.app.health.quick.SchemaDrift;
import org.shardscope.app.health.quick.SemiSync;
import org.shardscope.app.health.quick.ShardAvailability;
import org.shardscope.app.health.quick.StalledMigrations;
import org.shardscope.app.health.quick.StalledWorkflows;
import org.shardscope.app.health.quick.UnresolvedCommits;
import org.shardscope.app.health.quick.UnusedIndexes;
import org.shardscope.app.health.quick.VSchemaAgreement;
import org.shardscope.app.health.quick.VtorcProblems;
import org.shardscope.app.health.quick.WritableReplicas;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.support.JobControl;

/** Runs the checks that apply to a cluster. Calls block, and an interrupt cancels them. */
public record Checkup(ClusterClient client, Optional<URI> vtorc) {
    /** A reparent, or a change that goes from shard to shard, looks like a fault for about this long. */
    private static final Duration SECOND_LOOK_AFTER = Duration.ofSeconds(1);

    private static final Duration QUICK_LIMIT = Duration.ofMinutes(2);

    private List<HealthCheck> quickChecks() {
        return applying(
                new ShardAvailability(),
                new SemiSync(),
                new ErrantGtids(),
                new WritableReplicas(),
                new MixedVersions(),
                new DifferingSettings(),
                new VtorcProblems(vtorc),
                new IdHeadroom(),
                new LaggingSequences(),
                new BackupAge(Instant.now()),
                new StalledWorkflows(Instant.now()),
                new StalledMigrations(Instant.now()),
                new UnresolvedCommits(),
                new IdleTransactions(Duration.ofMinutes(10)),
                new DeadRoutes(),
                new SchemaDrift(),
                new VSchemaAgreement(),
                new CollationAgreement(),
                new MissingPrimaryKeys(),
                new RedundantIndexes(),
                new UnusedIndexes(),
                new ScanningStatements());
    }

    private List<HealthCheck> dataChecks(ScanJob job) {
        return applying(
                new MisplacedRows(job),
                new DuplicateKeys(job),
                new LookupEntries(job),
                new LookupOrphans(job),
                new ReferenceCopies(job),
                new OrphanedChildren(job));
    }

    private List<HealthCheck> applying(HealthCheck... checks) {
        return Stream.of(checks)
                .filter(check -> check.appliesTo(client.capabilities()))
                .toList();
    }

    /** A check that finds more than notes is run again on fresh facts, and only what both runs find counts. */
    public List<CheckOutcome> quick() throws InterruptedException {
        Map<HealthCheck, CheckOutcome> outcomes = runTogether(quickChecks());
        List<HealthCheck> alarmed = outcomes.values().stream()
                .filter(outcome -> outcome.findings().stream().anyMatch(finding -> finding.severity() != NOTE))
                .map(CheckOutcome::check)
                .toList();
        if (!alarmed.isEmpty()) {
            Thread.sleep(SECOND_LOOK_AFTER);
            runTogether(alarmed)
                    .forEach((check, again) -> outcomes.merge(check, again, (first, second) -> second.alsoIn(first)));
        }
        return List.copyOf(outcomes.values());
    }

    private Map<HealthCheck, CheckOutcome> runTogether(List<HealthCheck> checks) throws InterruptedException {
        ClusterFacts facts = new ClusterFacts(client);
        FanOut<HealthCheck, CheckOutcome> ran = FanOut.askAtOnce(checks, check -> runInTime(check, facts));
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        Map<HealthCheck, CheckOutcome> outcomes = new LinkedHashMap<>();
        checks.forEach(check -> outcomes.put(
                check,
                ran.failures().get(check) instanceof Throwable failure
                        ? notRun(check, Words.reason(failure))
                        : ran.answers().get(check)));
        return outcomes;
    }

    /** For a server that begins to hang half way. The interrupt closes the sockets of a virtual thread. */
    private static CheckOutcome runInTime(HealthCheck check, ClusterFacts facts)
            throws InterruptedException, ExecutionException {
        FutureTask<CheckOutcome> running = new FutureTask<>(() -> check.run(facts));
        Thread.ofVirtual().name(check.id()).start(running);
        try {
            return running.get(QUICK_LIMIT.toSeconds(), TimeUnit.SECONDS);
        } catch (TimeoutException _) {
            return notRun(check, "It did not end within " + Words.span(QUICK_LIMIT) + ".");
        } finally {
            running.cancel(true);
        }
    }

    private static CheckOutcome notRun(HealthCheck check, String reason) {
        CheckOutcome outcome = new CheckOutcome(check);
        outcome.notChecked("", reason);
        return outcome;
    }

    /** One after another, each on fresh facts. */
    public void data(ScanJob job, Consumer<CheckOutcome> onOutcome) {
        dataChecks(job).forEach(check -> onOutcome.accept(check.run(new ClusterFacts(client))));
    }

    /** Every data check as not checked, for this reason. */
    public List<CheckOutcome> dataNotRun(String reason) {
        return dataChecks(new ScanJob(new JobControl(), Set.of(), _ -> {})).stream()
                .map(check -> notRun(check, reason))
                .toList();
    }
}
