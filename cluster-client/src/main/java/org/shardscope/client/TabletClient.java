package org.shardscope.client;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import org.shardscope.client.tablet.DebugVars;
import org.shardscope.client.tablet.GatewayVars;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.topology.Tablet;

/** Reads counters over HTTP. Thread-safe; each call blocks for at most {@link #timeout}. */
public final class TabletClient {
    public static final Duration TIMEOUT = Duration.ofSeconds(2);

    private static final String VARS = "/debug/vars";

    private final ClusterHttp http;
    private volatile Duration timeout = TIMEOUT;

    public TabletClient(ClusterHttp http) {
        this.http = http;
    }

    /** How long a tablet has to answer, directly or through vtctld. */
    public Duration timeout() {
        return timeout;
    }

    public void setTimeout(Duration timeout) {
        this.timeout = timeout;
    }

    public TabletVars vars(Tablet tablet) throws ClusterException, InterruptedException {
        String source = "Tablet " + tablet.alias();
        JsonNode vars = pick(source, http.get(tablet, VARS, timeout), TabletVars.KEYS);
        // A dead tablet's address can pass to another, whose load would then count twice.
        String answering = vars.path("TabletAlias").asText();
        if (!answering.isEmpty() && !answering.equals(tablet.alias())) {
            throw new ClusterException(answering + " answers at the address of " + tablet.alias() + ".");
        }
        return TabletVars.parse(vars).orElseThrow(() -> new ClusterException(source + " reports no query counter."));
    }

    public GatewayVars vars(ClusterHttp.Site gateway) throws ClusterException, InterruptedException {
        return GatewayVars.parse(pick(gateway.name(), http.get(gateway, VARS, timeout), GatewayVars.KEYS))
                .orElseThrow(() -> new ClusterException(gateway.name() + " reports no query counter."));
    }

    private static JsonNode pick(String source, HttpReply reply, Set<String> keys) throws ClusterException {
        if (reply.status() != 200) {
            throw new ClusterException(source + " answered HTTP " + reply.status() + " for its counters.");
        }
        try {
            return DebugVars.pick(reply.body(), keys);
        } catch (IOException e) {
            throw new ClusterException(source + " gave its counters as something other than JSON.", e);
        }
    }
}
