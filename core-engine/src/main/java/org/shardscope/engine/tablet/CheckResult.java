package org.shardscope.engine.tablet;

import java.util.List;
import java.util.Locale;

/** The throttler's answer to one app, with a verdict for each metric that was checked. */
public record CheckResult(String app, List<Verdict> verdicts) {
    /** Whose value counts: one tablet's, or the worst in its shard. */
    public enum Scope {
        SELF,
        SHARD;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** Vitess's response codes, with the HTTP status that older releases gave in their place. */
    public enum Code {
        OK(1, 200),
        THRESHOLD_EXCEEDED(2, 429),
        UNKNOWN_METRIC(4, 404),
        INTERNAL_ERROR(5, 500);

        private final int number;
        private final int httpStatus;

        Code(int number, int httpStatus) {
            this.number = number;
            this.httpStatus = httpStatus;
        }

        public int number() {
            return number;
        }

        public int httpStatus() {
            return httpStatus;
        }
    }

    /** The value means something only if the code is OK or THRESHOLD_EXCEEDED. */
    public record Verdict(String metric, Scope scope, Code code, double value, double threshold, String message) {}

    /** The verdict that speaks for the whole check: the last refusal, or else the first metric's. */
    public Verdict decisive() {
        return verdicts.reversed().stream()
                .filter(verdict -> verdict.code() != Code.OK)
                .findFirst()
                .orElse(verdicts.getFirst());
    }
}
