package org.shardscope.app.throttle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;
import static org.shardscope.app.throttle.LocalThrottler.KEYSPACE;

import java.io.BufferedReader;
import java.io.PipedReader;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.cli.Main;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.CommandRun;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.ClusterShards;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.client.throttler.ShardAnswer;
import org.shardscope.client.throttler.ThrottlerAdmin;
import org.testfx.util.WaitForAsyncUtils;

@ExtendWith(SampleCluster.class)
@Timeout(180)
class ThrottleCommandTest {
    private final ClusterConnection cluster;
    private final ThrottlerAdmin admin;
    private final Path endpoints;

    ThrottleCommandTest(ClusterConnection cluster) {
        this.cluster = cluster;
        admin = new ThrottlerAdmin(cluster.client(), KEYSPACE);
        endpoints = cluster.local().orElseThrow().endpointsFile();
    }

    @AfterEach
    void reset() {
        LocalThrottler.reset(cluster);
    }

    private static AppRule rule(String app, double ratio) {
        return new AppRule(app, ratio, Instant.now().plus(Duration.ofMinutes(10)), false);
    }

    /** A shard that answers late reads as unknown, so a slow machine may need several tries. */
    private void awaitCheck(int exitCode, String text) throws Exception {
        WaitForAsyncUtils.waitFor(60, TimeUnit.SECONDS, () -> {
            CommandRun run = CommandRun.of(
                    "throttle", "check", "--endpoints", endpoints, "--keyspace", KEYSPACE, "--app", "job:1");
            return run.exitCode() == exitCode && run.out().contains(text);
        });
    }

    @Test
    void theExitCodeTellsGrantedFromThrottledAndFromUnknown() throws Exception {
        assertThat(CommandRun.of("throttle", "wait", "--endpoints", endpoints, "--keyspace", KEYSPACE))
                .extracting(CommandRun::exitCode, run -> run.out().strip())
                .containsExactly(0, "shop: default is granted access");
        admin.setCustomQuery("SELECT 7", 5);
        awaitCheck(1, "self/custom metric value 7 exceeding threshold 5");
        assertThat(CommandRun.of(
                                "throttle",
                                "wait",
                                "--endpoints",
                                endpoints,
                                "--keyspace",
                                KEYSPACE,
                                "--timeout",
                                "300ms")
                        .exitCode())
                .isNotZero();
        admin.setCustomQuery("SELECT COUNT(*) FROM missing", 5);
        awaitCheck(3, "doesn't exist");
        admin.setRule(rule("job", 1));
        awaitCheck(1, "job is explicitly denied access");
        admin.setEnabled(false);
        awaitCheck(0, "granted");
    }

    @Test
    void wrongArgumentsAndAStoppedClusterAreNamed(@TempDir Path empty) {
        assertThat(CommandRun.of("throttle", "wait", "--endpoints", endpoints, "--keyspace", "shpo"))
                .matches(run -> run.exitCode() == 2 && run.err().contains("no keyspace 'shpo'"));
        assertThat(CommandRun.of("throttle", "check", "--dir", empty, "--keyspace", KEYSPACE))
                .matches(run -> run.exitCode() == 3 && run.err().contains("only while it runs"));
        assertThat(CommandRun.of("throttle", "wait", "--help").out()).contains("Exit codes", "--vtctld");
    }

    @Test
    void vtctldRefusesSettingsThatCannotWork() {
        assertThatThrownBy(() -> admin.setCustomQuery("DELETE FROM customer", 1))
                .hasMessageContaining("must be a SELECT");
        assertThatThrownBy(() -> admin.setThreshold("lagg", Optional.of(1.0)))
                .hasMessageContaining("unknown metric name");
        assertThatThrownBy(() -> admin.setRule(rule("job", 1.5))).hasMessageContaining("from 0 to 1");
    }

    @Test
    void serveAndTheGatewayAnswerForTheKeyspace() throws Exception {
        admin.setRule(rule("job", 1));
        PipedWriter pipe = new PipedWriter();
        BufferedReader output = new BufferedReader(new PipedReader(pipe));
        Thread serve = Thread.ofPlatform()
                .start(() -> Main.commandLine()
                        .setOut(new PrintWriter(pipe, true))
                        .execute("throttle", "serve", "--port", "0", "--endpoints", endpoints.toString()));
        try (HttpClient http =
                HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build()) {
            URI served = URI.create(output.readLine().replace("Serving ", ""));
            assertThat(served.getHost()).isEqualTo("127.0.0.1");
            for (URI root :
                    List.of(served, cluster.client().address().gatewayHttp().getFirst())) {
                WaitForAsyncUtils.waitFor(
                        60, TimeUnit.SECONDS, () -> status(http, root, "keyspace=shop&app=job") == 417);
                WaitForAsyncUtils.waitFor(60, TimeUnit.SECONDS, () -> status(http, root, "keyspace=shop&app=x") == 200);
                assertThat(status(http, root, "keyspace=none")).isEqualTo(404);
                assertThat(status(http, root, "app=job")).isEqualTo(400);
            }
        } finally {
            serve.interrupt();
            serve.join();
        }
    }

    private static int status(HttpClient http, URI root, String query) throws Exception {
        return http.send(
                        HttpRequest.newBuilder(root.resolve("/throttler/check?" + query))
                                .build(),
                        HttpResponse.BodyHandlers.discarding())
                .statusCode();
    }

    @Test
    void aRatioKeepsItsMeaningOnTheLocalCluster() throws Exception {
        assertRatioHolds(cluster.client(), KEYSPACE);
    }

    @Test
    void aRatioKeepsItsMeaningOnRealVitess(@TempDir Path folder) throws Exception {
        String keyspace = Connections.scratchKeyspace();
        try (ClusterClient client = Connections.realVitess(folder).client()) {
            client.setReadOnly(false);
            assertRatioHolds(client, keyspace);
        }
    }

    /** At 0.9 the tablets mostly deny the very check that fills the cache. */
    private static void assertRatioHolds(ClusterClient client, String keyspace) throws Exception {
        ThrottlerAdmin admin = new ThrottlerAdmin(client, keyspace);
        boolean wasEnabled = admin.enabled();
        try {
            admin.setEnabled(true);
            admin.setRule(rule("ratio-test", 0.9));
            AtomicReference<List<ShardAnswer>> answers = new AtomicReference<>();
            WaitForAsyncUtils.waitFor(90, TimeUnit.SECONDS, () -> {
                answers.set(new ClusterShards(client).ask(keyspace, "ratio-test"));
                return answers.get().stream()
                        .allMatch(shard -> shard.metrics().granted()
                                && shard.rules().byApp().containsKey("ratio-test"));
            });
            KeyspaceThrottler throttler = new KeyspaceThrottler((_, _) -> answers.get(), Duration.ofDays(1));
            assertThat(IntStream.range(0, 10_000)
                            .filter(_ -> throttler.check(keyspace, "ratio-test").granted())
                            .count())
                    .isCloseTo(1000, within(330L));
        } finally {
            admin.removeRule("ratio-test");
            admin.setEnabled(wasEnabled);
        }
    }
}
