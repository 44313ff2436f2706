package org.shardscope.app.workbench.plan.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.workbench.plan.subject.PlannedStatement;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;

class RowComparisonTest {
    private static final List<ResultColumn> COLUMNS = List.of(
            new ResultColumn("n", "INT", ResultColumn.Kind.NUMBER),
            new ResultColumn("s", "VARCHAR", ResultColumn.Kind.TEXT));

    /** A row is a digit and a text, in which ~ is NULL. */
    private static RowComparison.Result result(String rows) {
        List<List<@Nullable String>> parsed = new ArrayList<>();
        for (String row : rows.split(" ", -1)) {
            List<@Nullable String> cells = new ArrayList<>(List.of(row.substring(0, 1)));
            cells.add(row.endsWith("~") ? null : row.substring(1));
            parsed.add(cells);
        }
        return new RowComparison.Result("planner", new SqlResult.Rows(COLUMNS, parsed, parsed.size()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SELECT n, s FROM t                               | 1a 2b    | 2b 1a    | SUCCESS
            SELECT n, s FROM t                               | 1a 1a 2b | 1a 2b 2b | DANGER
            SELECT n, s FROM t                               | 1~       | 1NULL    | DANGER
            SELECT n, s FROM t                               | 1a       | 1A       | DANGER
            SELECT n, s FROM t GROUP BY s                    | 1e       | 1É       | WARNING
            SELECT n, s FROM t GROUP BY s                    | 1e       | 2e       | DANGER
            SELECT n, s FROM t ORDER BY n                    | 1a 2b    | 2b 1a    | DANGER
            SELECT n, s FROM t ORDER BY 1                    | 1a 1b    | 1b 1a    | SUCCESS
            SELECT t.n, s FROM t ORDER BY t.n, s             | 1a 1b    | 1b 1a    | DANGER
            SELECT n, s FROM t ORDER BY s                    | 1a 2A    | 2A 1a    | WARNING
            SELECT n, s FROM t ORDER BY hidden               | 1a 2b    | 2b 1a    | WARNING
            SELECT * FROM (SELECT n, s FROM t ORDER BY n) d  | 1a 2b    | 2b 1a    | SUCCESS
            SELECT n, s FROM t LIMIT 2                       | 1a 2b    | 1a 3c    | WARNING
            SELECT n, s FROM t LIMIT 2                       | 1a 2b    | 1a       | DANGER
            SELECT n, s FROM t ORDER BY n LIMIT 2            | 1a 2b    | 1a 2c    | WARNING
            SELECT n, s FROM t ORDER BY n LIMIT 2            | 1a 2b    | 1c 2b    | DANGER
            SELECT n, s FROM t ORDER BY n LIMIT 1, 2         | 1a 2b    | 1c 2b    | WARNING
            SELECT n, s FROM t ORDER BY n LIMIT 2            | 1a 2b    | 1a 3b    | DANGER
            SELECT n, UUID() FROM t                          | 1a       | 1b       | WARNING
            """)
    void onlyWhatTheQueryFixesIsADifference(String sql, String first, String second, Tone verdict) {
        AllowedVariation freedom = AllowedVariation.of((Query) Parser.parse(sql), COLUMNS);
        assertThat(RowComparison.of(freedom, result(first), result(second)).tone())
                .isEqualTo(verdict);
    }

    @Test
    void thePlannerIsNamedWhereTheGatewayLooks() throws Exception {
        assertThat(PlannerDirective.add(
                        PlannedStatement.of("/* select */ WITH c AS (SELECT 'select') SELECT * FROM c"), "v3"))
                .isEqualTo("/* select */ WITH c AS (SELECT 'select') SELECT /*vt+ PLANNER=v3 */ * FROM c");
        assertThatThrownBy(() -> PlannerDirective.add(PlannedStatement.of("SELECT /*vt+ PLANNER=v3 */ 1"), "gen4"))
                .hasMessageContaining("names its planner");
    }
}
