package org.shardscope.client.throttler;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The throttler's answer to one app.
 *
 * @param verdicts one for each metric that was checked; none if the throttler is off or the app is exempt
 */
public record CheckResult(String app, List<Verdict> verdicts) {
    private static final Verdict UNMEASURED = new Verdict("", Scope.SELF, Code.OK, 0, 0, "");

    /** Vitess's response codes, with the HTTP status that older releases gave in their place. */
    public enum Code {
        OK(1, 200),
        THRESHOLD_EXCEEDED(2, 429),
        APP_DENIED(3, 417),
        UNKNOWN_METRIC(4, 404),
        INTERNAL_ERROR(5, 500);

        private final int number;
        private final int httpStatus;

        Code(int number, int httpStatus) {
            this.number = number;
            this.httpStatus = httpStatus;
        }

        static Code ofNumber(int number) {
            return Arrays.stream(values())
                    .filter(code -> code.number == number)
                    .findFirst()
                    .orElse(INTERNAL_ERROR);
        }

        static Code ofHttpStatus(int status) {
            return Arrays.stream(values())
                    .filter(code -> code.httpStatus == status)
                    .findFirst()
                    .orElse(INTERNAL_ERROR);
        }

        /** Whether a value and a threshold come with it. */
        public boolean measured() {
            return this == OK || this == THRESHOLD_EXCEEDED;
        }

        public int number() {
            return number;
        }

        public int httpStatus() {
            return httpStatus;
        }
    }

    /** The value means something only if the code is OK or THRESHOLD_EXCEEDED. */
    public record Verdict(String metric, Scope scope, Code code, double value, double threshold, String message) {
        public static Verdict measured(String metric, Scope scope, double value, double threshold) {
            return value > threshold
                    ? new Verdict(metric, scope, Code.THRESHOLD_EXCEEDED, value, threshold, "threshold exceeded")
                    : new Verdict(metric, scope, Code.OK, value, threshold, "");
        }

        public static Verdict denied(String metric, Scope scope) {
            return new Verdict(metric, scope, Code.APP_DENIED, 0, 0, "app denied");
        }

        public static Verdict failed(String metric, Scope scope, String reason) {
            return new Verdict(metric, scope, Code.INTERNAL_ERROR, 0, 0, reason);
        }
    }

    public static CheckResult unmeasured(String app) {
        return new CheckResult(app, List.of());
    }

    boolean deniedByRule() {
        return verdicts.stream().anyMatch(verdict -> verdict.code() == Code.APP_DENIED);
    }

    public boolean granted() {
        return decisive().code() == Code.OK;
    }

    /** The verdict that speaks for the whole check: the last refusal, or else the first metric's. */
    public Verdict decisive() {
        return verdicts.reversed().stream()
                .filter(verdict -> verdict.code() != Code.OK)
                .findFirst()
                .orElse(verdicts.isEmpty() ? UNMEASURED : verdicts.getFirst());
    }

    /** The answer as a sentence, in the words that Vitess's users search their logs for. */
    public String summary() {
        Verdict verdict = decisive();
        return switch (verdict.code()) {
            case OK -> app + " is granted access";
            case APP_DENIED -> app + " is explicitly denied access";
            case THRESHOLD_EXCEEDED ->
                "%s is denied access due to %s/%s metric value %s exceeding threshold %s"
                        .formatted(
                                app,
                                verdict.scope().label(),
                                verdict.metric(),
                                plain(verdict.value()),
                                plain(verdict.threshold()));
            case UNKNOWN_METRIC, INTERNAL_ERROR -> app + " is denied access: " + verdict.message();
        };
    }

    /** The body of /throttler/check. Where releases of Vitess differ, it has the fields of all. */
    public Map<String, Object> toJson() {
        Map<String, Object> byMetric = new TreeMap<>();
        verdicts.forEach(verdict -> byMetric.put(verdict.metric(), fields(verdict)));
        Map<String, Object> body = fields(decisive());
        body.put("RecentlyChecked", !verdicts.isEmpty());
        body.put("MetricName", decisive().metric());
        body.put("Metrics", verdicts.isEmpty() ? null : byMetric);
        return body;
    }

    private Map<String, Object> fields(Verdict verdict) {
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("StatusCode", verdict.code().httpStatus());
        fields.put("ResponseCode", verdict.code().number());
        fields.put("Value", verdict.value());
        fields.put("Threshold", verdict.threshold());
        fields.put("Message", verdict.message());
        fields.put("AppName", app);
        fields.put("Scope", verdicts.isEmpty() ? "" : verdict.scope().label());
        return fields;
    }

    public static String plain(double number) {
        return BigDecimal.valueOf(number).stripTrailingZeros().toPlainString();
    }
}
