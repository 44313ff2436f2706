package org.shardscope.engine.control.workflow.copy;

import static org.shardscope.engine.sql.Printer.identifier;

import java.util.Collection;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/**
 * One thread's connections to primaries, opened as they are needed. Any thread may close them.
 *
 * <p>They use an account that cannot write to a read-only server, so a primary that has been replaced takes no rows.
 */
public final class PrimaryConnections implements AutoCloseable {
    private static final String USER = "vt_workflow";

    /** Values go to columns of their own type, so nothing needs checking, and nothing may be changed on the way. */
    private static final String SETTINGS = """
            SET time_zone = '+00:00', sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES,NO_ENGINE_SUBSTITUTION',
                foreign_key_checks = 0, max_sort_length = 8192, lock_wait_timeout = 10, wait_timeout = 31536000""";

    private final Primaries primaries;
    private final Map<ShardId, ServerConnection> open = new ConcurrentHashMap<>();
    private volatile boolean closed;

    public PrimaryConnections(Primaries primaries) {
        this.primaries = primaries;
    }

    /** A connection that breaks is not replaced, because another server may be the primary by then. */
    public ServerConnection to(ShardId shard) {
        ServerConnection server = open.get(shard);
        if (server == null) {
            requireOpen();
            server = logIn(primaries.address(shard), shard.keyspace());
            open.put(shard, server);
            if (closed) {
                server.abort();
            }
            server.update(SETTINGS);
            server.update("SET SESSION TRANSACTION ISOLATION LEVEL READ COMMITTED");
            if (server.kind() == ServerKind.MYSQL) {
                server.update("SET range_optimizer_max_mem_size = 0");
            }
        }
        return server;
    }

    /** Has all later reads of these shards see them as they are now. */
    void openSnapshots(Collection<ShardId> shards) {
        shards.forEach(shard -> to(shard).update("SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ"));
        shards.forEach(shard -> to(shard).update("START TRANSACTION WITH CONSISTENT SNAPSHOT, READ ONLY"));
    }

    /** Connections of their own, for work that changes a session's settings. */
    public PrimaryConnections another() {
        return new PrimaryConnections(primaries);
    }

    /** Runs a statement that needs every privilege, as a view with another definer does. */
    public void asRoot(ShardId shard, String sql) {
        try (ServerConnection server = ServerConnection.open(primaries.address(shard))) {
            if ("1".equals(server.query("SELECT @@read_only + 0").getFirst().text(0))) {
                throw Faults.passing("Shard " + shard + " is changing its primary");
            }
            server.update("USE " + identifier(shard.keyspace()));
            server.update(sql);
        }
    }

    private void requireOpen() {
        if (closed) {
            throw new SqlError(ErrorCode.CONNECTION_LOST, "The work was stopped");
        }
    }

    private static ServerConnection logIn(ServerAddress root, String keyspace) {
        ServerAddress own = new ServerAddress(root.host(), root.port(), USER, root.password(), keyspace);
        try {
            return ServerConnection.open(own);
        } catch (SqlError e) {
            // MySQL hides that an account is missing: it asks for any of its plugins, even one that is not loaded.
            if (e.isServerGone()) {
                throw e;
            }
            createAccount(root, keyspace);
            return ServerConnection.open(own);
        }
    }

    /** The right to the keyspace comes last, so a login that succeeds has all the others. */
    private static synchronized void createAccount(ServerAddress root, String keyspace) {
        String account = "'%s'@'%s'".formatted(USER, root.host());
        try (ServerConnection server = ServerConnection.open(root)) {
            server.update("SET sql_log_bin = 0");
            server.update("CREATE USER IF NOT EXISTS %s IDENTIFIED BY '%s'".formatted(account, root.password()));
            String global =
                    server.kind() == ServerKind.MYSQL ? "XA_RECOVER_ADMIN, REPLICATION CLIENT" : "BINLOG MONITOR";
            server.update("GRANT PROCESS, %s ON *.* TO %s".formatted(global, account));
            server.update("GRANT ALL ON `\\_vt%`.* TO " + account);
            server.update("GRANT ALL ON `%s`.* TO %s".formatted(keyspace.replace("_", "\\_"), account));
        }
    }

    @Override
    public void close() {
        closed = true;
        open.values().forEach(ServerConnection::abort);
    }
}
