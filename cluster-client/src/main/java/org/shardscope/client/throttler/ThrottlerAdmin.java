package org.shardscope.client.throttler;

import static org.shardscope.client.throttler.ThrottlerStatus.CUSTOM;
import static org.shardscope.client.throttler.ThrottlerStatus.LAG;

import io.grpc.Status;
import io.vitess.proto.Topodata;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Vtctld;
import org.shardscope.client.VtctldException;
import vtctldata.Vtctldata.GetKeyspaceRequest;
import vtctldata.Vtctldata.GetTabletsRequest;
import vtctldata.Vtctldata.GetThrottlerStatusRequest;
import vtctldata.Vtctldata.UpdateThrottlerConfigRequest;
import vttime.Vttime;

/** Reads and changes one keyspace's throttler settings through vtctld, which can from Vitess 16 on. */
public final class ThrottlerAdmin {
    /** Those of Vitess 21, for a throttler that is off and so lists none. */
    private static final List<String> COMMON_METRICS = List.of(LAG, "threads_running", "loadavg");

    private static final String INVENTORY = "inventory/";
    private static final double VITESS_LAG_SECONDS = 5;

    private final ClusterClient client;
    private final String keyspace;

    public ThrottlerAdmin(ClusterClient client, String keyspace) {
        this.client = client;
        this.keyspace = keyspace;
    }

    /** Whether the keyspace's throttlers have been told to run. Vitess 14 and 15 always say no. */
    public boolean enabled() throws ClusterException {
        return config().getEnabled();
    }

    public ThrottlerSettings read() throws ClusterException {
        Topodata.ThrottlerConfig config = config();
        Optional<Map<String, Double>> usual = usualThresholds();
        boolean custom = !config.getCustomQuery().isEmpty();
        Map<String, Double> thresholds = new TreeMap<>(config.getMetricThresholdsMap());
        thresholds.putIfAbsent(
                custom ? CUSTOM : LAG,
                custom || config.getThreshold() > 0
                        ? config.getThreshold()
                        : usual.orElse(Map.of()).getOrDefault(LAG, VITESS_LAG_SECONDS));
        Set<String> metrics = new LinkedHashSet<>(usual.isPresent() ? COMMON_METRICS : List.of(custom ? CUSTOM : LAG));
        if (client.capabilities().alwaysHasHistoryLength()) {
            metrics.add("history_list_length");
        }
        usual.ifPresent(known -> metrics.addAll(known.keySet()));
        metrics.addAll(thresholds.keySet());
        metrics.removeIf(metric -> metric.equals(CUSTOM) && !custom);
        return new ThrottlerSettings(
                config.getEnabled(),
                config.getCustomQuery(),
                thresholds,
                usual.orElse(Map.of()),
                List.copyOf(metrics),
                rules(config));
    }

    public void setEnabled(boolean enabled) throws ClusterException {
        send(request().setEnable(enabled).setDisable(!enabled));
    }

    /** An empty threshold gives the metric its usual one, which the default metric cannot go back to. */
    public void setThreshold(String metric, Optional<Double> threshold) throws ClusterException {
        Topodata.ThrottlerConfig config = config();
        boolean isDefault = metric.equals(config.getCustomQuery().isEmpty() ? LAG : CUSTOM);
        if (!isDefault) {
            // An older vtctld would overlook the metric's name, and take the number for the lag's threshold.
            if (usualThresholds().isEmpty()) {
                throw new ClusterException("A threshold for " + metric + " needs Vitess 21 or later.");
            }
            send(request().setMetricName(metric).setThreshold(threshold.orElse(0.0)));
            return;
        }
        double value =
                threshold.orElseThrow(() -> new ClusterException("The metric " + metric + " needs a threshold."));
        setDefault(config, config.getCustomQuery(), value);
    }

    /** Makes the query's value the default metric. Lag keeps its threshold, where this Vitess has one for each. */
    public void setCustomQuery(String query, double threshold) throws ClusterException {
        ThrottlerSettings before = read();
        Topodata.ThrottlerConfig config = config();
        setDefault(config, query, threshold);
        if (before.customQuery().isEmpty() && before.metrics().size() > 1) {
            setThreshold(LAG, Optional.ofNullable(before.thresholds().get(LAG)));
        }
    }

    /** Makes lag the default metric again. Without a new threshold, Vitess would judge lag by the query's. */
    public void removeCustomQuery() throws ClusterException {
        ThrottlerSettings before = read();
        setDefault(
                config(),
                "",
                before.thresholds().getOrDefault(LAG, before.usualThresholds().getOrDefault(LAG, VITESS_LAG_SECONDS)));
    }

    public void setRule(AppRule rule) throws ClusterException {
        send(request()
                .setThrottledApp(Topodata.ThrottledAppRule.newBuilder()
                        .setName(rule.app())
                        .setRatio(rule.ratio())
                        .setExempt(rule.exempt())
                        .setExpiresAt(Vttime.Time.newBuilder()
                                .setSeconds(rule.expires().getEpochSecond()))));
        Topodata.ThrottledAppRule stored = config().getThrottledAppsMap().get(rule.app());
        if (stored == null || stored.getExempt() != rule.exempt()) {
            throw new ClusterException("vtctld did not keep the rule. Either this Vitess is too old for it, "
                    + "or the rule has already expired by vtctld's clock.");
        }
    }

    public void removeRule(String app) throws ClusterException {
        send(request().setThrottledApp(Topodata.ThrottledAppRule.newBuilder().setName(app)));
    }

    /** A threshold under the metric's own name would win over the default metric's, so it goes. */
    private void setDefault(Topodata.ThrottlerConfig before, String query, double threshold) throws ClusterException {
        send(request().setCustomQuerySet(true).setCustomQuery(query).setThreshold(threshold));
        String metric = query.isEmpty() ? LAG : CUSTOM;
        if (before.containsMetricThresholds(metric)) {
            send(request().setMetricName(metric));
        }
    }

    private static List<AppRule> rules(Topodata.ThrottlerConfig config) {
        List<AppRule> rules = new ArrayList<>();
        config.getThrottledAppsMap()
                .forEach((app, rule) -> rules.add(new AppRule(
                        app,
                        rule.getRatio(),
                        Instant.ofEpochSecond(rule.getExpiresAt().getSeconds()),
                        rule.getExempt())));
        rules.removeIf(rule -> !rule.expires().isAfter(Instant.now()));
        rules.sort(Comparator.comparing(AppRule::app));
        return rules;
    }

    /** Empty before Vitess 21, and an empty map if no primary can say. */
    private Optional<Map<String, Double>> usualThresholds() throws ClusterException {
        var primaries = GetTabletsRequest.newBuilder()
                .setKeyspace(keyspace)
                .setTabletType(Topodata.TabletType.PRIMARY)
                .build();
        var request = GetThrottlerStatusRequest.newBuilder();
        client.vtctld().call(stub -> stub.getTablets(primaries)).getTabletsList().stream()
                .findFirst()
                .ifPresent(tablet -> request.setTabletAlias(tablet.getAlias()));
        Map<String, Double> usual = new TreeMap<>();
        try {
            client.vtctld()
                    .call(client.tablets().timeout(), stub -> stub.getThrottlerStatus(request.build()))
                    .getStatus()
                    .getMetricThresholdsMap()
                    .forEach((name, threshold) -> {
                        if (name.startsWith(INVENTORY) && !name.equals(INVENTORY + "default")) {
                            usual.put(name.substring(INVENTORY.length()), threshold);
                        }
                    });
        } catch (VtctldException e) {
            // Any other failure is the tablet's, and the settings must stay within reach while one is down.
            if (e.code() == Status.Code.UNIMPLEMENTED) {
                return Optional.empty();
            }
        }
        return Optional.of(usual);
    }

    private Topodata.ThrottlerConfig config() throws ClusterException {
        var request = GetKeyspaceRequest.newBuilder().setKeyspace(keyspace).build();
        return client.vtctld()
                .call(stub -> stub.getKeyspace(request))
                .getKeyspace()
                .getKeyspace()
                .getThrottlerConfig();
    }

    private UpdateThrottlerConfigRequest.Builder request() {
        return UpdateThrottlerConfigRequest.newBuilder().setKeyspace(keyspace);
    }

    private void send(UpdateThrottlerConfigRequest.Builder request) throws ClusterException {
        if (Vtctld.ifOffered(() -> client.vtctld().call(stub -> stub.updateThrottlerConfig(request.build())))
                .isEmpty()) {
            throw new ClusterException("Changing the throttler through vtctld needs Vitess 16 or later.");
        }
    }
}
