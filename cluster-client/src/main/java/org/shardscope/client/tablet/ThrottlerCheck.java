package org.shardscope.client.tablet;

import com.fasterxml.jackson.databind.JsonNode;

/** A throttler's answer. The value and threshold mean something only if it is {@link #measured()}. */
public record ThrottlerCheck(Verdict verdict, double value, double threshold, String message) {
    public enum Verdict {
        /** The metric is within its threshold. */
        OK,
        /** Granted without a measurement: the throttler is disabled, or the app is exempt. */
        OFF,
        THRESHOLD_EXCEEDED,
        /** A rule refuses the app, whatever the metric. */
        APP_DENIED,
        /** The throttler has no current value of the metric. */
        UNMEASURED,
        /** The tablet lacks this endpoint, as Vitess 22 and later lack {@code /throttler/check}. */
        UNSUPPORTED
    }

    public boolean granted() {
        return verdict == Verdict.OK || verdict == Verdict.OFF;
    }

    public boolean measured() {
        return verdict == Verdict.OK || verdict == Verdict.THRESHOLD_EXCEEDED;
    }

    /** Reads the named metric where the reply lists metrics (Vitess 21 on), else the top level. */
    public static ThrottlerCheck parse(int httpStatus, JsonNode reply, String metricName) {
        JsonNode metric =
                reply.path("Metrics").has(metricName) ? reply.path("Metrics").path(metricName) : reply;
        double value = metric.path("Value").asDouble();
        double threshold = metric.path("Threshold").asDouble();
        Verdict verdict = !metric.path("Value").isNumber()
                ? Verdict.UNMEASURED
                : switch (httpStatus) {
                    case 200 -> value == 0 && threshold == 0 ? Verdict.OFF : Verdict.OK;
                    case 429 -> Verdict.THRESHOLD_EXCEEDED;
                    case 417 -> Verdict.APP_DENIED;
                    default -> Verdict.UNMEASURED;
                };
        return new ThrottlerCheck(
                verdict, value, threshold, reply.path("Message").asText());
    }
}
