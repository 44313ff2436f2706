package org.shardscope.app.workbench.run;

import java.time.Duration;
import java.util.List;
import org.shardscope.app.workbench.text.SqlStatement;

/**
 * What came of one statement.
 *
 * @param number its place in the script, from 1
 * @param summary a few words that hold nothing from the server's message, such as "3 rows" or "Error 1054"
 */
public record StatementOutcome(
        int number,
        SqlStatement statement,
        Status status,
        String summary,
        String detail,
        Duration time,
        List<FetchedResult> results) {
    public enum Status {
        DONE,
        CANCELLED,
        /** Refused, declined, or without a connection to send it on. */
        NOT_SENT,
        /** The server answered with an error. */
        FAILED,
        LOST
    }
}
