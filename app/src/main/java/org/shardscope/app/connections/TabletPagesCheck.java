package org.shardscope.app.connections;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.shardscope.app.connections.ConnectStep.Result;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.net.Address;
import org.shardscope.client.support.ClusterException;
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
        List<Future<String>> aliases;
        try (ExecutorService pool = Executors.newVirtualThreadPerTaskExecutor()) {
            aliases = pool.invokeAll(tablets.stream()
                    .<Callable<String>>map(tablet -> () -> client.http()
                            .get(tablet, "/debug/vars", TIMEOUT)
                            .json()
                            .path("TabletAlias")
                            .asText(tablet.alias()))
                    .toList());
        }
        List<String> failures = new ArrayList<>();
        for (int i = 0; i < tablets.size(); i++) {
            Tablet tablet = tablets.get(i);
            if (aliases.get(i).state() != Future.State.SUCCESS) {
                failures.add(Words.reason(aliases.get(i).exceptionNow()));
            } else if (!aliases.get(i).resultNow().equals(tablet.alias())) {
                throw new ClusterException("%s answers at %s, where %s is expected."
                        .formatted(aliases.get(i).resultNow(), locate(tablet).orElseThrow(), tablet.alias()));
            }
        }
        if (failures.size() == tablets.size()) {
            throw new ClusterException(failures.getFirst() + " Tablets may need a tunnel or a rewriting rule.");
        }
        String score = "Asked " + Words.count(tablets.size(), "tablet") + ", and " + (tablets.size() - failures.size())
                + " answered.";
        return ConnectStep.passed(TITLE, failures.isEmpty() ? score : score + " " + failures.getFirst());
    }
}
