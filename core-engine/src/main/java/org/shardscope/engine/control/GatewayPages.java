package org.shardscope.engine.control;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.Build;
import org.shardscope.engine.service.KeyspaceCheckPage;
import org.shardscope.engine.service.MetricsPage;
import org.shardscope.engine.service.StatusServer.Page;
import org.shardscope.engine.service.StatusServer.Request;

/** The gateway's HTTP pages: vtgate's, and the throttler's check for a whole keyspace. */
final class GatewayPages {
    private GatewayPages() {}

    static Map<String, Function<Request, Page>> of(Gateway gateway, Account account) {
        return Map.ofEntries(
                Map.entry("/debug/vars", _ -> Page.ok(variables(gateway))),
                Map.entry("/metrics", _ -> MetricsPage.of("vtgate", variables(gateway))),
                Map.entry("/debug/health", _ -> Page.ok("ok")),
                Map.entry(
                        "/debug/table_locks",
                        request -> request.isFrom(account)
                                ? Page.ok(gateway.sessions().tableLockWaits())
                                : new Page(403, "This page shows clients' SQL, so it takes the gateway's account\n")),
                Map.entry("/debug/query_plans", _ -> Page.ok(gateway.queryPlans())),
                Map.entry(KeyspaceCheckPage.PATH, request -> KeyspaceCheckPage.answer(gateway.throttler(), request)));
    }

    private static Map<String, Object> variables(Gateway gateway) {
        Map<String, Object> variables = new TreeMap<>(gateway.debugVars());
        variables.put("BuildVersion", Build.DESCRIPTION);
        return variables;
    }
}
