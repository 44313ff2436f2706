package org.shardscope.engine.gateway.session;

import java.time.Duration;
import java.util.Collection;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Waiting;
import org.shardscope.client.throttler.KeyspaceCheck;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.TableName;

/**
 * Holds back the writes of a session that has named its app, for as long as the throttler refuses that app.
 *
 * <p>A session never waits while it holds locks, or a throttled job would stall everyone else. Such a write goes
 * through, and the session waits at the start of its next transaction instead.
 */
final class WriteThrottle {
    static final String VARIABLE = "throttler_app";

    /** The time between two checks, and so between two draws of a rule's ratio. */
    private static final Duration PAUSE = Duration.ofMillis(250);

    private static final int KILL_CHECKS_PER_PAUSE = 10;

    private final SessionState session;

    /** The keyspaces that were written to without asking. */
    private final Set<String> owed = new HashSet<>();

    private volatile @Nullable String refusal;

    WriteThrottle(SessionState session) {
        this.session = session;
    }

    /** What SHOW PROCESSLIST says while the session waits. Any thread may ask. */
    Optional<String> waitState() {
        return Optional.ofNullable(refusal).map(reason -> "Waiting for throttler: " + reason);
    }

    /** Comes before a statement takes its first lock. {@code written} is empty for a read. */
    void admit(Collection<TableName> written) {
        if (app().isEmpty()) {
            return;
        }
        written.forEach(table -> session.keyspaceHolding(table).ifPresent(owed::add));
        boolean inTransaction = session.link.openTransaction() != null || !session.autocommit;
        if (session.tableLocks.holdsAnything() || (written.isEmpty() && !inTransaction)) {
            return;
        }
        try {
            owed.forEach(this::await);
            owed.clear();
        } finally {
            refusal = null;
        }
    }

    private void await(String keyspace) {
        KeyspaceCheck check = session.services.throttler().check(keyspace, app());
        while (!check.granted()) {
            refusal = check.summary();
            for (int i = 0; i < KILL_CHECKS_PER_PAUSE; i++) {
                Waiting.pause(PAUSE.dividedBy(KILL_CHECKS_PER_PAUSE));
                session.link.checkInterrupt();
            }
            if (Thread.currentThread().isInterrupted() || session.clientHasLeft.getAsBoolean()) {
                throw Failures.interrupted();
            }
            check = session.services.throttler().check(keyspace, app());
        }
    }

    private String app() {
        Expression.Literal name = session.kept.get(VARIABLE);
        return name == null ? "" : name.value();
    }
}
