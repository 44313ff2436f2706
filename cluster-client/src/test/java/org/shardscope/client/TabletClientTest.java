package org.shardscope.client;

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
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.shardscope.client.tablet.StatementKind;
import org.shardscope.client.tablet.TabletVars;
import org.shardscope.client.tablet.Timing;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** The bodies are replies of a Vitess 23 tablet, less the fields that the client does not read. */
class TabletClientTest {
    private final ClusterClient cluster =
            new ClusterClient(ClusterAddress.vitess(new Endpoint("127.0.0.1", 0, "", "")));
    private final TabletClient client = cluster.tablets();
    private HttpServer server;
    private Tablet tablet;

    @BeforeEach
    void start() throws IOException {
        client.setTimeout(Duration.ofMinutes(1));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.start();
        tablet = new Tablet(
                "zone1-0000000100",
                TabletType.PRIMARY,
                Optional.of(URI.create("http://127.0.0.1:" + server.getAddress().getPort())));
    }

    @AfterEach
    void stop() {
        cluster.close();
        server.stop(0);
    }

    private void answer(String path, int status, String body) {
        server.createContext(path, exchange -> {
            exchange.getResponseHeaders().add("Location", "/debug/status");
            exchange.sendResponseHeaders(status, 0);
            try (OutputStream out = exchange.getResponseBody()) {
                out.write(body.getBytes(UTF_8));
            }
        });
    }

    @Test
    void readsCounters() throws Exception {
        answer("/debug/vars", 200, """
                {"memstats":{"Queries":[1]},"HeartbeatWrites":48,"TabletStateName":"SERVING","TabletType":"primary",
                 "Uptime":719656551803,"Errors":{"OK":9,"INVALID_ARGUMENT":23,"ABORTED":1},
                 "Queries":{"TotalCount":15,"Histograms":{
                   "Update":{"100000000":1,"500000000":2,"inf":1,"Count":4,"Time":700},
                   "UpdateLimit":{"Count":6,"Time":50},"COMMIT":{"Count":5,"Time":9}}}}""");
        assertThat(client.vars(tablet))
                .isEqualTo(new TabletVars(
                        Map.of(
                                StatementKind.UPDATE,
                                new Timing(10, 750, 3),
                                StatementKind.TRANSACTION,
                                new Timing(5, 9, 0)),
                        24,
                        0,
                        OptionalLong.of(719656551803L),
                        OptionalLong.of(48),
                        OptionalLong.empty(),
                        true,
                        true));
    }

    @Test
    void anotherTabletAtItsAddressIsNotTakenForIt() {
        answer("/debug/vars", 200, "{\"TabletAlias\":\"zone1-0000000200\",\"Queries\":{\"Histograms\":{}}}");
        assertThatThrownBy(() -> client.vars(tablet))
                .hasMessage("zone1-0000000200 answers at the address of zone1-0000000100.");
    }

    @Test
    void aMissingCounterIsNotZero() {
        answer("/debug/vars", 200, "{}");
        assertThatThrownBy(() -> client.vars(tablet)).hasMessage("Tablet zone1-0000000100 reports no query counter.");
    }

    @Test
    void givesUpOnABodyThatNeverEnds() {
        client.setTimeout(Duration.ofSeconds(1));
        server.createContext("/debug/vars", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().flush();
        });
        assertThatThrownBy(() -> client.vars(tablet)).hasMessageContaining("did not answer");
    }
}
