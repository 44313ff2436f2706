package org.shardscope.client.throttler;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.HttpReply;
import org.shardscope.client.Vtctld;
import org.shardscope.client.support.Wire;
import org.shardscope.client.throttler.CheckResult.Code;
import org.shardscope.client.throttler.CheckResult.Verdict;
import org.shardscope.client.topology.Tablet;
import tabletmanagerdata.Tabletmanagerdata.CheckThrottlerResponse;
import vtctldata.Vtctldata.CheckThrottlerRequest;

/**
 * Asks a primary's throttler as a job does, which makes the primary write heartbeats. It asks through vtctld from
 * Vitess 21 on, and the tablet's {@code /throttler/check} before that. Thread-safe.
 */
public final class ThrottlerChecker {
    private final ClusterClient client;
    private final ThrottlerReader reader;

    public ThrottlerChecker(ClusterClient client) {
        this.client = client;
        reader = new ThrottlerReader(client);
    }

    public CheckResult check(Tablet primary, String app) throws ClusterException, InterruptedException {
        var request = CheckThrottlerRequest.newBuilder()
                .setTabletAlias(Wire.alias(primary.alias()))
                .setAppName(app)
                .build();
        Optional<CheckThrottlerResponse> reply = Vtctld.ifOffered(() -> client.vtctld()
                        .call(client.tablets().timeout(), stub -> stub.checkThrottler(request))
                        .getCheck())
                // During an upgrade a newer vtctld passes on an older tablet's reply, which has no response code.
                .filter(check -> check.getResponseCodeValue() != 0);
        return reply.isPresent() ? ofMessage(app, reply.get()) : byPage(primary, app);
    }

    /** As {@link ThrottlerReader#status}, but needs no way to the tablet itself where vtctld can tell. */
    public ThrottlerStatus status(Tablet primary) throws ClusterException, InterruptedException {
        Optional<ThrottlerStatus> status = Vtctld.ifOffered(() -> reader.throughVtctld(primary));
        return status.isPresent() ? status.get() : reader.status(primary);
    }

    private static CheckResult ofMessage(String app, CheckThrottlerResponse check) {
        Code code = codeOf(Code.ofNumber(check.getResponseCodeValue()));
        // A reply without a measurement has one nameless metric.
        List<Verdict> verdicts = new TreeMap<>(check.getMetricsMap())
                .values().stream()
                        .filter(metric -> !metric.getName().isEmpty())
                        .map(metric -> new Verdict(
                                metric.getName(),
                                Scope.named(metric.getScope()).orElse(Scope.SHARD),
                                codeOf(Code.ofNumber(metric.getResponseCodeValue())),
                                metric.getValue(),
                                metric.getThreshold(),
                                metric.getMessage()))
                        .toList();
        boolean explained = code == Code.OK || verdicts.stream().anyMatch(verdict -> verdict.code() == code);
        return new CheckResult(
                app, explained ? verdicts : single(code, check.getValue(), check.getThreshold(), check.getMessage()));
    }

    /** For a keyspace, 404 says that there is no such keyspace, so a tablet's unknown metric is its failure. */
    private static Code codeOf(Code told) {
        return told == Code.UNKNOWN_METRIC ? Code.INTERNAL_ERROR : told;
    }

    private CheckResult byPage(Tablet primary, String app) throws ClusterException, InterruptedException {
        HttpReply reply = client.http()
                .get(
                        primary,
                        "/throttler/check?app=" + URLEncoder.encode(app, UTF_8),
                        client.tablets().timeout());
        JsonNode check = reply.json();
        if (!check.path("Value").isNumber()) {
            throw new ClusterException("Tablet " + primary.alias() + " gave no throttler check.");
        }
        Code code = codeOf(Code.ofHttpStatus(reply.status()));
        double value = check.path("Value").asDouble();
        double threshold = check.path("Threshold").asDouble();
        return new CheckResult(
                app,
                code == Code.OK && value == 0 && threshold == 0
                        ? List.of()
                        : single(code, value, threshold, check.path("Message").asText()));
    }

    private static List<Verdict> single(Code code, double value, double threshold, String message) {
        return List.of(new Verdict(Metric.DEFAULT, Scope.SHARD, code, value, threshold, message));
    }
}
