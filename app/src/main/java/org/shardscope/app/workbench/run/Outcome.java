package org.shardscope.app.workbench.run;

import java.time.Duration;
import java.util.List;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.text.SqlStatement;

/**
 * What came of one statement.
 *
 * @param number its place in the script, from 1
 * @param summary a few words that hold nothing from the server's message, such as "3 rows" or "Error 1054"
 */
public record Outcome(
        int number,
        SqlStatement statement,
        Status status,
        String summary,
        String detail,
        Duration time,
        List<Result> results) {
    public enum Status {
        DONE,
        CANCELLED,
        /** Refused, declined, or without a connection to send it on. */
        NOT_SENT,
        /** The server answered with an error. */
        FAILED,
        LOST
    }

    public static String format(Duration time) {
        double millis = time.toNanos() / 1e6;
        return millis < 1000 ? Words.number(millis, 1) + " ms" : Words.number(millis / 1000, 2) + " s";
    }
}
