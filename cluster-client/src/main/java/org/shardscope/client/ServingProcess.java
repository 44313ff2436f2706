package org.shardscope.client;

import java.util.List;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;

/**
 * Tells apart the processes behind one address.
 *
 * @param mark empty if the process did not say
 */
record ServingProcess(boolean vtgate, String mark) {
    /** Where a time-based UUID's clock sequence and node begin. They are fixed for the process that makes it. */
    private static final int CLOCK_SEQUENCE = 19;

    /** vtgate has no variable that names it, and leaves a server's to some shard, but computes UUID() itself. */
    static ServingProcess of(SqlSession session, boolean vtgate) {
        try {
            List<String> row = TextRows.read(
                            session, vtgate ? "SELECT UUID()" : "SELECT @@server_id, @@hostname, @@port LIMIT 1")
                    .getFirst();
            return new ServingProcess(vtgate, vtgate ? row.getFirst().substring(CLOCK_SEQUENCE) : row.toString());
        } catch (SqlFailure _) {
            return new ServingProcess(vtgate, "");
        }
    }

    boolean alsoServes(SqlSession other) {
        return !mark.isEmpty() && equals(of(other, vtgate));
    }
}
