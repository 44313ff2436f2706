package org.shardscope.client.throttler;

import java.util.List;
import org.shardscope.client.throttler.CheckResult.Verdict;

/**
 * What one shard says of an app, with its rules kept apart from its metrics so that they can be drawn for each check.
 *
 * @param metrics the answer if no rule applied
 */
public record ShardAnswer(String shard, AppRules rules, CheckResult metrics) {
    /** The throttler is disabled, so its rules do not apply either. */
    public static ShardAnswer off(String shard, String app) {
        return new ShardAnswer(shard, AppRules.NONE, CheckResult.unmeasured(app));
    }

    /** The shard could not be asked. */
    public static ShardAnswer failed(String shard, String app, String reason) {
        return new ShardAnswer(
                shard,
                AppRules.NONE,
                new CheckResult(app, List.of(Verdict.failed(Metric.DEFAULT, Scope.SHARD, reason))));
    }
}
