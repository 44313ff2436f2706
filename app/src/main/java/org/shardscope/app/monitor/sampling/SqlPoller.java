package org.shardscope.app.monitor.sampling;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.net.ConnectFailure;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Deadline;

/** Runs a probe's statements on one session, which it opens again after a failure. */
final class SqlPoller implements AutoCloseable {
    /** A server may block a host that keeps failing to log in. */
    private static final Duration PAUSE_AFTER_REFUSAL = Duration.ofSeconds(5);

    interface Reading<T> {
        T read(SqlSession session) throws SqlFailure;
    }

    interface Pending<T> {
        T await() throws ClusterException, InterruptedException;
    }

    interface Opener {
        SqlSession open() throws SqlFailure;
    }

    private final String address;
    private final Opener opener;
    private final Semaphore idle = new Semaphore(1);
    private volatile @Nullable SqlSession session;
    private volatile boolean closed;
    private Optional<SqlFailure> refusal = Optional.empty();
    private Deadline nextTry = Deadline.after(Duration.ZERO);

    SqlPoller(ClusterClient client) {
        this(client.gateway().address(), () -> client.openSession(""));
    }

    SqlPoller(String address, Opener opener) {
        this.address = address;
        this.opener = opener;
    }

    <T> Pending<T> start(ExecutorService pollers, Duration limit, Reading<T> reading) {
        String silent = "%s did not answer in time.".formatted(address);
        if (!idle.tryAcquire()) {
            return () -> {
                throw new ClusterException(silent);
            };
        }
        Deadline deadline = Deadline.after(limit);
        Future<T> result = pollers.submit(() -> read(reading));
        return () -> {
            try {
                return result.get(deadline.left().toNanos(), TimeUnit.NANOSECONDS);
            } catch (TimeoutException e) {
                dropSession();
                throw new ClusterException(silent, e);
            } catch (ExecutionException e) {
                throw new ClusterException(Words.reason(requireNonNull(e.getCause())), e);
            }
        };
    }

    private <T> T read(Reading<T> reading) throws SqlFailure {
        try {
            return reading.read(open());
        } catch (SqlFailure e) {
            dropSession();
            throw e;
        } finally {
            if (closed) {
                dropSession();
            }
            idle.release();
        }
    }

    private SqlSession open() throws SqlFailure {
        SqlSession open = session;
        if (open != null) {
            return open;
        }
        if (refusal.isPresent() && (ConnectFailure.isRefusedLogin(refusal.get()) || !nextTry.hasPassed())) {
            throw refusal.get();
        }
        try {
            open = opener.open();
        } catch (SqlFailure e) {
            refusal = Optional.of(e);
            nextTry = Deadline.after(PAUSE_AFTER_REFUSAL);
            throw e;
        }
        session = open;
        return open;
    }

    /** A result's rows by column name, without their NULLs. */
    static List<Map<String, String>> rows(SqlSession session, String sql) throws SqlFailure {
        SqlResult.Rows result = session.query(sql);
        List<Map<String, String>> rows = new ArrayList<>();
        for (List<@Nullable String> values : result.rows()) {
            Map<String, String> row = new HashMap<>();
            for (int i = 0; i < values.size(); i++) {
                String value = values.get(i);
                if (value != null) {
                    row.put(result.columns().get(i).name(), value);
                }
            }
            rows.add(row);
        }
        return rows;
    }

    private void dropSession() {
        SqlSession open = session;
        session = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public void close() {
        closed = true;
        Thread.startVirtualThread(this::dropSession);
    }
}
