package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.WARNING;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.ui.Destination;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.HttpReply;

/** Passes on what VTOrc's own analysis holds against the tablets. */
public final class VtorcProblems extends HealthCheck {
    /** The page was renamed after Vitess 22. */
    private static final List<String> PAGES = List.of("/api/detection-analysis", "/api/replication-analysis");

    private static final Set<String> NO_WRITES = Set.of(
            "ClusterHasNoPrimary",
            "PrimaryTabletDeleted",
            "PrimaryIsReadOnly",
            "PrimaryDiskStalled",
            "PrimarySemiSyncBlocked",
            "LockedSemiSyncPrimary",
            "IncapacitatedPrimary");

    private final Optional<URI> address;

    public VtorcProblems(Optional<URI> address) {
        super("vtorc", "VTOrc's problems", Applies.TO_VITESS);
        this.address = address;
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        for (JsonNode entry : analysis(facts.client())) {
            String problem = entry.path("Analysis").asText();
            String keyspace = entry.path("AnalyzedKeyspace").asText();
            if (!problem.equals("NoProblem")) {
                outcome.found(
                                problem.startsWith("DeadPrimary") || NO_WRITES.contains(problem) ? CRITICAL : WARNING,
                                entry.path("AnalyzedInstanceAlias").asText(),
                                "VTOrc reports %s in %s/%s."
                                        .formatted(
                                                problem,
                                                keyspace,
                                                entry.path("AnalyzedShard").asText()))
                        .causing(
                                "VTOrc repairs most problems within seconds. One that stays may be beyond it, or its recoveries are off.")
                        .shownBy(entry.path("Description").asText())
                        .fixedBy(new Fix.Visit(
                                "Look at the tablet, and at VTOrc's log.", Destination.TOPOLOGY, "", keyspace));
            }
        }
    }

    private JsonNode analysis(ClusterClient client) throws ClusterException {
        URI root = address.orElseThrow(() -> new ClusterException("VTOrc's address is not given."));
        try {
            int status = 0;
            for (String page : PAGES) {
                HttpReply reply = client.http().get("VTOrc", URI.create(root + page), Duration.ofSeconds(10));
                status = reply.status();
                if (status == 200 && (reply.json().isNull() || reply.json().isArray())) {
                    return reply.json();
                }
            }
            throw new ClusterException(root + " gave no analysis of VTOrc's (HTTP status " + status + ").");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException();
        }
    }
}
