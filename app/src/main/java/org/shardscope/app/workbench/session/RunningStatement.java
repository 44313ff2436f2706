package org.shardscope.app.workbench.session;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.support.Deadline;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;

/** A statement on its way, and the means to stop it. */
final class RunningStatement {
    private static final int NO_SUCH_THREAD = 1094;
    private static final Duration PATIENCE = Duration.ofSeconds(8);
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofMillis(250);

    private final ClusterConnection connection;
    private final TabConnection link;
    private final Optional<String> tag;
    private final CountDownLatch ended = new CountDownLatch(1);
    private Optional<String> killRefused = Optional.empty();

    RunningStatement(ClusterConnection connection, TabConnection link, ParsedSql statement) {
        this.connection = connection;
        this.link = link;
        boolean reachesTables = statement.isAny(List.of(
                Query.class,
                Statement.Insert.class,
                Statement.Update.class,
                Statement.Delete.class,
                Statement.Vexplain.class));
        tag = Optional.of("shardscope:" + UUID.randomUUID())
                .filter(_ -> link.isVitess() && reachesTables && !statement.has(";") && !plansOnly(statement));
    }

    private static boolean plansOnly(ParsedSql statement) {
        return statement.tree().orElse(null) instanceof Statement.Vexplain vexplain
                && (vexplain.kind() == Statement.Vexplain.Kind.PLAN || vexplain.kind() == Statement.Vexplain.Kind.KEYS);
    }

    /** vtgate passes a trailing comment on to the shards, where it tells this statement from all others. */
    String tagged(String sql) {
        return tag.map(name -> sql + "\n/* " + name + " */").orElse(sql);
    }

    /** Vitess quotes the statement in its errors. */
    SqlFailure untagged(SqlFailure failure) {
        return tag.isEmpty() || failure instanceof NotSent
                ? failure
                : new SqlFailure(
                        String.valueOf(failure.getMessage()).replace("\\n/* " + tag.get() + " */", ""),
                        failure.code(),
                        failure.connectionLost());
    }

    /** Waits for an attempt under way, which could otherwise hit the next statement. */
    synchronized void end() {
        ended.countDown();
    }

    /** Returns once the statement has ended. One attempt is not enough: it can overtake the statement. */
    void stop() throws ClusterException, InterruptedException {
        Deadline deadline = Deadline.after(PATIENCE);
        do {
            if (deadline.hasPassed()) {
                throw new ClusterException("The server has not stopped it yet.");
            }
            attempt();
        } while (!ended.await(BETWEEN_ATTEMPTS.toMillis(), TimeUnit.MILLISECONDS));
    }

    private synchronized void attempt() throws ClusterException, InterruptedException {
        if (ended.getCount() == 0) {
            return;
        }
        if (killRefused.isEmpty()) {
            try {
                link.session().cancel();
                return;
            } catch (SqlFailure e) {
                if (!link.isVitess() || e.code() == 0) {
                    throw e;
                }
                killRefused = Optional.of(
                        e.code() == NO_SUCH_THREAD
                                ? Words.reason(e)
                                : "vtgate refuses KILL unless it is started with --allow-kill-statement.");
            }
        }
        if (tag.isEmpty() || !connection.client().hasVtctld()) {
            throw new ClusterException(killRefused.orElseThrow());
        }
        TaggedQueries.terminate(connection, tag.get());
    }
}
