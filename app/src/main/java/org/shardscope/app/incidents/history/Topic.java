package org.shardscope.app.incidents.history;

/** What a bucket's cells count, for each label on each server. The names are stored. */
enum Topic {
    /** Microseconds, executions, rows examined, rows sent, errors, and the highest p99 in microseconds. */
    STATEMENTS(6),
    /** The milliseconds that sessions were active. */
    LOAD_BY_STATEMENT(1),
    LOAD_BY_WAIT(1),
    LOAD_BY_USER(1),
    LOAD_BY_TAG(1),
    /** The milliseconds for which a server's sessions were known, and for which they were asked for. */
    SESSIONS_WATCHED(2),
    /** The same for its statement totals. */
    STATEMENTS_WATCHED(2),
    /** The sum of a gauge's readings in thousandths, and their number. */
    GAUGES(2);

    static final int P99 = 5;
    /** The label of what has no other. */
    static final int ONLY_LABEL = 1;

    final int columns;

    Topic(int columns) {
        this.columns = columns;
    }

    int mostPairs(Grain grain) {
        return this == STATEMENTS ? grain.mostPairs : columns == 1 ? grain.mostPairs / 4 : Integer.MAX_VALUE;
    }

    /** Statement totals and gauges are read every ten seconds. */
    Grain finest() {
        return columns == 1 || this == SESSIONS_WATCHED ? Grain.SECOND : Grain.TEN_SECONDS;
    }
}
