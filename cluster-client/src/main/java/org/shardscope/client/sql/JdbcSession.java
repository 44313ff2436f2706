package org.shardscope.client.sql;

import com.mysql.cj.exceptions.UnableToConnectException;
import com.mysql.cj.jdbc.JdbcConnection;
import com.mysql.cj.jdbc.NonRegisteringDriver;
import com.mysql.cj.protocol.ServerSession;
import java.lang.System.Logger.Level;
import java.security.cert.CertificateException;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.Endpoint;

/** A {@link SqlSession} on Connector/J. */
public final class JdbcSession implements SqlSession {
    private static final System.Logger LOG = System.getLogger(JdbcSession.class.getName());

    private final Endpoint endpoint;
    private final Tls tls;
    private final JdbcConnection connection;
    private final long connectionId;
    private final ServerSession server;

    /** Held while a KILL is on its way, so that it cannot hit the next statement. */
    private final Lock killing = new ReentrantLock();

    private volatile boolean running;

    private JdbcSession(Endpoint endpoint, Tls tls, JdbcConnection connection) {
        this.endpoint = endpoint;
        this.tls = tls;
        this.connection = connection;
        connectionId = connection.getSession().getThreadId();
        server = connection.getSession().getServerSession();
    }

    /** Connects, and starts in the given keyspace or database unless that is empty. */
    public static SqlSession open(Endpoint endpoint, String database) throws SqlFailure {
        return open(endpoint, database, Tls.defaultFor(endpoint.host()));
    }

    public static SqlSession open(Endpoint endpoint, String database, Tls tls) throws SqlFailure {
        Properties options = new Properties();
        TlsOptions.add(tls, options);
        options.setProperty("user", endpoint.user());
        options.setProperty("password", endpoint.password());
        options.setProperty("dbname", database);
        options.setProperty("connectTimeout", "10000");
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
            Connection connection =
                    new NonRegisteringDriver().connect("jdbc:mysql://" + endpoint.address() + "/", options);
            return new JdbcSession(endpoint, tls, connection.unwrap(JdbcConnection.class));
        } catch (SQLException e) {
            throw new SqlFailure(
                    "Cannot connect to " + endpoint.address() + ": " + refusal(e), e.getErrorCode(), false);
        }
    }

    private static String refusal(SQLException failure) {
        if (failure.getErrorCode() != 0) {
            return String.valueOf(failure.getMessage());
        }
        for (Throwable cause = failure.getCause(); cause != null; cause = cause.getCause()) {
            if (cause instanceof SSLException || cause instanceof CertificateException) {
                return "TLS failed: " + cause.getMessage();
            }
            if (cause instanceof UnableToConnectException) {
                return String.valueOf(cause.getMessage());
            }
        }
        return "nothing answers there.";
    }

    @Override
    public SqlResult execute(String sql, int maxRows) throws SqlFailure {
        running = true;
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(Integer.MIN_VALUE); // Connector/J's sign to stream.
            if (!statement.execute(sql)) {
                return new SqlResult.Affected(statement.getLargeUpdateCount());
            }
            SqlResult.Rows first = ResultReader.read(statement.getResultSet(), maxRows);
            // A procedure's further results must be read, or the next statement would be given them.
            int further = 0;
            while (statement.getMoreResults()) {
                ResultReader.read(statement.getResultSet(), 0);
                further++;
            }
            return new SqlResult.Rows(first.columns(), first.rows(), first.total(), further);
        } catch (SQLException e) {
            throw failure(e);
        } finally {
            killing.lock();
            try {
                running = false;
            } finally {
                killing.unlock();
            }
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
    public void stream(String sql, Consumer<byte[] @Nullable []> sink) throws SqlFailure {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(Integer.MIN_VALUE);
            ResultSet rows = statement.executeQuery(sql);
            int columns = rows.getMetaData().getColumnCount();
            try {
                while (rows.next()) {
                    byte[] @Nullable [] row = new byte[columns][];
                    for (int i = 0; i < columns; i++) {
                        row[i] = rows.getBytes(i + 1);
                    }
                    sink.accept(row);
                }
            } catch (RuntimeException e) {
                // Closing the statement would read all the remaining rows first.
                close();
                throw e;
            }
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    /** Statement.cancel() does nothing once rows have begun to stream, so this sends the KILL itself. */
    @Override
    public void cancel() throws SqlFailure {
        try (SqlSession side = open(endpoint, "", tls)) {
            killing.lock();
            try {
                if (running) {
                    side.execute("KILL QUERY " + connectionId, 0);
                }
            } finally {
                killing.unlock();
            }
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
