package org.shardscope.app.connections;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.connections.ConnectStep.Result;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.Address;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Tablet;

/** Finds out whether tablets' HTTP pages can be reached, and are the right tablets' pages. */
record TabletPagesCheck(ClusterClient client) {
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    private static final String TITLE = "Tablets' HTTP pages";
    private static final int SAMPLE = 12;

    /** Passes if any answers, since a tablet that is down is for the monitor to report. */
    ConnectStep run(List<Tablet> tablets) throws InterruptedException {
        if (tablets.isEmpty() && client.hasVtctld()) {
            return ConnectStep.passed(TITLE, "There is no tablet to ask yet.");
        }
        List<Tablet> located =
                tablets.stream().filter(tablet -> locate(tablet).isPresent()).toList();
        if (located.isEmpty()) {
            return new ConnectStep(TITLE, Result.LEFT_OUT, "Only vtctld knows the tablets' HTTP addresses.");
        }
        try {
            refuseSharedAddresses(located);
            return ask(sample(located));
        } catch (ClusterException e) {
            return ConnectStep.failed(TITLE, e);
        }
    }

    private Optional<Address> locate(Tablet tablet) {
        return client.address().tablets().locate(tablet);
    }

    /** One tablet's figures would be drawn under the other's name. */
    private void refuseSharedAddresses(List<Tablet> tablets) throws ClusterException {
        Map<Address, Tablet> seen = new HashMap<>();
        for (Tablet tablet : tablets) {
            Address address = locate(tablet).orElseThrow();
            Tablet other = seen.put(address, tablet);
            // A stale record may hold an address that has passed to another tablet, which is no rule's fault.
            if (other != null && (tablet.http().isEmpty() || !other.http().equals(tablet.http()))) {
                throw new ClusterException("The rewriting rules send both %s and %s to %s."
                        .formatted(other.alias(), tablet.alias(), address));
            }
        }
    }

    private static List<Tablet> sample(List<Tablet> tablets) {
        int count = Math.min(SAMPLE, tablets.size());
        List<Tablet> sample = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            sample.add(tablets.get(i * tablets.size() / count));
        }
        return sample;
    }

    private ConnectStep ask(List<Tablet> tablets) throws ClusterException, InterruptedException {
        FanOut<Tablet, String> aliases = FanOut.askAtOnce(
                tablets,
                tablet -> client.http()
                        .get(tablet, "/debug/vars", TIMEOUT)
                        .json()
                        .path("TabletAlias")
                        .asText(tablet.alias()));
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        for (Map.Entry<Tablet, String> answer : aliases.answers().entrySet()) {
            Tablet tablet = answer.getKey();
            if (!answer.getValue().equals(tablet.alias())) {
                throw new ClusterException("%s answers at %s, where %s is expected."
                        .formatted(answer.getValue(), locate(tablet).orElseThrow(), tablet.alias()));
            }
        }
        String failure = aliases.failures().values().stream()
                .findFirst()
                .map(Words::reason)
                .orElse("");
        if (aliases.answers().isEmpty()) {
            throw new ClusterException(failure + " Tablets may need a tunnel or a rewriting rule.");
        }
        return ConnectStep.passed(
                TITLE,
                "Asked %s, and %d answered. %s"
                        .formatted(
                                Words.count(tablets.size(), "tablet"),
                                aliases.answers().size(),
                                failure)
                        .strip());
    }
}
