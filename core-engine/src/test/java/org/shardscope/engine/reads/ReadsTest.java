package org.shardscope.engine.reads;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.control.topology.Learners;
import org.shardscope.engine.testing.JudgedCluster;

/** Reads through the gateway, judged by one unsharded server. */
final class ReadsTest {
    private static JudgedCluster judged;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, SQLException {
        judged = JudgedCluster.start(folder, JudgedCluster.resource("reads/vschema.json"));
        ReadTables.load(judged);
    }

    @AfterAll
    static void stop() throws SQLException {
        judged.close();
    }

    @TestFactory
    Stream<DynamicTest> logicFiles() {
        return logicStatements().map(sql -> DynamicTest.dynamicTest(sql, () -> judged.assertSame(sql)));
    }

    private static Stream<String> logicStatements() {
        return Stream.of(
                        "routing",
                        "order",
                        "aggregates",
                        "joins",
                        "subqueries",
                        "unions",
                        "limits",
                        "drivers",
                        "gather",
                        "names",
                        "planners",
                        judged.isMariaDb() ? "mariadb" : "mysql")
                .flatMap(file -> JudgedCluster.statements("reads/" + file + ".sql").stream());
    }

    @Test
    void columnsAcrossKeyspacesNameTheirTables() throws SQLException {
        try (var connection = judged.connectToGateway();
                var statement = connection.createStatement();
                var rows = statement.executeQuery(
                        "select p.age, l.memo as m from person p join side.ledger l on l.person_id = p.id")) {
            var columns = rows.getMetaData();
            assertThat(List.of(
                            columns.getTableName(1),
                            columns.getCatalogName(2),
                            columns.getTableName(2),
                            columns.getColumnName(2)))
                    .containsExactly("person", "side", "ledger", "memo");
        }
    }

    @Test
    void rowsThatExceedMemoryGoThroughFiles() {
        System.setProperty("shardscope.operatorMemory", "600");
        try {
            Stream.of("order", "aggregates", "joins", "subqueries", "unions", "limits")
                    .flatMap(file -> JudgedCluster.statements("reads/" + file + ".sql").stream())
                    .forEach(judged::assertSame);
            judged.assertSame("/* ordered */ select a.id, b.id from sale a, sale b order by a.qty, b.id, a.id");
        } finally {
            System.clearProperty("shardscope.operatorMemory");
        }
    }

    @Test
    void skipLockedSkipsOnlyTheRowsOfItsOwnTables() throws SQLException {
        try (var other = judged.connectToGateway();
                var statement = other.createStatement()) {
            statement.execute("begin");
            statement.execute("select * from item for update");
            judged.assertSame("select id from person where age not in (select id from item) for update skip locked");
            assertThat(judged.onGateway("select id from item order by id for update skip locked")
                            .rows())
                    .isEmpty();
            statement.execute("rollback");
        }
    }

    /** The rows that the shards send, which VEXPLAIN TRACE counts, do not grow with the tables. */
    @Test
    void workIsInProportionToTheAnswer() throws IOException {
        judged.setUp(IntStream.range(1_000, 7_000)
                .mapToObj(id -> "(%d, %d, %d, %d)".formatted(id, id, id, id + 1))
                .collect(Collectors.joining(", ", "insert into sale (id, person_id, item_id, qty) values ", "")));
        try {
            for (String sql : List.of(
                    "select s.id, i.title from sale s left join item i on i.id = s.item_id order by s.id desc limit 20",
                    "select a.id, (select max(b.qty) from sale b where b.item_id = a.id) from sale a order by a.id desc limit 20",
                    "select id from item where id = 3 and id in (select item_id from sale)",
                    "select item_id, count(*) from sale group by item_id order by item_id limit 20",
                    "with recursive up as (select id, qty from sale where id = 6994 union all select s.id, s.qty from sale s join up on s.id = up.qty) select id from up order by id",
                    // No batch finds the one row, so the plan that starts from the filter takes over.
                    "select a.id from sale a join sale b on b.item_id = a.qty where b.qty * 2 = 13990 order by a.id limit 1")) {
                judged.assertSame("/* ordered */ " + sql);
                JsonNode trace = new ObjectMapper()
                        .readTree(judged.onGateway("vexplain trace " + sql)
                                .rows()
                                .getFirst()
                                .getFirst());
                assertThat(rowsSent(trace))
                        .as("%s%n%s", sql, trace)
                        .isBetween(1.0, sql.contains("13990") ? 3_000.0 : 100.0);
            }
        } finally {
            judged.setUp("delete from sale where id >= 1000");
        }
    }

    private static double rowsSent(JsonNode operator) {
        double own = operator.path("OperatorType").asText().equals("Route")
                ? operator.path("NoOfCalls").asDouble()
                        * operator.path("AvgNumberOfRows").asDouble()
                : 0;
        return own
                + operator.path("Inputs")
                        .valueStream()
                        .mapToDouble(ReadsTest::rowsSent)
                        .sum();
    }

    /** SHARDSCOPE_QUERIES and SHARDSCOPE_SEED make a longer run, or another. */
    @Test
    void randomQueries() {
        assertThat(randomDifferences(600)).isEmpty();
    }

    @Test
    void theColumnStoreGivesTheSameAnswers() {
        Learners learners = judged.cluster().topology().learners();
        Stream.of(JudgedCluster.KEYSPACE, "side").forEach(keyspace -> learners.set(keyspace, Set.of()));
        judged.onGateway("set store = 'column'");
        try {
            List<String> differences = new ArrayList<>(Stream.concat(
                            logicStatements(), JudgedCluster.statements("reads/columns.sql").stream())
                    // These test the row store's planners, or read a column that learners do not hold.
                    .filter(sql ->
                            !sql.matches("(?i).*(PLANNER=|/\\* refused \\*/|z\\.choice|side\\.device|\\bbrief\\b).*"))
                    .map(sql -> difference(() -> judged.assertSame(
                            sql.contains("ColumnStore") ? sql : sql.replaceAll("/\\* plan: .*? \\*/", ""))))
                    .filter(Objects::nonNull)
                    .toList());
            differences.addAll(randomDifferences(200));
            assertThat(differences).isEmpty();
        } finally {
            judged.onGateway("set store = default");
            Stream.of(JudgedCluster.KEYSPACE, "side").forEach(learners::remove);
        }
    }

    private static List<String> randomDifferences(int usualCount) {
        int count = Integer.parseInt(System.getenv().getOrDefault("SHARDSCOPE_QUERIES", Integer.toString(usualCount)));
        RandomQueries queries = new RandomQueries(Long.parseLong(System.getenv().getOrDefault("SHARDSCOPE_SEED", "1")));
        List<String> differences = new ArrayList<>();
        AtomicInteger answered = new AtomicInteger();
        for (int i = 0; i < count; i++) {
            String sql = queries.next();
            Runnable check = () -> answered.addAndGet(judged.assertAgree(sql).errorCode() == 0 ? 1 : 0);
            if (difference(check) != null && differenceWithoutRewrites(check) instanceof String difference) {
                differences.add(difference);
            }
        }
        assertThat(answered.get() + differences.size()).as("valid queries").isGreaterThan(count * 9 / 10);
        return differences;
    }

    /** A server's optimizer has faults of its own, so where it disagrees it is asked again to take the query literally. */
    private static String differenceWithoutRewrites(Runnable check) {
        judged.onJudge("set optimizer_switch = 'derived_merge=off,semijoin=off,"
                + (judged.isMariaDb()
                        ? "condition_pushdown_for_derived=off,split_materialized=off,subquery_cache=off,exists_to_in=off,in_to_exists=off'"
                        : "derived_condition_pushdown=off'"));
        try {
            return difference(check);
        } finally {
            judged.onJudge("set optimizer_switch = default");
        }
    }

    private static String difference(Runnable check) {
        try {
            check.run();
            return null;
        } catch (AssertionError difference) {
            return difference.getMessage();
        }
    }
}
