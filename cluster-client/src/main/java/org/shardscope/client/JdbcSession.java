package org.shardscope.client;

import com.mysql.cj.NativeSession;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.protocol.ServerSession;
import java.lang.System.Logger.Level;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Optional;
import java.util.Properties;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;

/** A {@link SqlSession} on Connector/J. */
public final class JdbcSession implements SqlSession {
    private static final System.Logger LOG = System.getLogger(JdbcSession.class.getName());

    private static final int PING_SECONDS = 10;
    private static final int TRIES_FOR_THE_SAME_PROCESS = 8;
    private static final int NO_SUCH_THREAD = 1094;

    private final Endpoint endpoint;
    private final NetworkPath route;
    private final JdbcConnection connection;
    private final long connectionId;
    private final ServerSession server;

    /** Held while a KILL is on its way, so that it cannot hit the next statement. */
    private final Lock killing = new ReentrantLock();

    private volatile boolean running;
    private volatile Optional<ServingProcess> process = Optional.empty();

    private JdbcSession(Endpoint endpoint, NetworkPath route, JdbcConnection connection) {
        this.endpoint = endpoint;
        this.route = route;
        this.connection = connection;
        connectionId = connection.getSession().getThreadId();
        server = connection.getSession().getServerSession();
    }

    /** Connects, and starts in the given keyspace or database unless that is empty. */
    public static SqlSession open(Endpoint endpoint, String database) throws SqlFailure {
        return open(endpoint, database, NetworkPath.DIRECT);
    }

    public static JdbcSession open(Endpoint endpoint, String database, NetworkPath route) throws SqlFailure {
        Properties options = new Properties();
        options.setProperty("user", endpoint.user());
        options.setProperty("password", endpoint.password());
        options.setProperty("dbname", database);
        options.setProperty("connectionAttributes", "program_name:Shardscope");
        options.setProperty("characterEncoding", "UTF-8");
        options.setProperty("characterSetResults", "UTF-8");
        // The driver's defaults would change sql_mode, count matched rows as changed, and retype columns.
        options.setProperty("jdbcCompliantTruncation", "false");
        options.setProperty("useAffectedRows", "true");
        options.setProperty("tinyInt1isBit", "false");
        options.setProperty("yearIsDateType", "false");
        options.setProperty("netTimeoutForStreamingResults", "0");
        options.setProperty("useLocalSessionState", "true");
        try {
            return new JdbcSession(endpoint, route, (JdbcConnection) RoutedSockets.connect(endpoint, route, options));
        } catch (ConnectFailure e) {
            int code = e.getCause() instanceof SQLException refusal ? refusal.getErrorCode() : 0;
            SqlFailure failure =
                    new SqlFailure("Cannot connect to " + endpoint.address() + ". " + e.getMessage(), code, false);
            failure.initCause(e);
            throw failure;
        }
    }

    @Override
    public void run(String sql, ResultSink sink) throws SqlFailure {
        running = true;
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(Integer.MIN_VALUE); // Connector/J's sign to stream.
            boolean hasRows = statement.execute(sql);
            try {
                if (!hasRows) {
                    sink.affected(statement.getLargeUpdateCount());
                }
                for (; hasRows; hasRows = statement.getMoreResults()) {
                    ResultReader.read(statement.getResultSet(), sink);
                }
            } catch (RuntimeException | OutOfMemoryError e) {
                // Closing the statement would read all the remaining rows first.
                close();
                throw e;
            }
            sink.warnings(
                    ((NativeSession) connection.getSession()).getProtocol().getWarningCount());
        } catch (SQLException e) {
            ended();
            throw failure(e);
        } finally {
            ended();
        }
    }

    private void ended() {
        killing.lock();
        try {
            running = false;
        } finally {
            killing.unlock();
        }
    }

    private SqlFailure failure(SQLException e) {
        // An error packet has no status flags, though a deadlock ends the transaction. SHOW WARNINGS fetches
        // them, and is the one statement that leaves the diagnostics as they are.
        try (Statement probe = connection.createStatement()) {
            probe.execute("SHOW WARNINGS");
            return new SqlFailure(String.valueOf(e.getMessage()), e.getErrorCode(), false);
        } catch (SQLException _) {
            close();
            return new SqlFailure("The connection to " + endpoint.address() + " was lost.", e.getErrorCode(), true);
        }
    }

    @Override
    public boolean isAlive() {
        try {
            return connection.isValid(PING_SECONDS);
        } catch (SQLException _) {
            return false;
        }
    }

    /** Call it first where the address may be a load balancer's, since a connection's id means nothing to another process. */
    void noteProcess(boolean vtgate) {
        process = Optional.of(ServingProcess.of(this, vtgate));
    }

    /** Statement.cancel() does nothing once rows have begun to stream, so this sends the KILL itself. */
    @Override
    public void cancel() throws SqlFailure {
        for (int tries = 0; tries < TRIES_FOR_THE_SAME_PROCESS; tries++) {
            try (SqlSession side = open(endpoint, "", route)) {
                if (process.map(ours -> ours.alsoServes(side)).orElse(true)) {
                    kill(side);
                    return;
                }
            }
        }
        throw new SqlFailure(
                "No KILL was sent, as new connections to " + endpoint.address()
                        + " could not be shown to reach the same server.",
                NO_SUCH_THREAD,
                false);
    }

    private void kill(SqlSession side) throws SqlFailure {
        killing.lock();
        try {
            if (running) {
                side.execute("KILL QUERY " + connectionId, 0);
            }
        } finally {
            killing.unlock();
        }
    }

    @Override
    public boolean inTransaction() {
        return server.inTransactionOnServer();
    }

    @Override
    public void close() {
        try {
            connection.abort(Runnable::run);
        } catch (SQLException e) {
            LOG.log(Level.DEBUG, "Closing a session failed", e);
        }
    }
}
