package org.shardscope.app.incidents.statement;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.client.sql.ServerCounters;
import org.shardscope.client.sql.WatchQuery;

class StatementNamerTest {
    private static WatchedStatement name(String sql) {
        return StatementNamer.name("shop", sql, "", true).statement();
    }

    @Test
    void noValueSurvivesWhereverTheTextIsCut() {
        for (String sql : List.of(
                "/* user=s3cret */ update t set a = 's3cret', b = \"s3cret\", c = 73737, d = x'737373' where e in ('it''s s3cret', 'a\\'s3cret') -- s3cret",
                "select /*vt+ X=s3cret */ /*+ SET_VAR(a=73737) */ 1 from t where a = 'c:\\' and b = 's3cret'",
                "select a from t where a = \"c:\\\" and b = \" s3cret\"",
                "select 'c:\\', 's3cret'",
                "select a from t where a = 'c:\\' and b = ' or s3cret -- '",
                "update t set name = 'O's3cret', card = ' s3cret' where id = 1",
                "create user u identified by 's3cret'")) {
            for (int end = 1; end <= sql.length(); end++) {
                WatchedStatement named = name(sql.substring(0, end));
                assertThat(named.text() + named.tag()).as(sql.substring(0, end)).doesNotContain("s3", "737");
            }
        }
    }

    @Test
    void escapedQuotesDoNotChangeAStatement() {
        assertThat(Stream.of("'a'", "'O\\'Brien'", "'{\\\"a\\\": 1}'", "'c:\\\\'")
                        .map(value -> name("update t set a = " + value + " where id = 1")
                                .text()))
                .containsOnly("update t set a = ? where id = ?");
    }

    @Test
    void aStatementHiddenByALongCommentIsStillLoad() {
        assertThat(StatementNamer.name("shop", "/* " + "trace ".repeat(400), "", true))
                .isEqualTo(new StatementNamer.Named(WatchedStatement.UNKNOWN, false));
    }

    @Test
    void statementsThatDifferInMoreThanValuesStayApart() {
        assertThat(Stream.of(
                                "select a from t where (a = 1 or b = 2) and c = 3",
                                "select a from t where a = 1 or (b = 2 and c = 3)",
                                "select a from t where a = b - 1",
                                "select a from t where a = b + 1",
                                "select a from t limit 5",
                                "select a from t limit 5000, 5",
                                "select a from t where a is null",
                                "select a from t where a is not null")
                        .map(sql -> name(sql).key()))
                .doesNotHaveDuplicates();
    }

    @Test
    void aTabletsLimitAndTypeCommentsAreNotTheClients() {
        WatchedStatement named = name("/* checkout */ select a from t where id = 5 /* INT64 */ limit 10001 for update");
        assertThat(named.text()).isEqualTo("select a from t where id = ? for update");
        assertThat(named.tag()).isEqualTo("checkout");
        assertThat(name("select 'app=no' from t /*application='billing',route='x'*/")
                        .tag())
                .isEqualTo("billing");
        assertThat(name("select 'app=no' from t").tag()).isEmpty();
    }

    @Test
    void whatWatchingSendsIsHousekeeping() {
        assertThat(Stream.concat(
                        Stream.of(WatchQuery.values()).map(WatchQuery::sql),
                        Stream.of(ServerCounters.QUERY, "SHOW REPLICA STATUS")))
                .allMatch(sql -> StatementNamer.name("", sql, "", false).housekeeping());
        assertThat(StatementNamer.name("", "select status from orders", "", true)
                        .housekeeping())
                .isFalse();
    }
}
