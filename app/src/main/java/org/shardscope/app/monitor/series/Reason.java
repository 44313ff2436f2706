package org.shardscope.app.monitor.series;

import java.util.List;
import org.shardscope.client.throttler.AppRule;

/**
 * Why a shard's throttler refuses an app.
 *
 * @param app empty for any app that has no rule or metrics of its own
 * @param refused the app did ask and was refused; if not, it would have been
 */
public record Reason(String app, boolean refused, Cause cause) {
    public sealed interface Cause {}

    /** A metric is over its threshold. The tablet, where it is known, is the one with the worst value. */
    public record Over(String metric, double value, double threshold, String tablet) implements Cause {}

    public record Rule(AppRule rule) implements Cause {}

    /**
     * A replica does not replicate. It stands among the reasons whether or not a throttler is on.
     *
     * @param tablet empty for a plain server, and where it is not known which of the shard's it is
     * @param error the server's text, or empty
     */
    public record Stall(String tablet, Kind kind, String error) implements Cause {
        /** The names are stored. */
        public enum Kind {
            BROKEN("Broken", "is broken"),
            STOPPED("Stopped", "is stopped"),
            CONNECTING("Cut off", "cannot reach its source"),
            NO_SOURCE("Without source", "has no source");

            private final String title;
            private final String predicate;

            Kind(String title, String predicate) {
                this.title = title;
                this.predicate = predicate;
            }

            public String title() {
                return title;
            }

            /** To follow "Replication". */
            public String predicate() {
                return predicate;
            }
        }

        /** Where it is, in a shard or on a plain server. */
        public String place(Subject shard) {
            return shard.equals(Subject.CLUSTER)
                    ? (tablet.isEmpty() ? "this server" : tablet)
                    : (tablet.isEmpty() ? "a replica" : tablet) + " of " + shard.name();
        }

        /** The words, and after them the error if there is one, as a sentence. */
        public String explaining(String words) {
            return error.isEmpty() ? words + "." : words + ": " + error;
        }
    }

    public enum Other implements Cause {
        /** The check found only an old heartbeat, and took its age for lag. */
        IDLE_HEARTBEAT,
        /** The throttler had no value for a metric. */
        UNMEASURED,
        /** The cause came and went between two samples. */
        BRIEF
    }

    /** Reasons with equal keys differ only in degree. */
    List<Object> key() {
        return List.of(app, cause instanceof Over over ? over.metric() : cause);
    }

    /** The worse of two reasons with one key. */
    Reason or(Reason other) {
        boolean otherIsWorse =
                cause instanceof Over mine && other.cause instanceof Over theirs && theirs.value() > mine.value();
        return new Reason(app, refused || other.refused, otherIsWorse ? other.cause : cause);
    }
}
