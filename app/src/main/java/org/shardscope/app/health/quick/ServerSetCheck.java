package org.shardscope.app.health.quick;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.ServerSet;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;

/** A check that needs only the variables of servers that should be alike. */
abstract class ServerSetCheck extends HealthCheck {
    ServerSetCheck(String id, String title) {
        super(id, title, Applies.EVERYWHERE);
    }

    @Override
    protected final void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        judge(facts.serverSets(outcome), outcome);
    }

    abstract void judge(List<ServerSet> sets, CheckOutcome outcome);

    /** A line for each value, with the servers that have it. */
    static List<String> byValue(Stream<ServerSet.Member> servers, Function<ServerSet.Member, String> value) {
        Map<String, List<String>> names = new LinkedHashMap<>();
        servers.forEach(server -> names.computeIfAbsent(value.apply(server), _ -> new ArrayList<>())
                .add(server.name() + (server.primary() ? " (primary)" : "")));
        return names.entrySet().stream()
                .map(same -> (same.getKey().isEmpty() ? "''" : same.getKey()) + " on " + Words.list(same.getValue()))
                .toList();
    }
}
