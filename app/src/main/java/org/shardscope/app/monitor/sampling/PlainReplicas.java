package org.shardscope.app.monitor.sampling;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import org.shardscope.app.monitor.sampling.TabletState.Condition;
import org.shardscope.app.monitor.series.Figure;
import org.shardscope.app.monitor.series.Reason;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.activity.ServerRoute;
import org.shardscope.client.admin.activity.WatchedServer;
import org.shardscope.client.net.Address;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.support.Worker;

/** The replicas that a plain server lists, each of which is asked for its lag. */
final class PlainReplicas implements AutoCloseable {
    private static final Duration LOOK_PERIOD = Duration.ofSeconds(30);
    private static final Duration PATIENCE = Duration.ofSeconds(2);

    /** One that stops replicating is no longer listed, and is the one to watch. It goes once it has been silent this long. */
    private static final Duration KEPT_UNLISTED = Duration.ofMinutes(10);

    record Seen(TabletState state, Figure lag, List<Reason> reasons) {}

    interface Asked {
        Seen await() throws InterruptedException;
    }

    private final ClusterClient client;
    private final Map<String, Replica> replicas = new ConcurrentSkipListMap<>();
    private final WatchedServer primary;
    private final Worker finder;

    PlainReplicas(ClusterClient client) {
        this.client = client;
        primary = new WatchedServer(client, ServerRoute.toPlainServer(client));
        finder = Worker.repeating("replica-finder", LOOK_PERIOD, this::look);
    }

    private void look() {
        try {
            for (ServerRoute route : primary.replicas()) {
                Replica replica = replicas.computeIfAbsent(route.place().name(), Replica::new);
                replica.serverId = route.target();
                replica.kept = Deadline.after(KEPT_UNLISTED);
            }
        } catch (ClusterException _) {
            return; // The probe tells of a primary that does not answer.
        }
        replicas.values().stream()
                .filter(replica -> replica.kept.hasPassed())
                .toList()
                .forEach(gone -> {
                    replicas.remove(gone.subject.tablet());
                    gone.poller.close();
                });
    }

    List<Asked> start(ExecutorService pollers) {
        return replicas.values().stream().map(replica -> replica.start(pollers)).toList();
    }

    private final class Replica {
        final Subject subject;
        final SqlPoller poller;
        final ReplicaStatusReader status = new ReplicaStatusReader(_ -> {});
        volatile String serverId = "";
        volatile Deadline kept = Deadline.after(KEPT_UNLISTED);

        Replica(String address) {
            subject = Subject.CLUSTER.withTablet(address);
            poller = new SqlPoller(address, () -> client.openReadingSession(Address.parse(address, 0)));
        }

        Asked start(ExecutorService pollers) {
            SqlPoller.Pending<Seen> answer = poller.start(pollers, PATIENCE, this::read);
            return () -> {
                try {
                    return answer.await();
                } catch (ClusterException e) {
                    return unknown(Condition.UNREACHABLE, Words.reason(e));
                }
            };
        }

        private Seen read(SqlSession session) throws SqlFailure {
            // The address that a replica reports may be another server's from here.
            if (!session.query("SELECT @@server_id").column(0).getFirst().equals(serverId)) {
                return unknown(
                        Condition.UNREACHABLE,
                        "Another server answers there. Set report_host and report_port on the replica.");
            }
            kept = Deadline.after(KEPT_UNLISTED);
            return status.read(session)
                    .map(sources -> new Seen(
                            new TabletState(subject, TabletState.REPLICA, Condition.SERVING, ""),
                            Figure.worst(
                                    sources.stream().map(ReplicaHealth::lag).toList()),
                            sources.stream()
                                    .flatMap(source -> source.reason(subject.tablet()).stream())
                                    .toList()))
                    .orElseGet(() -> unknown(Condition.SERVING, ReplicaStatusReader.DENIED));
        }

        private Seen unknown(Condition condition, String problem) {
            return new Seen(
                    new TabletState(subject, TabletState.REPLICA, condition, problem), Figure.MISSING, List.of());
        }
    }

    @Override
    public void close() {
        finder.close();
        Thread.startVirtualThread(primary::close);
        replicas.values().forEach(replica -> replica.poller.close());
    }
}
