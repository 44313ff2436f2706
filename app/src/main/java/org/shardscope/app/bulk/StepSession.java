package org.shardscope.app.bulk;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.support.Waiting;

/**
 * A job's session, on which a step takes effect wholly or not at all. It opens again when it is lost, as in a long
 * pause, and repeats a step only if that is sure to have had no effect.
 */
public final class StepSession implements AutoCloseable {
    private static final int TRIES = 3;
    private static final Duration BETWEEN_TRIES = Duration.ofMillis(300);
    /** A lock wait that timed out, and a deadlock. */
    private static final Set<Integer> PASSING = Set.of(1205, 1213);

    /** A COMMIT failed or got no answer, so the step may have taken effect, on some shards or on all. */
    public static final class InDoubt extends SqlFailure {
        private static final long serialVersionUID = 1;

        InDoubt(SqlFailure cause) {
            super(String.valueOf(cause.getMessage()), cause.code(), cause.connectionLost());
        }
    }

    @FunctionalInterface
    public interface Step<T> {
        T run(SqlSession session) throws SqlFailure;
    }

    private final ClusterClient client;
    private final String target;
    private final List<String> setUp;
    private @Nullable SqlSession open;

    public StepSession(ClusterClient client, String target, String... setUp) {
        this.client = client;
        this.target = target;
        this.setUp = List.of(setUp);
    }

    /** Runs the statement in a transaction of its own, and returns how many rows it changed. */
    public long commit(String sql) throws SqlFailure {
        return attempt(session -> {
            session.execute("BEGIN", 0);
            SqlResult result = session.execute(sql, 0);
            try {
                session.execute("COMMIT", 0);
            } catch (SqlFailure e) {
                throw e instanceof NotSent ? e : new InDoubt(e);
            }
            return result instanceof SqlResult.Affected(long count) ? count : 0L;
        });
    }

    /** The step may run more than once. */
    public <T> T attempt(Step<T> step) throws SqlFailure {
        for (int tries = 1; ; tries++) {
            try {
                return step.run(session());
            } catch (SqlFailure e) {
                rollBack();
                boolean passing = !(e instanceof InDoubt) && (e.connectionLost() || PASSING.contains(e.code()));
                if (!passing || tries == TRIES || !Waiting.pause(BETWEEN_TRIES)) {
                    throw e;
                }
            }
        }
    }

    private SqlSession session() throws SqlFailure {
        if (open == null) {
            SqlSession fresh = client.openSession(target);
            try {
                for (String sql : setUp) {
                    fresh.execute(sql, 0);
                }
            } catch (SqlFailure e) {
                fresh.close();
                throw e;
            }
            open = fresh;
        }
        return open;
    }

    private void rollBack() {
        try {
            if (open != null) {
                open.execute("ROLLBACK", 0);
            }
        } catch (SqlFailure _) {
            close();
        }
    }

    @Override
    public void close() {
        if (open != null) {
            open.close();
            open = null;
        }
    }
}
