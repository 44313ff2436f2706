package org.shardscope.app.throttle;

import java.io.IOException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.throttler.ClusterShards;
import org.shardscope.client.throttler.KeyspaceCheck;
import org.shardscope.client.throttler.KeyspaceThrottler;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code shardscope throttle wait}. */
@Command(
        name = "wait",
        description = "Returns once the app may write to every shard of the keyspace.",
        exitCodeList = {
            "0:It may write",
            "1:Time ran out while it was throttled",
            "2:Wrong arguments",
            "3:Time ran out while a shard could not be asked, or the connection could not be opened"
        })
final class WaitCommand extends ClusterCommand {
    /** Long enough for an idle cluster's heartbeats to start, which is no reason to tell of. */
    private static final Duration FIRST_NOTICE = Duration.ofSeconds(3);

    private static final Duration BETWEEN_NOTICES = Duration.ofSeconds(30);

    @Mixin
    private ThrottleQuestion question = new ThrottleQuestion();

    @Option(
            names = "--timeout",
            paramLabel = "TIME",
            converter = Durations.class,
            description = "Give up after this long, such as 90s or 10m (default: never).")
    private @Nullable Duration timeout;

    @Override
    int run(ClusterClient client) throws IOException, InterruptedException {
        KeyspaceThrottler throttler = new KeyspaceThrottler(new ClusterShards(client), KeyspaceThrottler.USUAL_PERIOD);
        long start = System.nanoTime();
        Duration nextNotice = FIRST_NOTICE;
        while (true) {
            KeyspaceCheck check = question.ask(throttler);
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (check.granted() || (timeout != null && waited.compareTo(timeout) >= 0)) {
                return question.answer(check, out());
            }
            if (waited.compareTo(nextNotice) >= 0) {
                err().println("Waiting. " + check.summary());
                nextNotice = waited.plus(BETWEEN_NOTICES);
            }
            Thread.sleep(KeyspaceThrottler.USUAL_PERIOD);
        }
    }
}
