package org.shardscope.engine.reads;

import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.engine.testing.JudgedCluster;

/** Fills the tables of {@code reads/schema.sql} with seeded rows that have NULLs, ties and several spellings. */
final class ReadTables {
    private static final String WORDS = "'eva'|'Eva'|'Éva'|'eva '|'ant'|'ANT'|'bee'|'bée'|'cat'|'Zed'|''|null";
    private static final String DAYS = "'2020-01-01'|'2020-01-02'|'2020-01-04'|'2020-02-29'|'1999-12-31'|null";
    private static final String SMALL = "0|1|2|3|4|5|6|7|9|11|-1|-12|null";

    private final Random random = new Random(5);

    static void load(JudgedCluster judged) {
        judged.onJudge("create database side character set utf8mb4");
        JudgedCluster.statements("reads/schema.sql").forEach(judged::setUp);
        ReadTables tables = new ReadTables();
        Stream.of(
                        tables.insert(
                                "person",
                                24,
                                "#",
                                SMALL,
                                SMALL,
                                WORDS,
                                WORDS,
                                DAYS,
                                "'low'|'mid'|'high'|null",
                                "0.1|1.0000001|1.0000002|16777217|null",
                                "'2020-10-25 00:30:00'|'2020-10-25 01:30:00'|'2001-01-01 00:00:00'|null"),
                        tables.insert(
                                "sale",
                                60,
                                "#",
                                "1|2|3|4|5|6|7|8|9|10|30",
                                SMALL,
                                SMALL,
                                "0.00|1.50|2.25|10.10|-3.33|99.99|2.00|null",
                                "0.25|1.5|2|-8.75|1e6|null",
                                WORDS,
                                DAYS + "|'2020-01-04 10:00:00.125'",
                                "'-01:00:00'|'100:00:00'|'09:59:59'|'00:00:00'|null",
                                "0|9223372036854775808|18446744073709551615|7|null"),
                        tables.insert(
                                "item",
                                14,
                                "#",
                                SMALL,
                                "0.125|2.000|7.500|10.100|null",
                                WORDS,
                                DAYS,
                                "'b'|'a,b'|'a'|''|null"),
                        tables.insert("tag", 20, "1|2|3|4|5|6|20", SMALL, WORDS, DAYS, "1999|2020|2155|null"),
                        tables.insert(
                                "side.ledger",
                                12,
                                "#",
                                SMALL,
                                "1.50|2.00|-7.25|null",
                                WORDS,
                                DAYS,
                                "'2020-10-25 00:30:00'|null"),
                        tables.insert("region", 6, "#", SMALL, WORDS, DAYS, "x'00'|x'ff01'|x'61'|null"))
                .forEach(judged::setUp);
    }

    /** Each column is a choice of values between bars, or # for the row's number. */
    private String insert(String table, int rows, String... columns) {
        return IntStream.rangeClosed(1, rows)
                .mapToObj(row -> Stream.of(columns)
                        .map(column -> column.equals("#") ? Integer.toString(row) : pick(column.split("\\|", -1)))
                        .collect(Collectors.joining(", ", "(", ")")))
                .collect(Collectors.joining(", ", "insert into " + table + " values ", ""));
    }

    private String pick(String[] choices) {
        return choices[random.nextInt(choices.length)];
    }
}
