package org.shardscope.app.across;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.LocalClusterSource;
import org.shardscope.app.testing.Connections;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;

/** Joins the local cluster with a plain server. The judge is that server, with a copy of the cluster's tables. */
@ExtendWith(SampleCluster.class)
class CrossSessionTest {
    private final List<List<String>> rows = new ArrayList<>();

    private List<List<String>> run(CrossSession session, String sql) throws SqlFailure {
        rows.clear();
        session.run(
                CrossQuery.find(sql, Dialect.MARIADB).orElseThrow(),
                row -> rows.add(Stream.of(row)
                        .map(value -> value == null ? null : new String(value, UTF_8))
                        .toList()));
        return rows;
    }

    private static void copy(SqlSession from, ScratchServer to, String table) throws SqlFailure {
        to.run(
                from.query("SHOW CREATE TABLE " + table).column(1).getFirst(),
                "INSERT INTO " + table + " VALUES "
                        + from.query("SELECT * FROM " + table).rows().stream()
                                .map(row -> row.stream()
                                        .map(value -> value == null
                                                ? "NULL"
                                                : Expression.Literal.string(value)
                                                        .sql())
                                        .collect(joining(",", "(", ")")))
                                .collect(joining(",")));
    }

    @Test
    void onlyATableInThreePartsMakesAQueryCross() {
        assertThat(CrossQuery.find("SELECT shop.customer.id FROM shop.customer", Dialect.MYSQL))
                .isEmpty();
        assertThat(CrossQuery.find("SELECT 'a.b.c' FROM `My db`.shop.customer", Dialect.MYSQL)
                        .orElseThrow()
                        .sql())
                .isEqualTo("SELECT 'a.b.c' FROM `_part1`.customer");
    }

    @Test
    void aJoinAcrossConnectionsMatchesOneServer(ClusterConnection cluster, @TempDir Path folder) throws Exception {
        try (ScratchServer server = new ScratchServer(folder.resolve("server"));
                SqlSession shop = cluster.client().openSession("shop")) {
            copy(shop, server, "customer");
            copy(shop, server, "orders");
            server.run(
                    "SET time_zone = '+00:00'",
                    "CREATE TABLE visit (id INT, city VARCHAR(9) COLLATE utf8mb4_general_ci, f FLOAT, seen TIMESTAMP NULL)",
                    "INSERT INTO visit VALUES (1, 'KOLN', 1.2345678, '2024-03-31 02:30:00'), (2, NULL, 0.1, NULL), (0, 'nowhere', NULL, NULL)");
            ClusterConnection plain = Connections.to(ClusterAddress.plainServer(server.endpoint()), folder);
            String near = SqlSession.quoteName(cluster.name()) + ".shop.";
            try (ClusterClient _ = plain.client();
                    CrossSession session = new CrossSession(
                            List.of(cluster, plain),
                            (connection, keyspace) -> connection.client().openSession(keyspace))) {
                for (String sql : """
                        SELECT c.tier, COUNT(*), MAX(o.placed_at) FROM @customer c JOIN #orders o ON o.customer_id = c.id WHERE country = 'DE' AND o.status IN ('paid') GROUP BY 1 ORDER BY 1
                        SELECT c.id FROM @customer c LEFT JOIN #orders o ON o.customer_id = c.id AND o.status = 'paid' AND c.id > 9 WHERE o.id IS NULL AND c.id < 40 ORDER BY 1
                        SELECT v.id, c.name FROM @customer c RIGHT JOIN #visit v ON v.city = c.city AND v.id = 1 WHERE c.email IS NULL OR c.id < 30 ORDER BY 1, c.id
                        SELECT *, f * 1e0 FROM #visit LEFT JOIN @customer USING (id) WHERE id < 2 ORDER BY id
                        WITH big AS (SELECT customer_id FROM @orders GROUP BY 1 HAVING COUNT(*) > 4) SELECT COUNT(*) FROM #customer WHERE NOT EXISTS (SELECT 1 FROM big WHERE customer_id = id)
                        SELECT COUNT(*) FROM @customer a, @customer b, #visit WHERE a.id < 3 AND b.id > 490
                        """.lines().toList()) {
                    List<List<String>> expected =
                            server.session().query(sql.replaceAll("[@#]", "")).rows();
                    assertThat(run(session, sql.replace("@", near).replace("#", "staging.test.")))
                            .as(sql)
                            .isNotEmpty()
                            .isEqualTo(expected);
                }

                assertThat(run(
                                session,
                                "EXPLAIN SELECT c.name FROM " + near
                                        + "customer c JOIN staging.test.visit v ON v.id = c.id WHERE c.country = 'DE'"))
                        .extracting(List::getLast)
                        .containsExactly(
                                "SELECT `id`, `name`, `country` FROM `customer` WHERE country = 'DE'",
                                "SELECT `id` FROM `visit`",
                                CrossSession.NOT_ONE_SNAPSHOT);
                assertThatThrownBy(() -> run(session, "DELETE FROM staging.test.visit"))
                        .hasMessageStartingWith("Only a query");
                assertThatThrownBy(() -> run(session, "SELECT 1 FROM staging.test.visit INTO OUTFILE 'x'"))
                        .hasMessageStartingWith("Only a query");
                assertThatThrownBy(() -> run(session, "SELECT 1 FROM staging.test.visit, customer"))
                        .hasMessageContaining("customer too");
                assertThatThrownBy(() -> run(session, "SELECT 1 FROM other.test.visit"))
                        .hasMessageStartingWith("No open connection is named other");
            }
        }
    }

    @Test
    void aJoinAcrossTwoClustersMatchesOneServer(ClusterConnection cluster, @TempDir Path folder) throws Exception {
        LocalClusterSource source = new LocalClusterSource(folder.resolve("second"));
        try (ScratchServer server = new ScratchServer(folder.resolve("server"));
                SqlSession shop = cluster.client().openSession("shop")) {
            ClusterConnection second =
                    Connections.to(source.open(_ -> {}).client().address(), folder);
            try (ClusterClient client = second.client();
                    SqlSession otherShop = client.openSession("shop");
                    CrossSession session = new CrossSession(
                            List.of(cluster, second),
                            (connection, keyspace) -> connection.client().openSession(keyspace))) {
                otherShop.execute("UPDATE orders SET status = 'paid' WHERE id % 7 = 0", 0);
                copy(shop, server, "customer");
                copy(otherShop, server, "orders");
                String sql =
                        "SELECT c.country, COUNT(*), MAX(o.id) FROM @customer c JOIN #orders o ON o.customer_id = c.id WHERE o.status = 'paid' GROUP BY 1 ORDER BY 1";
                assertThat(run(
                                session,
                                sql.replace("@", SqlSession.quoteName(cluster.name()) + ".shop.")
                                        .replace("#", "staging.shop.")))
                        .isNotEmpty()
                        .isEqualTo(server.session()
                                .query(sql.replaceAll("[@#]", ""))
                                .rows());
            }
        } finally {
            source.close();
        }
    }

    @Test
    void aColumnIsOnlyShownIfNothingDependsOnItsCollation() {
        Predicate<String> onlyShows =
                sql -> new NeededData((Query) Parser.parse(sql), "p", Set.of("id", "name")).onlyShows("name");
        assertThat(List.of("SELECT name FROM p.t ORDER BY id", "SELECT * FROM p.t JOIN u ON u.name = t.id"))
                .allMatch(onlyShows);
        assertThat(List.of(
                        "SELECT DISTINCT name FROM p.t",
                        "SELECT * FROM p.t ORDER BY 2",
                        "SELECT name n FROM p.t GROUP BY n",
                        "SELECT MAX(name) FROM p.t",
                        "SELECT id FROM p.t JOIN u USING (name)",
                        "SELECT name FROM p.t UNION SELECT 'a'",
                        "SELECT x FROM (SELECT * FROM p.t) d (i, x) ORDER BY x"))
                .noneMatch(onlyShows);
    }
}
