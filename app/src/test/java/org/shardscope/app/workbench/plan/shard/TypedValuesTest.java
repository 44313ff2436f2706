package org.shardscope.app.workbench.plan.shard;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

/** The routes are as Vitess 24 planned them, without its comments on types. */
class TypedValuesTest {
    @Test
    void putsBackWhatWasTyped() {
        assertThat(TypedValues.fill(
                        "select n, sum(v) from t where v = :v and n like :n and d between :vtg1 and now() - interval :vtg2 day group by n",
                        "SELECT n, AVG(v) FROM t WHERE t.v = 5 AND n LIKE 'a''%' AND d BETWEEN '2020-01-01' AND NOW() - INTERVAL 3 DAY GROUP BY n LIMIT 3, 4",
                        Set.of()))
                .isEqualTo(
                        "select n, sum(v) from t where v = 5 and n like 'a''%' and d between '2020-01-01' and now() - interval 3 day group by n");
        assertThat(TypedValues.fill(
                        "select id from t where id in ::__vals and v > -:vtg2 and :vtg3 < v and n = _utf8mb4 :vtg4 and d > CAST(:d AS DATE) limit :vtg5",
                        "select id from t where id in (1,2) and v > -5 and 7 < v and n = _utf8mb4'x' and d > date '2020-01-01' limit 6",
                        Set.of()))
                .isEqualTo(
                        "select id from t where id in (1,2) and v > -5 and 7 < v and n = _utf8mb4 'x' and d > CAST('2020-01-01' AS DATE) limit 6");
    }

    @Test
    void leavesWhatIsInDoubtOrComesFromAnotherRoute() {
        assertThat(TypedValues.fill(
                        "select 1 from t as b where b.n = :b_n and b.id in ::__vals and b.v = :a_v1",
                        "select a.n from t a join t b on b.v = a.v where a.n = 'y' and b.n = 'x' and v = 1 and (b.id = 3 or b.id = 9)",
                        Set.of("a_v1")))
                .isEqualTo("select 1 from t as b where b.n = 'x' and b.id in ::__vals and b.v = :a_v1");
        assertThat(TypedValues.fill(
                        "select 1 from u where v = :v1 limit :__upper_limit",
                        "select 1 from t where v = 1 and exists (select 1 from u where v = 2) limit 2, 3",
                        Set.of()))
                .isEqualTo("select 1 from u where v = :v1 limit :__upper_limit");
    }
}
