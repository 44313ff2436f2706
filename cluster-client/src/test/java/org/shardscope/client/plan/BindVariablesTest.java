package org.shardscope.client.plan;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BindVariablesTest {
    private static final String TEMPLATE =
            "select ':no', `a:b` from t /* :no */ where a = :a /* VARCHAR */ and b in ::vtg1 and c = CAST(:c AS DATE)";

    @Test
    void passesOverQuotesAndComments() {
        assertThat(BindVariables.names(TEMPLATE)).containsExactly("a", "vtg1", "c");
        assertThat(BindVariables.withExamples(TEMPLATE))
                .isEqualTo(
                        "select ':no', `a:b` from t /* :no */ where a = '1' and b in (1, 2) and c = CAST(1 AS DATE)");
    }

    @Test
    void aVariableStandsForOneValueAndNoMoreSql() {
        String start = "select ':no', `a:b` from t /* :no */ where a = ";
        String end = " and b in (1, ')') and c = cast('2000-01-01' as DATE)";
        assertThat(BindVariables.isInstance(start + "'it\\'s'" + end, TEMPLATE)).isTrue();
        assertThat(BindVariables.isInstance(start + "_binary 'x'" + end, TEMPLATE))
                .isTrue();
        assertThat(BindVariables.isInstance(start + "1 or d = 2" + end, TEMPLATE))
                .isFalse();
        assertThat(BindVariables.isInstance("select 1 where a in (1, cast(2 as char))", "select 1 where a in (:a)"))
                .isTrue();
    }
}
