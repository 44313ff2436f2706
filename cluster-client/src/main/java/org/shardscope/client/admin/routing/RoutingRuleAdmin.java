package org.shardscope.client.admin.routing;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Vtctld;
import org.shardscope.client.support.Wire;
import vschema.Vschema;
import vtctldata.Vtctldata.ApplyRoutingRulesRequest;
import vtctldata.Vtctldata.GetKeyspaceRoutingRulesRequest;
import vtctldata.Vtctldata.GetRoutingRulesRequest;
import vtctldata.Vtctldata.GetShardRoutingRulesRequest;

/**
 * Reads and changes routing rules. vtctld takes only the whole list and cannot compare and set, so a change by someone
 * else in the moment between a read and a write here would be overwritten.
 */
public final class RoutingRuleAdmin {
    private final ClusterClient client;

    public RoutingRuleAdmin(ClusterClient client) {
        this.client = client;
    }

    public TableRoutes routes() throws ClusterException {
        return routes(read());
    }

    public Vschema.RoutingRules read() throws ClusterException {
        return client.vtctld()
                .call(stub -> stub.getRoutingRules(GetRoutingRulesRequest.getDefaultInstance()))
                .getRoutingRules();
    }

    private static TableRoutes routes(Vschema.RoutingRules message) {
        Map<String, String> rules = new HashMap<>();
        message.getRulesList()
                .forEach(rule -> rules.put(rule.getFromTable(), String.join(",", rule.getToTablesList())));
        return new TableRoutes(rules);
    }

    /** Where whole shards and keyspaces are sent, as by a move that goes shard by shard or tenant by tenant. */
    public Map<String, String> widerRules() throws ClusterException {
        Map<String, String> rules = new TreeMap<>();
        Vtctld vtctld = client.vtctld();
        Vtctld.ifOffered(() -> vtctld.call(
                        stub -> stub.getShardRoutingRules(GetShardRoutingRulesRequest.getDefaultInstance())))
                .ifPresent(reply -> reply.getShardRoutingRules()
                        .getRulesList()
                        .forEach(rule ->
                                rules.put(rule.getFromKeyspace() + "/" + rule.getShard(), rule.getToKeyspace())));
        Vtctld.ifOffered(() -> vtctld.call(
                        stub -> stub.getKeyspaceRoutingRules(GetKeyspaceRoutingRulesRequest.getDefaultInstance())))
                .ifPresent(reply -> reply.getKeyspaceRoutingRules()
                        .getRulesList()
                        .forEach(rule -> rules.put(rule.getFromKeyspace(), rule.getToKeyspace())));
        return rules;
    }

    /** Puts {@code wanted} in the place of these rules, whatever they say now. All others stay as they are. */
    public void set(Collection<String> rules, TableRoutes wanted) throws ClusterException {
        apply(read(), rules, wanted);
    }

    /** As {@link #set}, unless those rules are no longer as they are in {@code seen}. */
    public void replace(Collection<String> rules, TableRoutes seen, TableRoutes wanted) throws ClusterException {
        Vschema.RoutingRules current = read();
        if (!routes(current).only(rules).equals(seen.only(rules))) {
            throw new ClusterException("These routing rules were changed meanwhile, so nothing was applied.");
        }
        apply(current, rules, wanted);
    }

    private void apply(Vschema.RoutingRules current, Collection<String> rules, TableRoutes wanted)
            throws ClusterException {
        List<Vschema.RoutingRule> others = new ArrayList<>(current.getRulesList());
        others.removeIf(rule -> rules.contains(rule.getFromTable()));
        Vschema.RoutingRules.Builder all = current.toBuilder().clearRules().addAllRules(others);
        wanted.only(rules)
                .rules()
                .forEach((from, to) -> all.addRulesBuilder()
                        .setFromTable(from)
                        .addAllToTables(to.isEmpty() ? List.of() : List.of(to.split(",", -1))));
        var request = ApplyRoutingRulesRequest.newBuilder().setRoutingRules(all).build();
        client.vtctld().call(Wire.CHANGE_DEADLINE, stub -> stub.applyRoutingRules(request));
    }
}
