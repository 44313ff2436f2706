package org.shardscope.client.plan;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Topology;

class PlansTest {
    private static final Topology RESHARDING = new Topology(List.of(new Keyspace(
            "suite",
            List.of(
                    new Shard("suite", "-40", false, List.of()),
                    new Shard("suite", "-80", true, List.of()),
                    new Shard("suite", "80-", true, List.of())))));

    private static PlanNode route(String variant, String more) throws ClusterException {
        return Plans.parse("""
                {"OperatorType": "Route", "Variant": "%s", "Keyspace": {"Name": "suite", "Sharded": true}%s}""".formatted(variant, more));
    }

    @Test
    void keepsUnknownOperatorsAndTheirKeysInOrder() throws Exception {
        PlanNode plan = Plans.parse("""
                {"OperatorType": "Teleport", "JoinVars": {"n_ref": 1}, "Expressions": ["a", "b"], "Fast": true,
                 "Inputs": [{"InputName": "Outer", "OperatorType": "SingleRow"}]}""");
        assertThat(plan.walk().map(PlanNode::operator)).containsExactly("Teleport", "SingleRow");
        assertThat(plan.properties().keySet()).containsExactly("JoinVars", "Expressions", "Fast");
        assertThat(plan.properties().keySet().stream().map(plan::property))
                .containsExactly("n_ref = 1", "a, b", "true");
        assertThat(plan.inputs().getFirst().inputName()).isEqualTo("Outer");
        assertThat(plan.shards(RESHARDING)).isEmpty();
    }

    @Test
    void aScatterReachesTheServingShards() throws Exception {
        assertThat(route("Scatter", "").shards(RESHARDING)).contains(List.of("-80", "80-"));
    }

    @Test
    void otherRoutesReachOnlyTheShardsThatThePlanNames() throws Exception {
        assertThat(route("EqualUnique", ", \"Shards\": [\"80-\"]").shards(RESHARDING))
                .contains(List.of("80-"));
        assertThat(route("EqualUnique", "").shards(RESHARDING)).isEmpty();
        assertThat(route("None", "").shards(RESHARDING)).contains(List.of());
    }

    @Test
    void anOperatorsTimeIsWithoutItsInputs() throws Exception {
        PlanNode root = Plans.parse("""
                {"OperatorType": "Sort", "NoOfCalls": 1, "TimeNs": 100, "Inputs": [{"OperatorType": "VindexLookup", "Inputs": [
                  {"OperatorType": "Route", "NoOfCalls": 17, "AvgNumberOfRows": 0.8235294117647058, "TimeNs": 70}]}]}""");
        assertThat(root.walk().flatMap(node -> node.actuals().stream()))
                .containsExactly(
                        new Actuals(1, 0, 0, Optional.of(Duration.ofNanos(30))),
                        new Actuals(17, 14, 0, Optional.of(Duration.ofNanos(70))));
        assertThat(new PlanDocument(root, "").costliest().map(PlanNode::operator))
                .contains("Route");
    }

    @Test
    void aReadPastTheRowLimitIsTracedAsAStreamWhoseCountsAreMended() throws Exception {
        // What Vitess 24 gave for a table of 20,010 rows.
        String streamed =
                "{\"OperatorType\": \"Route\", \"Variant\": \"Unsharded\", \"NoOfCalls\": 10, \"AvgNumberOfRows\": 4002}";
        SqlSession vtgate = new SqlSession() {
            private String workload = "oltp";

            @Override
            public void run(String sql, ResultSink sink) throws SqlFailure {
                if (sql.startsWith("SET workload")) {
                    workload = sql.contains("olap") ? "olap" : "oltp";
                    return;
                }
                if (sql.startsWith("VEXPLAIN") && workload.equals("oltp")) {
                    throw new SqlFailure(
                            "vttablet: rpc error: code = Aborted desc = Row count exceeded 10000", 1317, false);
                }
                sink.columns(List.of(new ResultColumn("", "VARCHAR", ResultColumn.Kind.TEXT)));
                sink.row(new byte[][] {(sql.startsWith("VEXPLAIN") ? streamed : workload).getBytes(UTF_8)});
            }

            @Override
            public boolean isAlive() {
                return true;
            }

            @Override
            public void cancel() {}

            @Override
            public boolean inTransaction() {
                return false;
            }

            @Override
            public void close() {}
        };
        assertThat(Plans.trace(vtgate, "SELECT * FROM t", false).root().actuals())
                .contains(new Actuals(0, 20_010, 0, Optional.empty()));
        assertThat(vtgate.query("SELECT @@workload").column(0)).containsExactly("oltp");
        assertThatThrownBy(() -> Plans.trace(vtgate, "DELETE FROM t", true)).hasMessageContaining("Row count exceeded");
    }

    @Test
    void aDiffPairsLikeOperatorsAndIgnoresThePlannersName() throws Exception {
        PlanNode first = route("Scatter", ", \"Query\": \"select /*vt+ PLANNER=gen4 */ 1\"");
        PlanNode second = route("Scatter", ", \"Query\": \"select /*vt+ PLANNER=v3 */ 1\"");
        assertThat(PlanDiff.of(first, second).differences()).isZero();
        PlanNode sorted = Plans.parse("{\"OperatorType\": \"Sort\"}").withInputs(List.of(second));
        assertThat(PlanDiff.of(first, sorted).rows())
                .extracting(row -> row.left().isPresent())
                .containsExactly(false, true);
    }

    @Test
    void readsPlanStatisticsInBothShapes() throws Exception {
        String plan = """
                {"Original": "select :a", "ExecCount": 4, "ExecTime": 8000, "ShardQueries": 6, "TablesUsed": ["suite.t"]}""";
        for (String page : List.of("{\"k\": %s, \"unrun\": {}}", "[{\"Key\": \"k\", \"Value\": %s}]")) {
            assertThat(QueryStatistic.listOf(new ObjectMapper().readTree(page.formatted(plan))))
                    .extracting(
                            QueryStatistic::keyspace, QueryStatistic::time, QueryStatistic::shardQueriesPerExecution)
                    .containsExactly(tuple("suite", Duration.ofNanos(8000), 1.5));
        }
    }

    @Test
    void readsMysqlsAnalysis() throws Exception {
        PlanNode root = IteratorTree.parse("""
                -> Nested loop inner join  (cost=1.12 rows=1.2) (actual time=0.05..4 rows=3 loops=1)
                    -> Filter: (a.v > 1)  (cost=0.65 rows=1) (actual time=0.03..1 rows=3 loops=1)
                        -> Table scan on a  (cost=0.65 rows=4) (never executed)
                    -> Single-row index lookup on b using PRIMARY (id=a.v)  (actual time=800e-6..0.5 rows=1 loops=3)
                """).root();
        assertThat(root.walk().map(node -> node.operator() + "|" + node.property("detail")))
                .containsExactly(
                        "Nested loop inner join|",
                        "Filter|(a.v > 1)",
                        "Table scan|a",
                        "Single-row index lookup|b using PRIMARY (id=a.v)");
        assertThat(root.actuals()).contains(new Actuals(1, 3, 0, Optional.of(Duration.ofNanos(1_500_000))));
    }

    @Test
    void refusesWhatIsNoPlan() {
        assertThatThrownBy(() -> Plans.parse("{")).hasMessageContaining("not valid JSON");
        assertThatThrownBy(() -> Plans.parse("")).hasMessageContaining("names no operator");
    }
}
