package org.shardscope.engine.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.shardscope.engine.tablet.Eventually.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.shardscope.engine.service.Account;
import org.shardscope.engine.tablet.HttpAnswer;

/** /debug/query_plans and /livequeryz. */
@ExtendWith(TestCluster.Shared.class)
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class QueryPagesTest {
    private final TestCluster cluster;

    QueryPagesTest(TestCluster cluster) {
        this.cluster = cluster;
        cluster.create("t", "(id INT PRIMARY KEY, counted VARCHAR(20))");
    }

    @Test
    void statementsThatDifferInValuesAreCountedTogetherAndShowNone() {
        try (Client client = cluster.connect()) {
            client.run(
                    "INSERT INTO t (id, counted) VALUES (1, 'secret')", "INSERT INTO t (id, counted) VALUES (4, 'b')");
            client.failure("INSERT INTO t (id, counted) VALUES (4, 'secret')");
            client.rows("SELECT counted FROM t WHERE counted <> 'secret'");
            client.rows("SELECT counted FROM t WHERE counted <> 'other' /* secret */");
            client.rows("SELECT counted FROM t WHERE id = 73737373");
            client.rows("SELECT COUNT(*) + 73737373 FROM t GROUP BY counted HAVING MAX(counted) <> 'secret'");
        }
        JsonNode page = new ObjectMapper().valueToTree(cluster.gateway().queryPlans());
        JsonNode insert = page.path("INSERT INTO t (id, counted) VALUES (:vtg1, :vtg2)");
        assertThat(insert.path("ExecCount").asInt()).isEqualTo(3);
        assertThat(insert.path("RowsAffected").asInt()).isEqualTo(2);
        assertThat(insert.path("Errors").asInt()).isEqualTo(1);
        JsonNode scatter = page.path("SELECT counted FROM t WHERE counted <> :vtg1");
        assertThat(scatter.path("Type").asText()).isEqualTo("Scatter");
        assertThat(scatter.path("ShardQueries").asInt()).isEqualTo(4);
        assertThat(scatter.path("RowsReturned").asInt()).isEqualTo(3);
        assertThat(scatter.path("ExecTime").asLong()).isPositive();
        assertThat(scatter.at("/TablesUsed/0").asText()).isEqualTo("bank.t");
        assertThat(page.path("SELECT counted FROM t WHERE id = :vtg1")
                        .at("/Instructions/Variant")
                        .asText())
                .isEqualTo("EqualUnique");
        assertThat(page.toString()).doesNotContain("secret", "73737373");
    }

    @Test
    void onlyTheOperatorSeesALiveQuerysValuesOrStopsIt() throws Exception {
        URI tablet = cluster.shards.getFirst().primary().httpUri();
        Account operator = cluster.oversight.operator();
        String login = "Authorization: Basic "
                + Base64.getEncoder().encodeToString((operator.user() + ":" + operator.password()).getBytes(UTF_8));
        try (Client client = cluster.connect()) {
            client.run("INSERT INTO t VALUES (1, 'a')");
            client.connection.send("SELECT SLEEP(600), 'secret' FROM t WHERE id = 1");
            client.connection.flush();
            eventually(() -> assertThat(HttpAnswer.get(tablet, "/livequeryz/?format=json")
                            .json()
                            .at("/0/Query")
                            .asText())
                    .isEqualTo("SELECT SLEEP(?), ? FROM t WHERE id = ?"));
            String terminate = "/livequeryz/terminate?connID="
                    + HttpAnswer.get(tablet, "/livequeryz/")
                            .json()
                            .at("/0/ConnID")
                            .asLong();
            assertThat(HttpAnswer.get(tablet, terminate).status()).isEqualTo(403);
            assertThat(get(tablet, terminate, "Authorization: Basic cm9vdDo=")).startsWith("HTTP/1.1 403");
            assertThat(get(tablet, "/livequeryz/", login)).contains("'secret'");

            assertThat(get(tablet, terminate, login)).startsWith("HTTP/1.1 200");
            assertThatThrownBy(client.connection::receiveOk).hasMessageContaining("interrupted");
            assertThat(HttpAnswer.get(tablet, "/livequeryz/").json()).isEmpty();
        }
    }

    @Test
    void aWebPagesOwnHostNameGetsNoAnswer() throws IOException {
        URI tablet = cluster.shards.getFirst().primary().httpUri();
        assertThat(get(tablet, "/debug/vars", "Host: shop.example:80")).startsWith("HTTP/1.1 403");
        assertThat(get(tablet, "/debug/vars", "Host: localhost:80")).startsWith("HTTP/1.1 200");
    }

    /** Java's HTTP client will not set the Host header. */
    private static String get(URI server, String path, String header) throws IOException {
        try (Socket socket = new Socket(server.getHost(), server.getPort())) {
            socket.getOutputStream().write(("GET " + path + " HTTP/1.0\r\n" + header + "\r\n\r\n").getBytes(UTF_8));
            return new String(socket.getInputStream().readAllBytes(), UTF_8);
        }
    }
}
