package org.shardscope.client.sql;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection. It never reconnects, so no statement is sent twice. Only {@link #cancel} and {@link #close} may overlap another call. */
public interface SqlSession extends AutoCloseable {
    /** A result stops growing at about this many characters, whatever its row limit. */
    long MAX_RESULT_CHARS = 64L << 20;

    /**
     * Sends one statement exactly as written and streams its result, keeping the first {@code maxRows} rows. The rest
     * are read and dropped, so the statement has its whole effect and a late error is not missed.
     */
    SqlResult execute(String sql, int maxRows) throws SqlFailure;

    /**
     * Passes on each row of a query as the bytes that the server sent, and keeps none. Text is in UTF-8. To stop it,
     * close the session, as an exception from the sink also does.
     */
    void stream(String sql, Consumer<byte[] @Nullable []> sink) throws SqlFailure;

    /** Asks the server to stop the running statement, if there is one. */
    void cancel() throws SqlFailure;

    /** Whether the server's last reply said that a transaction is open. */
    boolean inTransaction();

    /** Drops the connection at once; the server rolls back an open transaction. */
    @Override
    void close();

    /** Runs a statement that must return rows, all of which must fit in memory. */
    default SqlResult.Rows query(String sql) throws SqlFailure {
        if (execute(sql, Integer.MAX_VALUE) instanceof SqlResult.Rows rows && !rows.truncated()) {
            return rows;
        }
        throw new SqlFailure("The server gave no complete result for: " + sql, 0, false);
    }

    static String quoteName(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }
}
