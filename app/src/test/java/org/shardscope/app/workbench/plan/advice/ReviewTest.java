package org.shardscope.app.workbench.plan.advice;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardscope.app.catalog.ClusterCatalog;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.SampleCluster;
import org.shardscope.app.ui.Tone;
import org.shardscope.client.Capabilities;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.plan.Plans;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.Parser;

@ExtendWith(SampleCluster.class)
class ReviewTest {
    private static SqlSession session;
    private static PlanContext context;

    @BeforeAll
    static void connect(ClusterConnection cluster) throws ClusterException {
        session = cluster.client().openSession("shop");
        context = PlanContext.offline(ClusterCatalog.read(cluster.client()).catalog(), "shop");
    }

    @AfterAll
    static void disconnect() {
        session.close();
    }

    private static List<Advice> advice(String sql) throws ClusterException {
        return Review.of(Plans.plan(session, sql).root(), Parser.parse(sql), context, Capabilities.ENGINE)
                .advice();
    }

    private static List<String> remedies(String sql, String title) throws ClusterException {
        return advice(sql).stream()
                .filter(advice -> advice.title().contains(title))
                .flatMap(advice -> advice.remedies().stream())
                .map(Advice.Remedy::text)
                .toList();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            SELECT * FROM customer                               | customer is spread by id (hash), and the statement has no condition
            SELECT * FROM customer WHERE id > 5                  | hash does not keep values in order
            SELECT * FROM customer WHERE id + 1 = 5              | needs the bare column
            SELECT * FROM customer WHERE id = 5 OR name = 'x'    | each side of an OR
            SELECT * FROM customer WHERE id <> 5                 | by = and IN
            SELECT * FROM customer WHERE id = '5x'               | could not turn its value
            SELECT * FROM profile WHERE username LIKE 'a%'       | profile.username like 'a%' chooses no shard
            UPDATE customer SET city = 'x' WHERE name = 'y'      | customer is spread by id (hash)
            DELETE FROM orders WHERE id = 5                      | orders is spread by customer_id (hash)
            """)
    void saysWhyAStatementScatters(String sql, String cause) throws Exception {
        assertThat(advice(sql))
                .filteredOn(advice -> !advice.title().startsWith("Vitess"))
                .singleElement()
                .satisfies(advice -> {
                    assertThat(advice.title()).endsWith("goes to every shard");
                    assertThat(advice.detail()).contains(cause);
                    assertThat(advice.remedies()).isNotEmpty();
                });
    }

    @Test
    void proposesTheKeyAndALookupButNoneOnAnEnum() throws Exception {
        assertThat(remedies("SELECT * FROM orders o WHERE o.id = 5 AND status = 'paid'", "every shard"))
                .satisfiesExactly(
                        key -> assertThat(key).isEqualTo("With o.customer_id = ?, it would go to one shard."),
                        lookup -> assertThat(lookup).startsWith("A consistent_lookup vindex on orders.id"));
        assertThat(advice("SELECT * FROM orders o WHERE o.id = 5 AND o.customer_id = 1"))
                .extracting(Advice::title)
                .containsExactly("It goes to one shard");
    }

    @Test
    void proposesTheConditionThatKeepsAJoinOnItsShards() throws Exception {
        String join = "SELECT 1 FROM orders o JOIN order_line l ON l.order_id = o.id";
        assertThat(remedies(join, "crosses shards")).singleElement().asString().contains(".customer_id = ");
        assertThat(advice(join + " AND l.customer_id = o.customer_id"))
                .noneMatch(advice -> advice.title().contains("crosses"));
    }

    @Test
    void proposesAReferenceTableOrAnotherKeyForAJoin() throws Exception {
        assertThat(remedies("SELECT 1 FROM order_line l JOIN product p ON p.id = l.product_id", "crosses shards"))
                .satisfiesExactlyInAnyOrder(
                        reference -> assertThat(reference).startsWith("If product is small"),
                        key -> assertThat(key).startsWith("Spreading order_line by product_id with the vindex xxhash"));
    }

    @Test
    void warnsOfWhatVitessMayAnswerOtherwise() throws Exception {
        assertThat(remedies("SELECT * FROM customer WHERE id = '5x'", "Vitess may answer otherwise"))
                .containsExactly("Compare it with a value of its own type.");
    }

    @Test
    void whatVitessRefusesComesFirst() throws Exception {
        List<Advice> advice = advice("SELECT name, RANK() OVER (ORDER BY price) FROM product");
        assertThat(advice.getFirst().tone()).isEqualTo(Tone.DANGER);
        assertThat(advice.getFirst().detail()).contains("a window function");
        assertThat(advice.getFirst().remedies()).singleElement().asString().contains("Partition by the sharding key");
        assertThat(advice).extracting(Advice::title).contains("Rows are copied to one server");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            id = 1                | [-80]
            id IN (1, 2)          | [-80]
            id = 1 OR id = 4      | [-80, 80-]
            id = 1 AND id = 4     | unknown
            id = '01'             | unknown
            id = 2 + 2            | unknown
            """)
    void namesTheShardsOfAVitessRouteOnlyWhenSure(String condition, String shards) throws Exception {
        PlanNode route = Plans.parse("""
                {"OperatorType": "Route", "Variant": "IN", "Keyspace": {"Name": "shop", "Sharded": true},
                 "Query": "select `name` from customer where id in ::__vals", "Values": ["::vtg1"], "Vindex": "hash"}""");
        Review review = Review.of(
                route, Parser.parse("SELECT name FROM customer WHERE " + condition), context, Capabilities.VITESS);
        assertThat(review.plan()
                        .target()
                        .orElseThrow()
                        .namedShards()
                        .map(List::toString)
                        .orElse("unknown"))
                .isEqualTo(shards);
    }
}
