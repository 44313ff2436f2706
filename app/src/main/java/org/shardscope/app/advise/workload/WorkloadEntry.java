package org.shardscope.app.advise.workload;

import java.util.function.Supplier;

/**
 * One execution in a log or a script.
 *
 * @param sql has placeholders if the log keeps the values apart
 * @param filled gives it with the values that the log shows
 * @param connection equal for the statements of one session; empty if the file does not tell
 * @param database the one in use; empty if the file does not tell
 */
public record WorkloadEntry(String sql, Supplier<String> filled, long line, String connection, String database) {
    WorkloadEntry(String sql, long line, String connection, String database) {
        this(sql, () -> sql, line, connection, database);
    }
}
