package org.shardscope.app.connections;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.shardscope.app.connections.ClusterConnection.Survey;
import org.shardscope.app.connections.ConnectStep.Result;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.ClusterHttp;
import org.shardscope.client.HttpReply;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Topology;

/** Reads a cluster's topology, and finds out which of its parts can be used. */
public final class Surveyor {
    private static final String GATEWAY_HTTP = "vtgate's HTTP pages";

    private final ClusterClient client;
    private final Map<ClusterPart, String> missing = new EnumMap<>(ClusterPart.class);
    private final Consumer<ConnectStep> steps;

    Surveyor(ClusterClient client, Map<ClusterPart, String> alreadyMissing, Consumer<ConnectStep> steps) {
        this.client = client;
        this.steps = steps;
        missing.putAll(alreadyMissing);
    }

    public static Survey survey(ClusterClient client) throws ClusterException {
        try {
            return new Surveyor(client, Map.of(), _ -> {}).survey();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new ClusterException("Connecting was cancelled.", e);
        }
    }

    Survey survey() throws ClusterException, InterruptedException {
        identify();
        if (!client.capabilities().sharded()) {
            for (ClusterPart part : List.of(ClusterPart.VTCTLD, ClusterPart.GATEWAY_HTTP, ClusterPart.TABLET_HTTP)) {
                missing.put(part, "This is a plain server, not a Vitess cluster.");
            }
            return new Survey(client.topology(), missing);
        }
        if (!client.hasVtctld() && !missing.containsKey(ClusterPart.VTCTLD)) {
            lack(
                    ClusterPart.VTCTLD,
                    new ConnectStep("vtctld", Result.LEFT_OUT, "This connection has no address for vtctld."));
        }
        Topology topology = topology();
        probeGateway();
        ConnectStep tablets = new TabletPagesCheck(client).run(topology.tablets());
        if (tablets.result() == Result.PASSED) {
            steps.accept(tablets);
        } else {
            lack(ClusterPart.TABLET_HTTP, tablets);
        }
        return new Survey(topology, missing);
    }

    private void identify() {
        try {
            if (!missing.containsKey(ClusterPart.SQL)) {
                client.identify();
            }
        } catch (SqlFailure _) {
            // What the profile says stands, and the steps that need SQL report the failure.
        }
    }

    private Topology topology() throws ClusterException {
        try {
            Topology topology = client.topology();
            if (client.hasVtctld() && !missing.containsKey(ClusterPart.SQL)) {
                refuseTwoClusters(topology);
            }
            steps.accept(ConnectStep.passed(
                    "Topology",
                    summary(topology, ", ") + (client.hasVtctld() ? "." : ", as far as vtgate sees them.")));
            return topology;
        } catch (ClusterException e) {
            ClusterException failure = e instanceof SqlFailure || e.getCause() instanceof SqlFailure
                    ? new ClusterException("The server does not list shards as vtgate does: " + Words.reason(e), e)
                    : e;
            steps.accept(ConnectStep.failed("Topology", failure));
            throw failure;
        }
    }

    /** Such as "1 keyspace, 2 shards, 4 tablets". */
    public static String summary(Topology topology, String separator) {
        return String.join(
                separator,
                Words.count(topology.keyspaces().size(), "keyspace"),
                Words.count(topology.shards().size(), "shard"),
                Words.count(topology.tablets().size(), "tablet"));
    }

    /** With forwarded ports it is easy to query one cluster and administer another. */
    private void refuseTwoClusters(Topology topology) throws ClusterException {
        List<String> served;
        try (SqlSession session = client.openSession("")) {
            served = session.query("SHOW VITESS_SHARDS").column(0);
        }
        List<String> known = topology.shards().stream().map(Shard::id).toList();
        if (!served.isEmpty() && Collections.disjoint(served, known)) {
            throw new ClusterException(
                    "vtgate and vtctld have no shard in common, so they belong to different clusters.");
        }
    }

    private void probeGateway() throws InterruptedException {
        if (client.address().gatewayHttp().isEmpty()) {
            lack(
                    ClusterPart.GATEWAY_HTTP,
                    new ConnectStep(GATEWAY_HTTP, Result.LEFT_OUT, "This connection has no HTTP address for vtgate."));
            return;
        }
        try {
            List<ClusterHttp.Site> gateways = client.http().gateways();
            FanOut<ClusterHttp.Site, Set<Long>> answers = FanOut.askAtOnce(gateways, this::collections);
            if (Thread.interrupted()) {
                throw new InterruptedException();
            }
            Optional<Throwable> failure = answers.failures().values().stream().findFirst();
            if (answers.answers().isEmpty()) {
                throw new ClusterException(Words.reason(failure.orElseThrow()), failure.orElseThrow());
            }
            refuseOneUnderTwoNames(answers.answers());
            steps.accept(ConnectStep.passed(
                    GATEWAY_HTTP,
                    gateways.size() == 1
                            ? "They answer."
                            : "Asked %d vtgates, and %d answered. %s"
                                    .formatted(
                                            gateways.size(),
                                            answers.answers().size(),
                                            failure.map(Words::reason).orElse(""))
                                    .strip()));
        } catch (ClusterException e) {
            lack(ClusterPart.GATEWAY_HTTP, ConnectStep.failed(GATEWAY_HTTP, e));
        }
    }

    /** The nanoseconds at which its garbage collections ended. Nothing else on a vtgate's pages is its alone. */
    private Set<Long> collections(ClusterHttp.Site gateway) throws ClusterException, InterruptedException {
        HttpReply reply = client.http().get(gateway, "/debug/vars", TabletPagesCheck.TIMEOUT);
        if (reply.status() != 200) {
            throw new ClusterException(gateway.name() + " answered HTTP " + reply.status() + " for /debug/vars.");
        }
        return reply.json()
                .at("/memstats/PauseEnd")
                .valueStream()
                .map(JsonNode::asLong)
                .filter(end -> end > 0)
                .collect(Collectors.toSet());
    }

    /** Its load would count twice. */
    private static void refuseOneUnderTwoNames(Map<ClusterHttp.Site, Set<Long>> collections) throws ClusterException {
        Map<Long, ClusterHttp.Site> seen = new HashMap<>();
        for (Map.Entry<ClusterHttp.Site, Set<Long>> gateway : collections.entrySet()) {
            for (long end : gateway.getValue()) {
                if (seen.put(end, gateway.getKey()) instanceof ClusterHttp.Site other) {
                    throw new ClusterException(other.name() + " and "
                            + gateway.getKey().name() + " are the same process. Give each once.");
                }
            }
        }
    }

    private void lack(ClusterPart part, ConnectStep step) {
        missing.put(part, step.detail());
        steps.accept(step);
    }
}
