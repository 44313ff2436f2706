package org.shardscope.engine.tablet;

import java.util.HexFormat;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.service.Build;
import org.shardscope.engine.service.MetricsPage;
import org.shardscope.engine.service.StatusServer.Page;
import org.shardscope.engine.service.StatusServer.Request;
import org.shardscope.engine.tablet.query.LiveQueryPages;

/** A tablet's HTTP pages, in vttablet's shapes. */
final class TabletPages {
    private final LocalTablet tablet;
    private final long startedAt = System.nanoTime();

    private TabletPages(LocalTablet tablet) {
        this.tablet = tablet;
    }

    static Map<String, Function<Request, Page>> of(LocalTablet tablet, Account operator) {
        TabletPages own = new TabletPages(tablet);
        Map<String, Function<Request, Page>> pages = new TreeMap<>(ThrottlerPages.of(tablet, operator));
        pages.putAll(LiveQueryPages.of(tablet.queryService(), operator));
        pages.put("/debug/vars", _ -> Page.ok(own.variables()));
        pages.put("/metrics", _ -> MetricsPage.of("vttablet", own.variables()));
        pages.put("/debug/health", _ -> own.health("ok"));
        pages.put("/healthz", _ -> own.health("ok\n"));
        return pages;
    }

    private Map<String, Object> variables() {
        TabletSpec spec = tablet.spec();
        KeyRange range = KeyRange.parse(spec.shard().name());
        Map<String, Object> body = new TreeMap<>(tablet.queryService().stats().snapshot());
        body.put("Uptime", System.nanoTime() - startedAt);
        body.put("QPS", tablet.queryRates().snapshot());
        body.put("BuildVersion", Build.DESCRIPTION);
        body.put("TabletAlias", spec.alias().toString());
        body.put("TabletKeyspace", spec.shard().keyspace());
        body.put("TabletShard", spec.shard().name());
        body.put("TabletKeyRangeStart", HexFormat.of().formatHex(range.start()));
        body.put("TabletKeyRangeEnd", HexFormat.of().formatHex(range.end()));
        body.put("TabletType", spec.type().lowerCase());
        body.put("TabletStateName", tablet.isServing() ? "SERVING" : "NOT_SERVING");
        body.put(
                "TabletServerState",
                Map.of(
                        String.join(
                                ".",
                                tablet.isServing() ? "SERVING" : "NOT_SERVING",
                                spec.type().name(),
                                spec.shard().keyspace(),
                                spec.shard().name()),
                        1));
        body.put("HeartbeatWrites", tablet.heartbeat().writes());
        body.put("HeartbeatWriteErrors", tablet.heartbeat().errors());
        // A lag that is not known is left out.
        if (tablet.lag() instanceof MetricReading.Measured(double seconds)) {
            body.put("HeartbeatCurrentLagNs", Math.round(seconds * 1e9));
            body.put("replicationLagSec", (long) seconds);
        }
        body.putAll(ThrottlerPages.variables(tablet.throttler()));
        return body;
    }

    private Page health(String healthy) {
        return tablet.isServing() ? Page.ok(healthy) : new Page(500, "not ok: the tablet's server does not answer");
    }
}
