package org.shardscope.engine.plan.check;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/**
 * What would fail, differ or be slow on Vitess. It holds no value of any statement.
 *
 * @param statements every execution that was seen
 * @param kinds how many of them differ in more than their values
 * @param entries the worst first
 */
public record CheckReport(int vitess, long statements, long kinds, List<Entry> entries) {
    /** From the worst. Baselines and scripts know them by their names. */
    public enum Verdict {
        REFUSED("Refused"),
        MAY_DIFFER("May differ"),
        NOT_JUDGED("Not judged"),
        SCHEMA("Schema"),
        CROSS_SHARD_TRANSACTION("Transaction across shards"),
        SCATTER("Scatter");

        private final String title;

        Verdict(String title) {
            this.title = title;
        }

        public String title() {
            return title;
        }

        @JsonValue
        public String id() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * A kind of statement, a kind of transaction or a table, with all that is wrong with it.
     *
     * @param executions 0 for a table
     * @param line where the first is in its file; 0 if there is no file
     * @param unused whether it is a table of the cluster that no statement used, which fails no check
     * @param issues the worst first
     */
    public record Entry(String subject, long executions, long line, boolean unused, List<Issue> issues) {
        public Verdict verdict() {
            return issues.getFirst().verdict();
        }
    }

    /**
     * One thing that is wrong with an entry.
     *
     * @param rule tells it from the entry's other issues, and stays the same from release to release
     * @param executions those that it applies to
     */
    public record Issue(Verdict verdict, String rule, long executions, String cause, String remedy) {
        static Issue once(Verdict verdict, String rule, String cause, String remedy) {
            return new Issue(verdict, rule, 1, cause, remedy);
        }

        Issue plus(Issue other) {
            return new Issue(verdict, rule, executions + other.executions, cause, remedy);
        }
    }
}
