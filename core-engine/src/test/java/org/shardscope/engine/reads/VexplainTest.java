package org.shardscope.engine.reads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.testing.JudgedCluster;
import org.shardscope.engine.testing.Outcome;
import org.shardscope.engine.value.ErrorCode;

final class VexplainTest {
    private static final String JOIN =
            "select p.name, count(*) from person p join item i on i.id = p.age where p.id = 4 and i.cost < 9 group by p.name";
    private static JudgedCluster judged;

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException, SQLException {
        judged = JudgedCluster.start(folder, JudgedCluster.resource("reads/vschema.json"));
        JudgedCluster.statements("reads/schema.sql").stream()
                .filter(sql -> sql.matches("create table (person|item) .*"))
                .forEach(judged::setUp);
        judged.setUp("insert into person (id, age, name) values (1, 2, 'b'), (4, 1, 'a')");
        judged.setUp("insert into item (id, cost) values (1, 5), (2, 5), (3, 5), (4, 5)");
    }

    @AfterAll
    static void stop() throws SQLException {
        judged.close();
    }

    private static JsonNode json(String sql, String column) throws IOException {
        Outcome outcome = judged.onGateway(sql);
        assertThat(outcome.names()).containsExactly(column);
        return new ObjectMapper().readTree(outcome.rows().getFirst().getFirst());
    }

    @Test
    void compatibilityRefusesWhatVitessWouldAndChangesNoAnswer() throws IOException, SQLException {
        String window = "select id, row_number() over (partition by id) from person";
        String padded = "/* ordered */ select id from person where id > 10 order by name, id";
        assertThat(json("vexplain plan " + window, "JSON").fieldNames())
                .toIterable()
                .noneMatch(key -> key.startsWith("Vitess"));
        assertThat(json("vexplain plan " + padded, "JSON")
                        .path("VitessMayDiffer")
                        .asText())
                .contains("person.name", "[pad-space]");
        try (var connection = judged.connectToGateway();
                var session = connection.createStatement()) {
            session.execute("set compatibility = 'vitess'");
            session.execute(window);
            assertThatThrownBy(() -> session.execute("update person set id = 9 where id = 1"))
                    .hasMessageContainingAll("Vitess 24 would refuse this.", "person.id", "DELETE and INSERT");
            assertThatThrownBy(() -> session.execute("prepare p from 'select std(age) from person'"))
                    .hasMessageContaining("STD()");
            assertThatThrownBy(() -> session.execute("set compatibility = 'vitess19'"))
                    .hasMessageContaining("vitess22");
            session.execute("set compatibility = default");
            session.execute("select std(age) from person");
        }
        judged.setUp("insert into person (id, name) values (11, 'a '), (12, 'a'), (13, 'a '), (14, 'a'), (15, 'a ')");
        judged.onGateway("set compatibility = 'vitess23'");
        try {
            assertThat(judged.onGateway(window).errorCode()).isEqualTo(ErrorCode.NOT_SUPPORTED.number());
            assertThat(json("vexplain plan " + window, "JSON")
                            .path("VitessWouldRefuse")
                            .asText())
                    .contains("[window-before-24]");
            judged.assertSame(padded);
            judged.assertSame("select id from person where id = 14.0");
        } finally {
            judged.onGateway("set compatibility = 'off'");
            judged.setUp("delete from person where id > 10");
        }
    }

    @Test
    void keysListsColumnsByUse() throws IOException {
        assertThat(json("vexplain keys " + JOIN, "ColumnUsage")).isEqualTo(new ObjectMapper().readTree("""
                {"statementType": "SELECT", "groupingColumns": ["person.name"], "filterColumns": ["item.cost lt", "person.id ="],
                 "selectColumns": ["person.name"], "joinPredicates": ["item.id = person.age"]}"""));
    }

    @Test
    void queriesShowsTheKeysThatAJoinPassesOn() {
        Outcome outcome = judged.onGateway("vexplain queries " + JOIN);

        assertThat(outcome.names()).containsExactly("#", "keyspace", "shard", "query");
        assertThat(outcome.rows()).extracting(List::getFirst).containsExactly("0", "1");
        assertThat(outcome.rows().getLast().getLast()).endsWith("i.id in (1)");
    }

    @Test
    void traceCountsEachOperatorsRows() throws IOException {
        JsonNode trace = json("vexplain trace select id from item order by id limit 3", "Trace");

        assertThat(trace.findValuesAsText("OperatorType")).containsExactly("Limit", "Route");
        assertThat(trace.get("NoOfCalls").asInt()).isOne();
        assertThat(trace.get("AvgNumberOfRows").asInt()).isEqualTo(3);
    }

    @Test
    void allAddsTheServersPlanToEachRoute() throws IOException {
        assertThat(json("vexplain all " + JOIN, "VExplain").findValues("mysql_explain_json"))
                .hasSize(2)
                // MySQL 9 has a second version of the format.
                .allMatch(plan -> plan.has("query_block") || plan.has("query_plan"));
    }

    @Test
    void aWriteRunsOnlyWhenAskedTo() {
        for (String kind : List.of("queries", "all", "trace")) {
            assertThat(judged.onGateway("vexplain " + kind + " delete from item")
                            .errorCode())
                    .isEqualTo(1105);
        }
        judged.assertSame("select id from item");

        assertThat(judged.onGateway("vexplain /*vt+ EXECUTE_DML_QUERIES */ queries delete from person where id = 1")
                        .rows())
                .hasSize(1);
        assertThat(judged.onGateway("select id from person").rows()).containsExactly(List.of("4"));
    }

    /** With no ORDER BY each planner gives the rows as it comes to them, and here they do so in different orders. */
    @Test
    void comparingPlannersFailsAReadOnWhichTheyDiffer() {
        judged.setUp("insert into item (id, shelf) values (11, 12), (12, 11)");
        String sql =
                "select /*vt+ PLANNER=%s */ i.id from item i join item j on j.shelf = i.id where j.id in (11, 12) limit 1, 1";
        assertThat(judged.onGateway(sql.formatted("gen4"))).isNotEqualTo(judged.onGateway(sql.formatted("v3")));

        assertThat(judged.onGateway(sql.formatted("gen4comparev3")).errorCode()).isEqualTo(1105);
    }
}
