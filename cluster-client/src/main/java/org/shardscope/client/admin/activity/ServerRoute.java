package org.shardscope.client.admin.activity;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.shardscope.client.Capabilities;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.net.Address;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.client.sql.WatchSession;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;

/**
 * How one server is reached. A route that differs from an earlier one may lead to another server.
 *
 * @param target the gateway's shard target, or a plain replica's server id
 */
public record ServerRoute(ServerPlace place, Way way, String target) {
    private static final Duration TABLET_DEADLINE = Duration.ofSeconds(10);

    public enum Way {
        VTCTLD,
        GATEWAY,
        DIRECT,
        REPLICA,
        /** Before Vitess 24 the gateway picks any of a shard's tablets of one type, anew for each statement. */
        NONE
    }

    /** The tablets that have a database server in use. */
    public static List<ServerRoute> toTablets(Topology topology, Capabilities capabilities, boolean throughVtctld) {
        List<ServerRoute> routes = new ArrayList<>();
        for (Shard shard : topology.shards()) {
            for (Tablet tablet : shard.tablets()) {
                TabletType type = tablet.type();
                if (tablet.isLearner()
                        || (type != TabletType.PRIMARY && type != TabletType.REPLICA && type != TabletType.RDONLY)) {
                    continue;
                }
                ServerPlace place = new ServerPlace(shard.keyspace(), shard.name(), tablet.alias());
                String target = shard.keyspace() + ":" + shard.name() + "@"
                        + type.name().toLowerCase(Locale.ROOT);
                boolean alone = shard.tablets().stream()
                                .filter(other -> other.type() == type)
                                .count()
                        == 1;
                if (throughVtctld) {
                    routes.add(new ServerRoute(place, Way.VTCTLD, ""));
                } else if (alone) {
                    routes.add(new ServerRoute(place, Way.GATEWAY, target));
                } else if (capabilities.targetsOneTablet()) {
                    routes.add(new ServerRoute(place, Way.GATEWAY, target + "|" + tablet.alias()));
                } else {
                    routes.add(new ServerRoute(place, Way.NONE, ""));
                }
            }
        }
        return routes;
    }

    public static ServerRoute toPlainServer(ClusterClient client) {
        return new ServerRoute(new ServerPlace("", "", client.gateway().address()), Way.DIRECT, "");
    }

    /** Connects to nothing yet. */
    public ServerChannel open(ClusterClient client) {
        return switch (way) {
            case VTCTLD -> new TabletChannel(client, place.name(), TABLET_DEADLINE);
            case GATEWAY ->
                new SessionChannel(client, () -> onTarget(client), sql -> {
                    client.ownStatements().note(place.keyspace(), sql);
                    client.ownStatements().noteOnServer(place.name(), sql);
                });
            case DIRECT ->
                new SessionChannel(
                        client,
                        client::openWatchSession,
                        sql -> client.ownStatements().note(place.keyspace(), sql));
            case REPLICA -> new SessionChannel(client, () -> onReplica(client), _ -> {});
            case NONE ->
                new SessionChannel(
                        client,
                        () -> {
                            throw new SqlFailure(
                                    "Before Vitess 24, vtgate cannot address one of several replicas. Add vtctld to this connection.",
                                    0,
                                    false);
                        },
                        _ -> {});
        };
    }

    private WatchSession onTarget(ClusterClient client) throws SqlFailure {
        WatchSession session = client.openWatchSession();
        try {
            session.use(target);
            return session;
        } catch (SqlFailure e) {
            session.close();
            throw e;
        }
    }

    /** The address that a replica reports may be another server's from here. */
    private WatchSession onReplica(ClusterClient client) throws SqlFailure {
        WatchSession session = client.openWatchSession(Address.parse(place.name(), 0));
        try {
            if (!session.read(WatchQuery.FACTS.sql()).getFirst().get(2).equals(target)) {
                throw new SqlFailure(
                        "Another server answers at " + place.name()
                                + ". Set report_host and report_port on the replica.",
                        0,
                        false);
            }
            return session;
        } catch (SqlFailure e) {
            session.close();
            throw e;
        }
    }
}
