package org.shardscope.app.sqltext;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.junit.jupiter.api.Test;

class PlaceholdersTest {
    private static final String TEMPLATE =
            "select ':no', `a:b` from t /* :no */ where a = :a /* VARCHAR */ and b in ::vtg1 and c = CAST(:c AS DATE)";

    @Test
    void passesOverQuotesAndComments() {
        assertThat(Placeholders.unnamed(TEMPLATE))
                .isEqualTo("select ':no', `a:b` from t /* :no */ where a = ? and b in (?, ?) and c = CAST(? AS DATE)");
        assertThat(Placeholders.names(TEMPLATE)).containsExactly("a", "vtg1", "c");
        assertThat(Placeholders.fill(TEMPLATE, Map.of("c", "1")))
                .isEqualTo(
                        "select ':no', `a:b` from t /* :no */ where a =  '20000101' and b in ('20000102', '20000103') and c = CAST( 1 AS DATE)");
    }

    @Test
    void aVariableStandsForOneValueAndNoMoreSql() {
        String start = "select ':no', `a:b` from t /* :no */ where a = ";
        String end = " and b in (1, ')') and c = cast('2000-01-01' as DATE)";
        assertThat(Placeholders.isInstance(start + "'it\\'s'" + end, TEMPLATE)).isTrue();
        assertThat(Placeholders.isInstance(start + "_binary 'x'" + end, TEMPLATE))
                .isTrue();
        assertThat(Placeholders.isInstance(start + "1 or d = 2" + end, TEMPLATE))
                .isFalse();
        assertThat(Placeholders.isInstance("select 1 where a in (1, cast(2 as char))", "select 1 where a in (:a)"))
                .isTrue();
    }
}
