package org.shardscope.app.workbench.plan.subject;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PlannedStatementTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "/* SELECT */ DELETE FROM t",
                "WITH c AS (SELECT 1) UPDATE t SET a = 1",
                "SELECT NEXT 5 VALUES FROM s",
                "SELECT NEXTVAL(s)",
                "SELECT NEXT VALUE FOR s",
                "SELECT a FROM t FOR UPDATE",
                "SELECT a FROM t INTO OUTFILE 'f'",
                "SELECT @a := 1",
                "SELECT GET_LOCK('a', 1)",
                "SELECT LAST_INSERT_ID(5)",
                "SELECT a FROM t /*M! FOR UPDATE */",
                "SELECT 1; DELETE FROM t",
                "SELEKT"
            })
    void isMoreThanARead(String sql) {
        assertThat(PlannedStatement.of(sql).changes()).isPresent();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"SELECT 'delete' FROM t", "(SELECT 1) UNION SELECT 2", "WITH c AS (SELECT 1) SELECT * FROM c"})
    void isARead(String sql) {
        assertThat(PlannedStatement.of(sql).changes()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"ANALYZE DELETE FROM t", "VEXPLAIN TRACE DELETE FROM t", "DROP TABLE t", "CALL p()"})
    void hasNoPlan(String sql) {
        assertThat(PlannedStatement.of(sql).hasPlan()).isFalse();
    }
}
