package org.shardscope.client.throttler;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.DateTimeException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.HttpReply;
import org.shardscope.client.support.Wire;
import org.shardscope.client.topology.Tablet;
import vtctldata.Vtctldata.GetThrottlerStatusRequest;

/**
 * Reads throttlers without asking for heartbeats, so the cluster writes nothing. Up to Vitess 21 it reads the status
 * page, which unlike a check is passive in every version and subject to no app's rule. Later versions lack that page,
 * and are read through vtctld and {@code check-self}. Thread-safe.
 */
public final class ThrottlerReader {
    /** The app {@code vitess} is checked on every metric. */
    private static final String PASSIVE_CHECK = "/throttler/check-self?app=vitess&s=true";

    private static final int APP_DENIED = 417;

    private final ClusterClient client;
    private final Set<String> withoutStatusPage = ConcurrentHashMap.newKeySet();

    public ThrottlerReader(ClusterClient client) {
        this.client = client;
    }

    /** All that a tablet's throttler knows. From Vitess 22 on this needs vtctld. */
    public ThrottlerStatus status(Tablet tablet) throws ClusterException, InterruptedException {
        return read(tablet, this::throughVtctld);
    }

    /** At least the tablet's own values, and where it can be done, without troubling vtctld. */
    public ThrottlerStatus ownValues(Tablet tablet) throws ClusterException, InterruptedException {
        return read(tablet, this::byOwnCheck);
    }

    /** Call this when a tablet has restarted or left: it may come back as another version. */
    public void forget(String alias) {
        withoutStatusPage.remove(alias);
    }

    private interface NewerWay {
        ThrottlerStatus read(Tablet tablet) throws ClusterException, InterruptedException;
    }

    private ThrottlerStatus read(Tablet tablet, NewerWay newerWay) throws ClusterException, InterruptedException {
        if (!withoutStatusPage.contains(tablet.alias())) {
            HttpReply reply = get(tablet, "/throttler/status");
            if (reply.status() / 100 != 3) {
                return fromPage(tablet, reply.json());
            }
            withoutStatusPage.add(tablet.alias());
        }
        return newerWay.read(tablet);
    }

    private ThrottlerStatus fromPage(Tablet tablet, JsonNode page) throws ClusterException, InterruptedException {
        if (!page.has("AggregatedMetrics")) {
            throw new ClusterException("Tablet " + tablet.alias() + " gave no throttler status.");
        }
        requireOpen(tablet, page.path("IsOpen").asBoolean());
        JsonNode rules = page.has("ThrottledApps")
                ? page.path("ThrottledApps")
                : get(tablet, "/throttler/throttled-apps").json();
        try {
            return StatusParser.ofPage(page, rules);
        } catch (DateTimeException e) {
            throw new ClusterException("Tablet " + tablet.alias() + " gave a time that cannot be read.", e);
        }
    }

    private ThrottlerStatus byOwnCheck(Tablet tablet) throws ClusterException, InterruptedException {
        HttpReply reply = get(tablet, PASSIVE_CHECK);
        if (reply.status() / 100 == 3) {
            return throughVtctld(tablet); // Vitess has deprecated the page.
        }
        JsonNode check = reply.json();
        boolean exempt = check.path("Metrics").isEmpty()
                && !check.path("AppName").asText().isEmpty();
        // A rule for all apps holds for this check too, and hides the values.
        return exempt || reply.status() == APP_DENIED ? throughVtctld(tablet) : StatusParser.ofOwnCheck(check);
    }

    ThrottlerStatus throughVtctld(Tablet tablet) throws ClusterException {
        var request = GetThrottlerStatusRequest.newBuilder()
                .setTabletAlias(Wire.alias(tablet.alias()))
                .build();
        var status = client.vtctld()
                .call(client.tablets().timeout(), stub -> stub.getThrottlerStatus(request))
                .getStatus();
        requireOpen(tablet, status.getIsOpen());
        return StatusParser.ofMessage(status);
    }

    /** A closed throttler, as on a primary during a reparent, calls itself disabled whatever its settings are. */
    private static void requireOpen(Tablet tablet, boolean open) throws ClusterException {
        if (!open) {
            throw new ClusterException("Tablet " + tablet.alias() + " does not serve, so its throttler is closed.");
        }
    }

    private HttpReply get(Tablet tablet, String path) throws ClusterException, InterruptedException {
        return client.http().get(tablet, path, client.tablets().timeout());
    }
}
