package org.shardscope.engine.control.workflow;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** Tables of every kind that is hard to copy, and seeded writes to them. */
final class Zoo {
    static final String VSCHEMA = """
            {"sharded": true,
             "vindexes": {"hash": {"type": "hash"}, "xxhash": {"type": "xxhash"}, "loose": {"type": "unicode_loose_xxhash"}},
             "tables": {
               "account": {"column_vindexes": [{"column": "owner", "name": "hash"}]},
               "typed": {"column_vindexes": [{"column": "id", "name": "hash"}]},
               "odd_key": {"column_vindexes": [{"column": "owner", "name": "hash"}]},
               "word": {"column_vindexes": [{"column": "word", "name": "loose"}]},
               "keyless": {"column_vindexes": [{"column": "owner", "name": "xxhash"}]},
               "parent": {"column_vindexes": [{"column": "owner", "name": "hash"}]},
               "child": {"column_vindexes": [{"column": "owner", "name": "hash"}]},
               "grandchild": {"column_vindexes": [{"column": "owner", "name": "hash"}]},
               "tree": {"column_vindexes": [{"column": "id", "name": "hash"}]},
               "counted": {"column_vindexes": [{"column": "id", "name": "hash"}]},
               "badge": {"column_vindexes": [{"column": "owner", "name": "hash"}]},
               "country": {"type": "reference"},
               "setting": {"pinned": "50"},
               "ids": {"type": "sequence", "pinned": "00"}}}""";

    static final String[] QUERIES = {
        "SELECT * FROM account",
        "SELECT *, f * 1e0, e + 0, unseen, JSON_TYPE(JSON_EXTRACT(j, '$.at')) FROM typed",
        "SELECT *, f * 1e0 FROM odd_key",
        "SELECT * FROM word",
        "SELECT * FROM keyless",
        "SELECT * FROM parent",
        "SELECT * FROM child",
        "SELECT * FROM grandchild",
        "SELECT * FROM tree",
        "SELECT * FROM counted",
        "SELECT * FROM country",
        "SELECT * FROM setting",
        "SELECT * FROM rich"
    };

    private static final int ACCOUNTS = 2500;

    private final Random random = new Random(8);

    static void load(Rig rig) {
        rig.both("""
                SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO,ALLOW_INVALID_DATES', time_zone = '+05:30';
                CREATE TABLE account (id INT PRIMARY KEY, owner INT NOT NULL, balance INT NOT NULL, tag INT, UNIQUE KEY (owner, tag));
                CREATE TABLE typed (id BIGINT UNSIGNED PRIMARY KEY, f FLOAT, d DOUBLE, n DECIMAL(30, 10), z INT(5) ZEROFILL, b BIT(64),
                  e ENUM('2', '1', 'x'), s SET('a', 'b'), y YEAR, dt DATETIME(6), day DATE, ts TIMESTAMP(3) NULL, t TIME(2), j JSON,
                  bin BINARY(4), raw LONGBLOB, latin VARCHAR(9) CHARACTER SET latin1, wide CHAR(4) CHARACTER SET utf16, g GEOMETRY,
                  twice DOUBLE AS (d / 2) STORED, half INT AS (z DIV 2) VIRTUAL, unseen INT INVISIBLE);
                CREATE TABLE odd_key (e ENUM('z', 'a') NOT NULL, f FLOAT NOT NULL, b BIT(9) NOT NULL, ts TIMESTAMP(1) NOT NULL,
                  bin BINARY(3) NOT NULL, u %s NOT NULL, owner INT NOT NULL, v INT, PRIMARY KEY (e, f, b, ts, bin, u, owner));
                CREATE TABLE word (word VARCHAR(20) CHARACTER SET latin1 COLLATE latin1_swedish_ci PRIMARY KEY, n INT);
                CREATE TABLE keyless (owner INT, note VARCHAR(9));
                CREATE TABLE parent (owner INT, id INT PRIMARY KEY);
                CREATE TABLE child (owner INT, parent INT, id INT, PRIMARY KEY (parent, id),
                  FOREIGN KEY (parent) REFERENCES parent (id) ON DELETE CASCADE ON UPDATE CASCADE);
                CREATE TABLE grandchild (owner INT, parent INT, child INT, PRIMARY KEY (parent, child),
                  FOREIGN KEY (parent, child) REFERENCES child (parent, id) ON DELETE CASCADE ON UPDATE CASCADE);
                CREATE TABLE badge (id INT PRIMARY KEY, owner INT NOT NULL, code VARCHAR(9) COLLATE utf8mb4_general_ci, UNIQUE KEY (code));
                CREATE TABLE tree (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES tree (id) ON DELETE CASCADE);
                CREATE TABLE country (code CHAR(2) PRIMARY KEY, n INT);
                CREATE TABLE setting (name VARCHAR(9) PRIMARY KEY, n INT);
                CREATE TABLE ids (id INT PRIMARY KEY, next_id BIGINT, cache BIGINT) COMMENT 'vitess_sequence';
                CREATE TABLE counted (id INT AUTO_INCREMENT PRIMARY KEY, n INT);
                CREATE VIEW some_rich AS SELECT id, balance FROM account WHERE balance > 50;
                CREATE VIEW rich AS SELECT id FROM some_rich WHERE balance > 90;
                INSERT INTO ids VALUES (0, 1, 1);
                INSERT INTO counted VALUES (0, 0), (1, 1), (700, 2);
                DELETE FROM counted WHERE id = 700;
                INSERT INTO country VALUES ('se', 0), ('jp', 0);
                INSERT INTO tree VALUES (0, NULL);
                INSERT INTO setting VALUES ('limit', 0);
                INSERT INTO keyless VALUES (1, 'twin'), (1, 'twin'), (NULL + 0 IS NULL, NULL), (2, 'a'), (3, 'b'), (4, 'c');
                INSERT INTO word VALUES ('Åsa', 0), ('it''s', 0), ('back\\\\slash', 0);
                INSERT INTO typed (id, f, d, n, z, b, e, s, y, dt, day, ts, t, j, bin, raw, latin, wide, g, unseen) VALUES
                  (18446744073709551615, 16777217, 1.7976931348623157e308, -0.0000000001, 7, x'FFFFFFFFFFFFFFFF', '1', 'a,b', 0,
                   '0000-00-00', '2021-02-31', '2021-10-31 01:30:00.123', '-838:59:59', '{"a": [1.5, "é🍣"]}', x'61', x'00275CFF', 'é€', '🍣', POINT(1, 2), 5),
                  (1, 3.4028234e38, 5e-324, 0, 0, 0, 'none', '', 1901, '2020-00-10', NULL, 0, 0,
                   JSON_OBJECT('price', 1.10, 'at', DATE'2020-01-02', 'a "b"', JSON_ARRAY(TIME'01:02:03')), '', REPEAT(x'5CFF27', 400000), '', '', NULL, NULL),
                  (2, 1.1, 0.1, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'null', NULL, NULL, NULL, NULL, NULL, NULL)
                """.formatted(rig.isMariaDb() ? "UUID" : "CHAR(36)"));
        rig.both(IntStream.range(0, ACCOUNTS)
                .mapToObj(id -> "(%s, %s, 100, NULL)".formatted(id, id % 20))
                .collect(joining(",", "INSERT INTO account VALUES ", "")));
        rig.both(IntStream.range(0, 2400)
                .mapToObj(i -> "(%s, %s, %s, '2021-03-04 05:06:07.%s', 'k', '%s', %s, 0)"
                        .formatted(
                                i % 2 + 1,
                                i / 7e0 + "e0",
                                i % 300,
                                i % 10,
                                i % 3 == 0
                                        ? "123e4567-e89b-12d3-a456-426655440000"
                                        : "018f3a2b-7c1d-7e4f-8a9b-0c1d2e3f4a5b",
                                i % 50 + 1))
                .collect(joining(",", "INSERT INTO odd_key VALUES ", "")));
        for (int owner = 1; owner <= 6; owner++) {
            rig.both("""
                    INSERT INTO parent VALUES (%1$s, %1$s1), (%1$s, %1$s000000);
                    INSERT INTO child VALUES (%1$s, %1$s1, 1), (%1$s, %1$s000000, 9);
                    INSERT INTO grandchild VALUES (%1$s, %1$s1, 1), (%1$s, %1$s000000, 9)""".formatted(owner));
        }
    }

    String nextWrite() {
        int id = random.nextInt(ACCOUNTS);
        int owner = 1 + random.nextInt(6);
        int small = 1 + random.nextInt(2);
        String word = List.of("anna", "ANNA", "Anna ", "bo", "BO").get(random.nextInt(5));
        return switch (random.nextInt(20)) {
            case 0 ->
                "UPDATE account SET balance = balance + IF(id = %s, 7, -7) WHERE id IN (%s, %s)"
                        .formatted(id, id, random.nextInt(ACCOUNTS));
            case 1 -> "UPDATE account SET owner = %s, tag = NULL WHERE id = %s".formatted(owner, id);
            case 2 -> "UPDATE account SET tag = NULL WHERE owner = %s AND tag IS NOT NULL".formatted(small);
            case 3 -> "UPDATE account SET tag = 1 WHERE id = " + (id / 20 * 20 + small);
            case 4 -> "DELETE FROM account WHERE id = " + id;
            case 5 -> "UPDATE typed SET f = f / 3, unseen = %s WHERE id <> 1".formatted(id);
            case 6 -> "UPDATE odd_key SET v = v + 1 WHERE b = " + id % 300;
            case 7 ->
                "INSERT INTO word VALUES ('%1$s', 0) ON DUPLICATE KEY UPDATE word = '%1$s', n = n + 1".formatted(word);
            case 8 -> "DELETE FROM word WHERE word = '%s'".formatted(word);
            case 9 -> "INSERT INTO keyless VALUES (%s, 'twin')".formatted(owner);
            case 10 -> "DELETE FROM keyless WHERE owner = %s AND note = 'twin'".formatted(owner);
            case 11 -> "INSERT INTO parent VALUES (%1$s, %1$s%2$s)".formatted(owner, small);
            case 12 -> "INSERT INTO child VALUES (%1$s, %1$s%2$s, 1)".formatted(owner, small);
            case 13 -> "INSERT INTO grandchild VALUES (%1$s, %1$s%2$s, 1)".formatted(owner, small);
            case 14 -> "DELETE FROM parent WHERE owner = %s AND id = %1$s%2$s".formatted(owner, small);
            case 15 -> "UPDATE parent SET id = id + 1 WHERE owner = %s AND id > 99".formatted(owner);
            case 17 -> "INSERT IGNORE INTO tree VALUES (1, NULL), (4, 1), (2, 4), (6, 2), (%s, 6)".formatted(id + 10);
            case 18 -> "DELETE FROM tree WHERE id = " + owner;
            case 16 -> "UPDATE country SET n = n + 1";
            default -> "UPDATE setting SET n = n + 1";
        };
    }
}
