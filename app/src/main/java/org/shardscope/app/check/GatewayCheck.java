package org.shardscope.app.check;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.HttpReply;
import org.shardscope.engine.plan.check.CheckReport;
import org.shardscope.engine.plan.vitess.VitessVersion;

/** A check that runs in a local cluster's gateway. It ends by itself if it is not read for ten minutes. */
public final class GatewayCheck {
    private static final Duration TIMEOUT = Duration.ofMinutes(1);
    private static final ObjectMapper JSON = new ObjectMapper();

    private final ClusterClient client;
    private final String id;

    /** Starts to judge what the gateway gets. */
    public GatewayCheck(ClusterClient client, VitessVersion version) throws ClusterException, InterruptedException {
        this.client = client;
        id = ask(client, "start=" + version.number());
    }

    public CheckReport read() throws ClusterException, InterruptedException {
        return parse(ask(client, "read=" + id));
    }

    public CheckReport end() throws ClusterException, InterruptedException {
        return parse(ask(client, "end=" + id));
    }

    private static CheckReport parse(String json) throws ClusterException {
        try {
            return JSON.readValue(json, CheckReport.class);
        } catch (JacksonException e) {
            throw new ClusterException("The cluster runs another version of Shardscope. Restart it with this one.", e);
        }
    }

    private static String ask(ClusterClient client, String query) throws ClusterException, InterruptedException {
        HttpReply reply =
                client.http().get(client.http().gateways().getFirst(), "/debug/vitess_check?" + query, TIMEOUT);
        return switch (reply.status()) {
            case 200 -> reply.text();
            case 404 -> throw new ClusterException("The cluster runs an older Shardscope. Restart it with this one.");
            case 410 ->
                throw new ClusterException("The gateway has lost the check, as happens when the cluster restarts.");
            default ->
                throw new ClusterException("The gateway answered HTTP " + reply.status() + ": "
                        + reply.text().strip());
        };
    }
}
