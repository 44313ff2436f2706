package org.shardscope.app.throttle;

import java.io.IOException;
import java.time.Duration;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.support.Deadline;
import org.shardscope.client.throttler.CheckResult.Code;
import org.shardscope.client.throttler.ClusterShards;
import org.shardscope.client.throttler.KeyspaceCheck;
import org.shardscope.client.throttler.KeyspaceThrottler;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** {@code shardscope throttle check}. */
@Command(
        name = "check",
        description = "Asks once whether the app may write, and answers for the keyspace's worst shard.",
        exitCodeList = {"0:It may write", "1:It is throttled", "2:Wrong arguments", "3:A shard could not be asked"})
final class ThrottlerCheckCommand extends ClusterCommand {
    /**
     * Where heartbeats are written on demand, an idle cluster's lag is only the age of the last one. The first check
     * starts them again, and within this time they show.
     */
    private static final Duration WAKING = Duration.ofSeconds(3);

    @Mixin
    private ThrottleQuestion question = new ThrottleQuestion();

    @Override
    int run(ClusterClient client) throws IOException, InterruptedException {
        KeyspaceThrottler throttler = new KeyspaceThrottler(new ClusterShards(client), KeyspaceThrottler.USUAL_PERIOD);
        KeyspaceCheck check = question.ask(throttler);
        Deadline awake = Deadline.after(WAKING);
        while (client.capabilities().throttlerSleeps()
                && code(check) == Code.THRESHOLD_EXCEEDED
                && !awake.hasPassed()) {
            Thread.sleep(KeyspaceThrottler.USUAL_PERIOD);
            KeyspaceCheck again = question.ask(throttler);
            // This check has already passed its draw.
            check = code(again) == Code.APP_DENIED ? check : again;
        }
        return question.answer(check, out());
    }

    private static Code code(KeyspaceCheck check) {
        return check.result().decisive().code();
    }
}
