package org.shardscope.client.throttler;

import java.util.List;
import org.shardscope.client.throttler.ThrottlerStatus.Answer;

/**
 * A primary's answer to a check such as a job makes.
 *
 * @param metrics none if it granted the check without measuring, because its throttler is off or the app is exempt
 */
public record ActiveCheck(List<MetricAnswer> metrics) {
    /** The value and threshold mean something only if the answer is granted or over the threshold. */
    public record MetricAnswer(
            String metric, String scope, Answer answer, double value, double threshold, String message) {}

    public boolean deniedByRule() {
        return metrics.stream().anyMatch(metric -> metric.answer() == Answer.DENIED_BY_RULE);
    }
}
