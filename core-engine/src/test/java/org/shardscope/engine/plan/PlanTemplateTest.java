package org.shardscope.engine.plan;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.RoutingRules;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Statement;

/** A reused plan must be the one that planning afresh gives. */
final class PlanTemplateTest {
    private static final List<String> NUMBERS =
            List.of("0", "1", "2", "4", "7", "-3", "18446744073709551615", "99999999999999999999999");
    private static final List<String> TEXTS = List.of("'4'", "'4 '", "'a'", "'A'", "''", "'it''s'", "'4x'", "'1e0'");

    private static final PlanContext CONTEXT = PlanContext.offline(
            new Catalog(
                    ServerKind.MARIADB,
                    List.of(new Keyspace(
                            "k",
                            VSchema.parse("""
            {"sharded": true, "vindexes": {"hash": {"type": "hash"}},
             "tables": {"t": {"column_vindexes": [{"column": "id", "name": "hash"}]}}}"""),
                            List.of("-40", "40-80", "80-c0", "c0-"),
                            SchemaScript.parse(
                                    "create table t (id bigint primary key, k int, name varchar(9))",
                                    Dialect.MARIADB))),
                    RoutingRules.parse("{}")),
            "k");

    private static Plan plan(String sql) {
        return Planner.plan(Parser.parse(sql), sql, CONTEXT);
    }

    private static PlanTemplate template(String sql) {
        Statement statement = Parser.parse(sql);
        return PlanTemplate.of(statement, Shape.of(statement), Planner.plan(statement, sql, CONTEXT), CONTEXT);
    }

    private static String fill(String pattern, Random random) {
        return Pattern.compile("[#$]")
                .matcher(pattern)
                .replaceAll(mark -> (mark.group().equals("#") ? NUMBERS : TEXTS).get(random.nextInt(NUMBERS.size())));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from t where id = #",
                "select * from t where id = $",
                "select * from t where name = $ and k = #",
                "select * from t where id = # and k > # and k < 2.0",
                "select k from t where id in (#, #, #) order by k limit 3",
                "select distinct name from t where id between # and # order by name",
                "select k, sum(id), avg(id) from t where k <> # and name not in ($, $) group by k",
                "update t set k = # where id = #",
                "update t set k = k + 1 where k between # and #",
                "delete from t where id in (#, #)"
            })
    void givesThePlanThatPlanningAfreshWould(String pattern) {
        Random random = new Random(1);
        int reused = 0;
        for (int round = 0; round < 150; round++) {
            PlanTemplate template = template(fill(pattern, random));
            String sql = fill(pattern, random);
            Statement statement = Parser.parse(sql);
            Shape shape = Shape.of(statement);
            Plan bound = template == null ? null : template.bind(statement, shape, sql, CONTEXT);
            if (bound != null && template(sql) != null) {
                reused++;
                assertThat(essence(bound.describe()))
                        .as(sql)
                        .isEqualTo(essence(plan(sql).describe()));
            } else if (bound != null) {
                assertThat(shards(bound.describe()))
                        .as(sql)
                        .containsAll(shards(plan(sql).describe()));
            }
        }
        assertThat(reused).isPositive();
    }

    private static List<Object> essence(PlanDescription node) {
        List<Object> parts = new ArrayList<>(
                Arrays.asList(node.toMap().get("OperatorType"), node.get("Shards"), node.get("Values")));
        if (node.get("Query") instanceof String sql && !sql.contains("::")) {
            parts.add(Parser.parse(sql));
        }
        node.inputs().forEach(input -> parts.add(essence(input)));
        return parts;
    }

    private static List<Object> shards(PlanDescription node) {
        return node.get("Shards") instanceof List<?> shards
                ? List.copyOf(shards)
                : node.inputs().isEmpty() ? List.of() : shards(node.inputs().getLast());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from t where id = 5 and k = 5",
                "select * from t where id = 'x5x'",
                "select * from t where id = 5 and k in (select k from t)",
                "update t set id = 6 where id = 5"
            })
    void isNotMadeOfAPlanThatMayHangOnItsValues(String sql) {
        assertThat(template(sql)).isNull();
    }

    @Test
    void statementsWhoseColumnsAreNamedDifferentlyHaveDifferentShapes() {
        assertThat(Shape.of(Parser.parse("select k+1 from t where id = 1")).key())
                .isEqualTo(
                        Shape.of(Parser.parse("SELECT k+1 FROM t WHERE id=2")).key())
                .isNotEqualTo(Shape.of(Parser.parse("select k + 1 from t where id = 1"))
                        .key());
    }
}
