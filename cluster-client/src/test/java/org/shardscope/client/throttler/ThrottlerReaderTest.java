package org.shardscope.client.throttler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** The bodies follow the source of Vitess 14 to 20. Replies of running versions are replayed in the Monitor's tests. */
class ThrottlerReaderTest {
    private final ClusterClient client = new ClusterClient(ClusterAddress.vitess(new Endpoint("127.0.0.1", 0, "", "")));
    private final List<String> requests = new CopyOnWriteArrayList<>();
    private HttpServer server;
    private volatile String page = "";
    private volatile String rules = "null";

    @BeforeEach
    void start() throws IOException {
        client.tablets().setTimeout(Duration.ofMinutes(1));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            requests.add(exchange.getRequestURI().toString());
            exchange.sendResponseHeaders(200, 0);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write((requests.getLast().endsWith("/status") ? page : rules).getBytes(UTF_8));
            }
        });
        server.start();
    }

    @AfterEach
    void stop() {
        client.close();
        server.stop(0);
    }

    private ThrottlerStatus read(String status) throws Exception {
        page = status;
        URI address = URI.create("http://127.0.0.1:" + server.getAddress().getPort());
        return new ThrottlerReader(client)
                .ownValues(new Tablet("zone1-0000000100", TabletType.PRIMARY, Optional.of(address)));
    }

    @Test
    void vitess14IsReadWithoutACheckAndHasNoThreshold() throws Exception {
        ThrottlerStatus status = read("""
                {"IsOpen":true,"AggregatedMetrics":{"mysql/self":{"Value":0.2},"mysql/shard":{"Value":7.5}}}""");
        assertThat(status.config().enabled()).isTrue();
        assertThat(status.config().thresholds()).isEmpty();
        assertThat(status.shard()).isEqualTo(Map.of("lag", 7.5));
        assertThat(requests).containsExactly("/throttler/status", "/throttler/throttled-apps");
        assertThat(read("{\"IsOpen\":true,\"AggregatedMetrics\":{}}").config().enabled())
                .isFalse();
    }

    @Test
    void vitess18HasItsRulesOnAPageOfTheirOwnAndAFailedProbeHasNoValue() throws Exception {
        rules = """
                [{"AppName":"online-ddl","ExpireAt":"2030-01-01T01:00:00.5+01:00","Ratio":0.5,"Exempt":false}]""";
        ThrottlerStatus status = read("""
                {"IsOpen":true,"IsEnabled":true,"Threshold":5,
                 "Query":"select unix_timestamp(now(6))-max(ts/1000000000) as replication_lag from _vt.heartbeat",
                 "AggregatedMetrics":{"mysql/self":{"Value":0.2},"mysql/shard":{"Value":3,"Err":{}}}}""");
        assertThat(status.own()).isEqualTo(Map.of("lag", 0.2));
        assertThat(status.shard()).isEmpty();
        assertThat(status.config().thresholds()).isEqualTo(Map.of("lag", 5.0));
        assertThat(status.config().rulesOf("vreplication:online-ddl"))
                .containsExactly(new AppRule("online-ddl", 0.5, Instant.parse("2030-01-01T00:00:00.5Z"), false));
    }

    @Test
    void beforeVitess21ACustomQuerysValueIsNotLag() throws Exception {
        ThrottlerStatus status = read("""
                {"IsOpen":true,"IsEnabled":true,"Threshold":50,"Query":"show global status like 'threads_running'",
                 "AggregatedMetrics":{"mysql/self":{"Value":31}}}""");
        assertThat(status.own()).isEqualTo(Map.of("custom", 31.0));
    }

    @Test
    void zerosFromBeforeTheFirstProbeAreNoValues() throws Exception {
        ThrottlerStatus status = read("""
                {"IsOpen":true,"IsEnabled":true,"MetricsThresholds":{"lag":1},"ThrottledApps":null,
                 "AggregatedMetrics":{"shard/lag":{"Value":0},"shard/loadavg":{"Value":0}}}""");
        assertThat(status.shard()).isEmpty();
    }

    @Test
    void aThrottlerThatIsClosedForAReparentIsNotOff() {
        assertThatThrownBy(() -> read("{\"IsOpen\":false,\"IsEnabled\":false,\"AggregatedMetrics\":{}}"))
                .hasMessageContaining("its throttler is closed");
    }
}
