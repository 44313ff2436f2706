package org.shardscope.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FingerprintTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            SELECT  a1, t2.3c FROM t2 WHERE a = -5 AND b = a-1.5e3 | SELECT a1, t2.3c FROM t2 WHERE a = ? AND b = a-?
            select 'it''s', "a\\"b", x'41', 0x41, N'n', _utf8mb4'u', .5 | select ?, ?, ?, ?, ?, ?, ?
            select `a'1` /* secret */ from t -- secret                 | select `a'1` from t
            select /*vt+ PLANNER=v3 */ /*!50000 'secret', */ a         | select /*vt+ PLANNER=v3 */ /*!50000 ?, */ a
            select 1 from t where a in (1,2,3) and b in (4)            | select ? from t where a in (?, ?) and b in (?)
            select a from t where a in (b, 2, 3)                       | select a from t where a in (b, ?, ?)
            select a, b from t group by 1, 2 order by 2 limit 5, 10    | select a, b from t group by 1, 2 order by 2 limit ?, ?
            select a from t order by field(a, 7, 8)                    | select a from t order by field(a, ?, ?)
            insert into t(a, b) values (1, now()),(2, null),(3, 4)     | insert into t(a, b) values (?, now()), (?, now())
            insert t values (1),(2) on duplicate key update a=values(a),b=(3) | insert t values (?), (?) on duplicate key update a=values(a),b=(?)
            select value, f(a), g(b) from t                            | select value, f(a), g(b) from t
            insert into t (value) values (1), (2), (3)                 | insert into t (value) values (?), (?)
            select 'cut off in a secr                                  | select ?
            """)
    void leavesOutTheValues(String sql, String fingerprint) {
        assertThat(Fingerprint.of(sql, Dialect.MYSQL)).isEqualTo(fingerprint);
    }

    @Test
    void followsTheSqlMode() {
        Dialect dialect = Dialect.MYSQL.withSqlMode("ANSI_QUOTES,NO_BACKSLASH_ESCAPES");
        assertThat(Fingerprint.mask("select \"a\", 'b\\', 'secret' in (1, 2, 3)", dialect))
                .isEqualTo("select \"a\", ?, ? in (?, ?, ?)");
    }

    @Test
    void numbersItsMarksButNotThoseInNames() {
        assertThat(Fingerprint.numbered("select `a?`, ? + ?")).isEqualTo("select `a?`, :vtg1 + :vtg2");
    }
}
