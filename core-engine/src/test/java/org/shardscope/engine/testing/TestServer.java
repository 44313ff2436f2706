package org.shardscope.engine.testing;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.control.ClusterOptions;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.TabletSpec;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.tablet.server.ServerBinary;

/** The database server that tests run on: the program that SHARDSCOPE_MYSQLD names, or else the installed one. */
public final class TestServer {
    private TestServer() {}

    public static ServerBinary binary() {
        String chosen = System.getenv("SHARDSCOPE_MYSQLD");
        return chosen == null ? ServerBinary.find() : ServerBinary.at(Path.of(chosen));
    }

    public static ClusterOptions withLearners(ClusterOptions options) {
        return new ClusterOptions(
                options.folder(),
                options.shards(),
                options.replicas(),
                true,
                options.mysqld(),
                options.keyspace(),
                options.planner(),
                options.compatibility());
    }

    /** Opens a JDBC connection as the server's root, with no database selected. */
    public static Connection connect(MysqlServer server) throws SQLException {
        return DriverManager.getConnection(
                "jdbc:mysql://127.0.0.1:" + server.port() + "/?sslMode=DISABLED&allowPublicKeyRetrieval=true",
                server.root().user(),
                server.root().password());
    }

    /** Gives a shard one more replica, which the product itself never does. */
    public static LocalTablet addReplica(ReplicaSet shard, TabletType type) {
        TabletAlias alias = new TabletAlias(1
                + shard.tablets().stream()
                        .mapToInt(tablet -> tablet.spec().alias().uid())
                        .max()
                        .orElseThrow());
        Path folder = shard.primary().spec().folder().resolveSibling(alias.toString());
        return shard.membership().add(new TabletSpec(alias, shard.id(), type, folder));
    }

    public static ClusterOptions clusterIn(Path folder) {
        return ClusterOptions.in(folder).withMysqld(binary().path());
    }
}
