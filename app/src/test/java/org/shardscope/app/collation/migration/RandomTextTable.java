package org.shardscope.app.collation.migration;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.shardscope.app.collation.ScratchServer;
import org.shardscope.collations.ServerKind;

/** A table near the limits that a conversion meets, with rows and a collation to convert it to. */
final class RandomTextTable {
    private static final List<String> VALUES =
            List.of("a", "A", "b", "Z", "é", "e", "ss", "ß", "a ", "", "ő", "😀", "zz");

    private final Random random;
    private final List<String> collations = new ArrayList<>(List.of(
            "latin1_swedish_ci",
            "latin1_bin",
            "utf8mb3_general_ci",
            "utf8mb3_bin",
            "utf8mb4_general_ci",
            "utf8mb4_bin",
            "utf8mb4_unicode_ci",
            "ascii_general_ci"));
    private final String definition;
    private final String target;
    private final List<String> rows = new ArrayList<>();
    private final int columns;

    RandomTextTable(Random random, ServerKind server) {
        this.random = random;
        // The first numbers of neighbouring seeds are alike.
        random.nextLong();
        collations.add(server == ServerKind.MYSQL ? "utf8mb4_0900_ai_ci" : "utf8mb4_general_nopad_ci");
        target = chance(8)
                ? pick("utf16_general_ci", "utf32_bin", "latin2_general_ci")
                : chance(3) ? "utf8mb4_unicode_ci" : collation();
        columns = 1 + random.nextInt(3);
        boolean partitioned = chance(4);
        List<String> parts = new ArrayList<>(
                List.of("id INT NOT NULL", "n " + pick("DECIMAL(30, 10)", "DATETIME(6)", "BIGINT", "VARBINARY(200)")));
        IntStream.range(0, columns)
                .forEach(i -> parts.add("c" + i + " "
                        + (partitioned && i == 0 ? pick("VARCHAR(9)", "CHAR(4)", "VARCHAR(900)") : column())));
        if (chance(8)) {
            String type = pick("VARCHAR(60)", "CHAR(60)", "VARCHAR(250)", "CHAR(255)");
            IntStream.range(0, 8 + random.nextInt(60)).forEach(i -> parts.add("w" + i + " " + type));
        }
        for (int keys = random.nextInt(3); keys > 0; keys--) {
            parts.add(pick("KEY", "UNIQUE") + " (" + name() + pick("", "", "", "(2)", "(200)") + pick("", "", "", ", n")
                    + ")");
        }
        if (chance(6)) {
            parts.add(pick("FULLTEXT (c0)", "CHECK (c0 <> 'A')", "g VARBINARY(1) AS (c0) STORED", "PRIMARY KEY (c0)"));
        }
        definition = "(%s) COLLATE %s %s %s"
                .formatted(
                        String.join(", ", parts),
                        collation(),
                        pick(
                                "",
                                "",
                                "",
                                "ROW_FORMAT=COMPACT",
                                "ROW_FORMAT=REDUNDANT",
                                "ENGINE=MyISAM",
                                "ENGINE=MEMORY",
                                "KEY_BLOCK_SIZE=2",
                                server == ServerKind.MARIADB ? "ENGINE=Aria" : ""),
                        partitioned ? partitions() : "");
        for (int id = random.nextInt(9); id > 0; id--) {
            rows.add(IntStream.range(0, columns)
                    .mapToObj(_ -> chance(12) ? "REPEAT(" + value() + ", 250)" : value())
                    .collect(joining(", ", "(" + id + ", ", ")")));
        }
    }

    private String column() {
        String type = chance(2)
                ? "VARCHAR("
                        + pick(
                                "9", "191", "192", "250", "251", "255", "575", "760", "768", "769", "1000", "9000",
                                "16380", "21000")
                        + ")"
                : pick(
                        "CHAR(4)",
                        "CHAR(255)",
                        "TEXT",
                        "TINYTEXT",
                        "VARCHAR(20)",
                        "ENUM(%s, %s, 'b')".formatted(value(), value()),
                        "SET(%s, 'b')".formatted(value()));
        return type + (chance(4) ? " COLLATE " + collation() : "") + (chance(6) ? " DEFAULT " + value() : "");
    }

    private String partitions() {
        return pick(
                "PARTITION BY KEY (c0) PARTITIONS 2",
                "PARTITION BY LIST COLUMNS (c0) (PARTITION p VALUES IN (%s, %s), PARTITION q VALUES IN (%s))"
                        .formatted(value(), value(), value()),
                "PARTITION BY RANGE COLUMNS (c0) (PARTITION p VALUES LESS THAN (%s), PARTITION q VALUES LESS THAN (%s))"
                        .formatted(value(), chance(2) ? "MAXVALUE" : value()));
    }

    private String name() {
        return "c" + random.nextInt(columns);
    }

    private String value() {
        return "'" + VALUES.get(random.nextInt(VALUES.size())) + "'";
    }

    private String collation() {
        return collations.get(random.nextInt(collations.size()));
    }

    private boolean chance(int oneIn) {
        return random.nextInt(oneIn) == 0;
    }

    private String pick(String... choices) {
        return choices[random.nextInt(choices.length)];
    }

    String target() {
        return target;
    }

    /** False if the server takes no such table. The rows that it refuses are left out. */
    boolean create(ScratchServer server, String name) {
        if (catchThrowable(() -> server.run("CREATE TABLE " + name + " " + definition)) != null) {
            return false;
        }
        for (String row : rows) {
            var _ = catchThrowable(
                    () -> server.run("INSERT INTO %s (id, %s) VALUES %s".formatted(name, each("c%d"), row)));
        }
        return true;
    }

    String valuesSql(String name) {
        return "SELECT CONCAT_WS('|', id, %s) FROM %s ORDER BY id"
                .formatted(each("HEX(CONVERT(c%d USING utf8mb4))"), name);
    }

    private String each(String format) {
        return IntStream.range(0, columns).mapToObj(format::formatted).collect(joining(", "));
    }

    @Override
    public String toString() {
        return definition.replaceAll("(, w\\d+ [^,]*?\\))+(, w)", "...$2") + " with " + rows + " to " + target;
    }
}
