package org.shardscope.app.schema.diff;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;

/** Writes schemas as people do. Two of them share enough names to differ in every way, and every table can be made. */
final class RandomSchema {
    private static final List<String> NUMBERS = List.of(
            "INT",
            "integer NOT NULL DEFAULT '5'",
            "INT(11) DEFAULT -1",
            "bigint unsigned",
            "BOOL NOT NULL DEFAULT TRUE",
            "smallint(4) zerofill",
            "DECIMAL",
            "numeric(8,2) DEFAULT 1.5",
            "double precision DEFAULT 1e2",
            "int COMMENT 'it''s, (odd'",
            "int CHECK (%s > -5)",
            "int /*!80023 INVISIBLE */ /*M!100303 INVISIBLE */");
    private static final List<String> TEXTS = List.of(
            "VARCHAR(20)",
            "varchar(30) NOT NULL DEFAULT ''",
            "char(9) DEFAULT 'a\\\\b'",
            "varchar(20) CHARACTER SET latin1",
            "varchar(20) COLLATE utf8mb4_bin DEFAULT 7",
            "nvarchar(12)",
            "varchar(20) BINARY",
            "varchar(9) charset binary",
            "varchar(20) UNIQUE",
            "varbinary(9) DEFAULT 0x41");
    private static final List<String> OTHERS = List.of(
            "JSON",
            "int NULL DEFAULT (1 + 2)",
            "text(100)",
            "BLOB",
            "bit DEFAULT b'1'",
            "bit(8) DEFAULT 5",
            "year",
            "date DEFAULT '2020-01-02'",
            "datetime DEFAULT '2020-01-02'",
            "DATETIME(3) DEFAULT NOW(3) ON UPDATE CURRENT_TIMESTAMP(3)",
            "time(2) DEFAULT '1:00'",
            "timestamp NULL DEFAULT CURRENT_TIMESTAMP",
            "enum('a','b c') DEFAULT 'a'",
            "ENUM('b c','a','''') NOT NULL",
            "set('x','y')",
            "int AS (`n1` * 2) VIRTUAL",
            "int GENERATED ALWAYS AS (N1 % 3 + 1) STORED",
            "varchar(40) AS (CONCAT(UCASE(s1), '-', \"x\"))");
    private static final List<String> KEYS = List.of(
            "KEY (n1)",
            "INDEX k1 (n1, s1(4))",
            "KEY k1 USING BTREE (s1 DESC)",
            "UNIQUE (n2, n1)",
            "CONSTRAINT k2 UNIQUE KEY (n2)",
            "KEY k2 (n2) COMMENT 'why'",
            "KEY k3 (ref, n1)",
            "KEY (ref)",
            "CHECK (n1 <> 7 AND n2 IS NOT NULL)",
            "CONSTRAINT %s_c CHECK (n2 BETWEEN -1 AND 9 OR s1 NOT IN ('a', 'b'))",
            "constraint %s_c check (s1 not like 'x%%')");
    private static final List<String> OPTIONS =
            List.of("", "ENGINE=InnoDB AUTO_INCREMENT=7", "COMMENT 'A table'", "ROW_FORMAT=COMPACT STATS_PERSISTENT=1");
    private static final List<String> CHARSETS =
            List.of("CHARSET=utf8mb4", "DEFAULT CHARACTER SET latin1", "COLLATE utf8mb4_unicode_ci");

    private final Random random;

    RandomSchema(long seed) {
        random = new Random(seed);
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    /** Tables may refer to each other in a ring, so the script needs foreign_key_checks off. */
    String script() {
        List<String> names =
                Stream.of("a", "b", "order").filter(_ -> random.nextInt(5) > 0).toList();
        String idType = any(List.of("int", "int", "bigint"));
        StringBuilder script = new StringBuilder();
        names.forEach(name -> script.append(table(name, names, idType)));
        if (!names.isEmpty() && random.nextBoolean()) {
            script.append("CREATE VIEW w AS SELECT id, %s AS x FROM `%s` WHERE n2 > 1;\n"
                    .formatted(any(List.of("n1", "lower(s1)")), any(names)));
            script.append(
                    random.nextBoolean()
                            ? "CREATE SQL SECURITY INVOKER VIEW v AS SELECT x, COUNT(*) AS n FROM w GROUP BY x;\n"
                            : "");
        }
        return script.toString();
    }

    private String table(String name, List<String> names, String idType) {
        int primary = random.nextInt(4);
        List<String> parts = new ArrayList<>(List.of(
                "id " + idType
                        + List.of(" PRIMARY KEY", " NOT NULL AUTO_INCREMENT", " NOT NULL", " NOT NULL UNIQUE KEY")
                                .get(primary),
                "ref " + idType,
                "n1 " + any(NUMBERS).formatted("n1"),
                "n2 " + any(NUMBERS).formatted("n2"),
                "s1 " + any(TEXTS)));
        if (random.nextInt(3) == 0) {
            Collections.shuffle(parts, random);
        }
        Stream.of("o1", "o2", any(List.of("o3", "O3")))
                .filter(_ -> random.nextInt(3) > 0)
                .forEach(column -> parts.add(random.nextInt(parts.size() + 1), column + " " + any(OTHERS)));
        if (primary == 1 || primary == 2) {
            parts.add("PRIMARY KEY (id) -- the key, at last\n");
        }
        Set<String> taken = new HashSet<>();
        for (int i = random.nextInt(4); i > 0; i--) {
            String key = any(KEYS);
            if (taken.add(Stream.of("k1", "k2", "_c")
                    .filter(key::contains)
                    .findFirst()
                    .orElse(key))) {
                parts.add(key.formatted(name));
            }
        }
        if (random.nextBoolean()) {
            parts.add(any(List.of("", "CONSTRAINT " + name + "_fk ", "CONSTRAINT " + name + "_other "))
                    + "FOREIGN KEY (ref) REFERENCES `" + any(names) + "` (id)"
                    + any(List.of("", " ON DELETE CASCADE", " ON UPDATE NO ACTION ON DELETE SET NULL")));
        }
        return "CREATE TABLE `%s` (\n  %s\n) %s %s;\n"
                .formatted(name, String.join(",\n  ", parts), any(CHARSETS), any(OPTIONS));
    }
}
