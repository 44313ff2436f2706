package org.shardscope.engine.gateway.shard;

import java.time.Duration;
import org.shardscope.client.support.Waiting;
import org.shardscope.engine.tablet.query.ConnectionSettings;
import org.shardscope.engine.tablet.query.PooledConnection;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Takes connections away from a session that holds up a change. */
final class Evictions {
    private static final Duration LIMIT = Duration.ofSeconds(10);

    private Evictions() {}

    static SqlError error(TrafficHold.Scope scope) {
        return new SqlError(
                ErrorCode.DEADLOCK,
                "The transaction was rolled back, as it held up a change to %s; try restarting transaction"
                        .formatted(scope));
    }

    /** Returns once the server has ended the branch's connection, so that nothing of it can still commit. */
    static void end(Branch branch) {
        branch.connection.server().abort();

        try (PooledConnection killer = branch.tablet.queries().borrow(ConnectionSettings.DEFAULT)) {
            // The wait ends when the server no longer knows the connection.
            Waiting.until(LIMIT, () -> {
                killer.server()
                        .update("KILL CONNECTION " + branch.connection.server().id());
                return false;
            });
        } catch (SqlError e) {
            if (e.is(ErrorCode.UNKNOWN_THREAD)) {
                return;
            }
            throw e;
        }
        throw SqlError.general("Shard " + branch.tablet.shard() + " is still rolling back a transaction");
    }
}
