package org.shardscope.client.sql;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One connection. It never reconnects, so no statement is sent twice. Only {@link #cancel} and {@link #close} may overlap another call. */
public interface SqlSession extends AutoCloseable {
    /** A result stops growing at about this many characters, whatever its row limit. */
    long MAX_RESULT_CHARS = 64L << 20;

    /** Sends one statement exactly as written, and streams what it gives. An exception from the sink closes the session. */
    void run(String sql, ResultSink sink) throws SqlFailure;

    /**
     * Runs a statement and keeps its first {@code maxRows} rows. The rest are read and dropped, so the statement has
     * its whole effect and a late error is not missed.
     */
    default SqlResult execute(String sql, int maxRows) throws SqlFailure {
        KeptRows kept = new KeptRows(maxRows);
        run(sql, kept);
        return kept.result();
    }

    /** Passes on each row of a query, and keeps none. To stop it, close the session or throw from the sink. */
    default void stream(String sql, Consumer<byte[] @Nullable []> sink) throws SqlFailure {
        run(sql, sink::accept);
    }

    /** Whether the server still answers a ping. */
    boolean isAlive();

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

    /** As {@link #query}, on vtgate under its OLAP workload, where shards stream with no limit on rows or time. */
    default SqlResult.Rows queryStreamed(String sql) throws SqlFailure {
        String before = query("SELECT @@workload").column(0).getFirst();
        execute("SET workload = 'olap'", 0);
        try {
            return query(sql);
        } finally {
            if (!before.equalsIgnoreCase("olap")) {
                execute("SET workload = " + quoteText(before.isEmpty() ? "oltp" : before), 0);
            }
        }
    }

    /** A string literal that means the same under every sql_mode. */
    static String quoteText(String text) {
        return text.contains("\\")
                ? "_utf8mb4 X'" + HexFormat.of().formatHex(text.getBytes(UTF_8)) + "'"
                : "'" + text.replace("'", "''") + "'";
    }

    static String quoteName(String identifier) {
        return "`" + identifier.replace("`", "``") + "`";
    }
}
