package org.shardscope.app.throttle;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Map;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.throttler.ClusterShards;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.engine.service.KeyspaceCheckPage;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.service.StatusServer;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** {@code shardscope throttle serve}. */
@Command(
        name = "serve",
        description = {
            "Answers /throttler/check?keyspace=K&app=A for the worst shard, from a short cache, until it is stopped.",
            "200 means that the app may write."
        },
        exitCodeList = {"2:Wrong arguments", "3:The cluster could not be reached, or the port is taken"})
final class ServeCommand extends ClusterCommand {
    private static final Duration LONGEST_CACHE = Duration.ofSeconds(10);

    @Option(names = "--port", paramLabel = "PORT", description = "0 takes any free one (default: 15300).")
    private int port = 15_300;

    @Option(
            names = "--bind",
            paramLabel = "ADDRESS",
            description = "Where to listen (default: 127.0.0.1). There is no password and no TLS.")
    private String bind = Loopback.HOST;

    @Option(
            names = "--cache",
            paramLabel = "TIME",
            converter = Durations.class,
            description = "How long the shards' answers are used, up to 10s (default: 250ms).")
    private Duration cache = KeyspaceThrottler.USUAL_PERIOD;

    @Override
    int run(ClusterClient client) throws IOException, ClusterException {
        if (cache.compareTo(LONGEST_CACHE) > 0) {
            throw new IllegalArgumentException("--cache can be 10s at most.");
        }
        InetSocketAddress address = new InetSocketAddress(bind, port);
        // A wrong address or password should fail now, and not as every job's refusal.
        var _ = client.topology();
        KeyspaceThrottler throttler = new KeyspaceThrottler(new ClusterShards(client), cache);
        try (StatusServer server = new StatusServer(
                address,
                Map.of(
                        KeyspaceCheckPage.PATH,
                        request -> KeyspaceCheckPage.answer(throttler, request),
                        "/healthz",
                        _ -> StatusServer.Page.ok("ok\n")))) {
            out().println("Serving " + server.uri() + KeyspaceCheckPage.PATH + "?keyspace=K&app=A");
            Thread.sleep(Long.MAX_VALUE);
        } catch (IOException e) {
            throw new IOException("Cannot listen on " + bind + ":" + port + ": " + e.getMessage(), e);
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
        return ExitCode.OK;
    }
}
