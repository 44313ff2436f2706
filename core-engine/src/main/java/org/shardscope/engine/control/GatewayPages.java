package org.shardscope.engine.control;

import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.shardscope.engine.gateway.Gateway;
import org.shardscope.engine.gateway.session.RunningChecks;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.Build;
import org.shardscope.engine.service.KeyspaceCheckPage;
import org.shardscope.engine.service.MetricsPage;
import org.shardscope.engine.service.StatusServer.Page;
import org.shardscope.engine.service.StatusServer.Request;
import org.shardscope.engine.value.SqlError;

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
                Map.entry(
                        "/debug/vitess_check",
                        request -> request.isFrom(account)
                                ? check(gateway.checks(), request)
                                : new Page(403, "This page shows clients' SQL, so it takes the gateway's account\n")),
                Map.entry("/debug/query_plans", _ -> Page.ok(gateway.queryPlans())),
                Map.entry(KeyspaceCheckPage.PATH, request -> KeyspaceCheckPage.answer(gateway.throttler(), request)));
    }

    /** {@code start=24} gives the id of a new check, {@code read=ID} its report so far, and {@code end=ID} its last. */
    private static Page check(RunningChecks checks, Request request) {
        try {
            return request.first("start")
                    .map(version -> Page.ok(checks.start(VitessVersion.parse(version))))
                    .or(() -> request.first("read")
                            .flatMap(id -> checks.report(id, false))
                            .map(Page::ok))
                    .or(() -> request.first("end")
                            .flatMap(id -> checks.report(id, true))
                            .map(Page::ok))
                    .orElseGet(() -> new Page(410, "There is no such check. Begin one with ?start=24\n"));
        } catch (SqlError unknown) {
            return new Page(400, unknown.getMessage() + "\n");
        }
    }

    private static Map<String, Object> variables(Gateway gateway) {
        Map<String, Object> variables = new TreeMap<>(gateway.debugVars());
        variables.put("BuildVersion", Build.DESCRIPTION);
        return variables;
    }
}
