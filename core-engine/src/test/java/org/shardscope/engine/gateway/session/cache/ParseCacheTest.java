package org.shardscope.engine.gateway.session.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.SqlError;

/** The parser is the judge. In the patterns, % is a number and $ a string, or something that only looks like one. */
final class ParseCacheTest {
    private static final List<String> NUMBERS =
            List.of("0", "1", "2", "3", "007", "44", "99999999999999999999999", "-3", "1e3", "0x1F", "1.5", "5a", "");
    private static final List<String> TEXTS = List.of(
            "'a'",
            "'b'",
            "''",
            "'1'",
            "'it''s'",
            "'a\\'b'",
            "'\\\\'",
            "'\\'",
            "'a' 'b'",
            "'a\\nb'",
            "\"a\"",
            "_latin1'a'",
            "'");

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select c from t where id=%",
                "select %, $ from t where id = % and name = $ order by 1 limit %",
                "select * from t where id between % and % or k = %",
                "select * from t where id between % and % and k > % + % for update;",
                "select * from t where id in (%,%) and name not in ($, $) /* $ % */",
                "select * from t where id = /*!% */ and k = /*!50000% */",
                "select * from t where j->$ = $ and name = $ -- '",
                "select * from t where day = date $ and name = $",
                "update t set k = %, name =$where id = %",
                "delete from t where name = $$ limit %"
            })
    void givesWhatTheParserWould(String pattern) {
        Random random = new Random(1);
        ParseCache cache = new ParseCache();
        List<Dialect> dialects = List.of(Dialect.MARIADB, Dialect.MARIADB.withSqlMode("NO_BACKSLASH_ESCAPES"));
        for (int round = 0; round < 3000; round++) {
            Dialect dialect = dialects.get(round / 500 % 2);
            String sql = Pattern.compile("[%$]").matcher(pattern).replaceAll(mark -> {
                List<String> choices = mark.group().equals("%") ? NUMBERS : TEXTS;
                return Matcher.quoteReplacement(
                        choices.get(random.nextInt(random.nextInt(4) == 0 ? choices.size() : 7)));
            });
            assertThat(outcome(() -> cache.parse(sql, dialect), dialect))
                    .as(sql)
                    .isEqualTo(outcome(() -> new ParsedStatement(sql, Parser.parse(sql, dialect)), dialect));
        }
    }

    private static List<Object> outcome(Supplier<ParsedStatement> parsing, Dialect dialect) {
        try {
            ParsedStatement typed = parsing.get();
            return new ArrayList<>(Arrays.asList(
                    typed.statement(), Printer.print(typed.statement()), typed.shape(), typed.fingerprint(dialect)));
        } catch (SqlError e) {
            return List.of(e.getMessage());
        }
    }

    @Test
    void readsOnlyTheValuesOfAKnownForm() {
        ParseCache cache = new ParseCache();
        ParsedStatement first = cache.parse("select c from t where id = 1 and name = 'a'", Dialect.MARIADB);
        ParsedStatement second = cache.parse("select c from t where id = 234 and name = 'it''s'", Dialect.MARIADB);
        assertThat(second.facts()).isSameAs(first.facts());
    }
}
