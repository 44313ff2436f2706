package org.shardscope.app.workbench;

import java.time.Duration;
import org.shardscope.client.sql.SqlResult;

/** What the result panel shows. */
sealed interface ResultState {
    enum Phase implements ResultState {
        IDLE,
        RUNNING
    }

    /** The result and time of the last of {@code statements} statements. */
    record Done(SqlResult result, Duration time, int statements) implements ResultState {}

    record Cancelled(String detail) implements ResultState {}

    record Failed(String title, String detail) implements ResultState {}
}
