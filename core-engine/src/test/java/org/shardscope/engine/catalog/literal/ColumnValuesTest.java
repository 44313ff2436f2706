package org.shardscope.engine.catalog.literal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.SchemaScript;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.SimpleFunction;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.testing.TestServer;
import org.shardscope.engine.value.SqlError;

/** Tries every literal on every type of column, with a real server as the judge. */
class ColumnValuesTest {
    private static final List<String> LITERALS = List.of(
            ("4|04|4.0|4.00|3.6|3.5|4.5|-3.5|4e0|3.6e0|4.5e0|-4|0|-0.0|true|300|'4'|'04'|'4 '|' 4'|'+4'|'4.0'|'3.6'|'4x'"
                            + "|9007199254740992|9007199254740993|'9007199254740993'|9007199254740993e0|18446744073709551615|x'34'|0x04|b'100'"
                            + "|''|' '|'a'|'A'|'a '|'a    '|'a\t'|'á'|'ss'|'s'|'ß'|'i'|'ı'|'€'|'я'|'😀'|'😁'|'abcdefgh'|_binary'a'|_latin1 x'e1'|_utf8mb4 x'c3a1'|x'6100'"
                            + "|'2020-01-02'|'2020-1-2'|20200102|'2020-01-02 00:00:00'|'2020-01-02 03:04:05.5'|'2020-01-02 03:04:05.567'|date '2020-01-02'|'2020-02-30'")
                    .split("\\|", -1));

    private static MysqlServer server;
    private static Connection connection;

    @BeforeAll
    static void start(@TempDir Path folder) throws Exception {
        server = MysqlServer.standalone(TestServer.binary(), folder);
        connection = TestServer.connect(server);
        run("create database judge character set utf8mb4");
        run("use judge");
    }

    @AfterAll
    static void stop() throws Exception {
        connection.close();
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "tinyint",
                "int unsigned zerofill",
                "bigint",
                "bigint unsigned",
                "decimal(6,2)",
                "decimal(20,0)",
                "double",
                "char(4) collate utf8mb4_bin",
                "varchar(4) collate utf8mb4_bin",
                "varchar(4) collate utf8mb4_general_ci",
                "varchar(20) collate utf8mb4_unicode_ci",
                "char(4) collate latin1_bin",
                "varchar(4) collate latin1_swedish_ci",
                "varchar(4) collate utf8mb3_bin",
                "binary(2)",
                "varbinary(20)",
                "enum('a','s','4')",
                "date",
                "datetime",
                "datetime(2)"
            })
    void storesAsTheServerDoesAndMissesNoRow(String type) throws SQLException {
        String create = "create table t (n int primary key, v " + type + ", key (v))";
        run("drop table if exists t");
        run(create);
        Column column = SchemaScript.parse(create, Dialect.MARIADB)
                .tables()
                .get("t")
                .columns()
                .getLast();
        ColumnValues values = ColumnValues.of(column);
        String read = "select "
                + (column.collation() == null ? "cast(v as binary)" : "cast(convert(v using utf8mb4) as binary)")
                + " from t where ";

        for (int n = 0; n < LITERALS.size(); n++) {
            run("insert ignore into t values (" + n + ", " + LITERALS.get(n) + ")");
            VindexValue predicted = values.stored(literal(LITERALS.get(n)));
            if (predicted != null) {
                assertThat(cells(read + "n = " + n, values)).as(LITERALS.get(n)).containsExactly(predicted);
            }
        }
        for (String text : LITERALS) {
            for (SimpleFunction function :
                    List.of(SimpleFunction.HASH, SimpleFunction.XXHASH, SimpleFunction.UNICODE_LOOSE_MD5)) {
                ValueMatch match = values.compared(literal(text), function.input(0));
                if (match == ValueMatch.Unmatched.CANNOT_TELL) {
                    continue;
                }
                byte[] routed =
                        match instanceof ValueMatch.Value(VindexValue value) ? function.apply(List.of(value)) : null;
                for (VindexValue found : cells(read + "v = " + text, values)) {
                    if (function.apply(List.of(found)) != null && isStorable(values, found, function)) {
                        assertThat(routed)
                                .as("%s finds '%s' under %s", text, found, function)
                                .isEqualTo(function.apply(List.of(found)));
                    }
                }
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            int                                   | BYTES      | '04'    | 4
            int                                   | BYTES      | 4.0     | 4
            int                                   | BYTES      | 3.6     | CANNOT_TELL
            tinyint                               | BYTES      | 300     | NO_ROW
            decimal(6,2)                          | BYTES      | 4       | 4.00
            char(4) collate utf8mb4_bin           | BYTES      | 'a '    | a
            varchar(4) collate utf8mb4_bin        | BYTES      | 'a'     | CANNOT_TELL
            varchar(4) collate utf8mb4_nopad_bin  | BYTES      | 'a'     | a
            varchar(4) collate utf8mb4_nopad_bin  | BYTES      | 4       | CANNOT_TELL
            varchar(4)                            | BYTES      | 'a'     | CANNOT_TELL
            varchar(4)                            | LOOSE_TEXT | 'Zoë'   | zoe
            varchar(4) collate utf8mb4_swedish_ci | LOOSE_TEXT | 'y'     | CANNOT_TELL
            date                                  | BYTES      | null    | NO_ROW
            """)
    void routesWhatItSafelyCan(String type, KeyFunction.Input input, String text, String expected) {
        Column column = SchemaScript.parse("create table t (v " + type + ")", Dialect.MARIADB)
                .tables()
                .get("t")
                .columns()
                .getFirst();
        ValueMatch match = ColumnValues.of(column).compared(literal(text), input);
        assertThat(match instanceof ValueMatch.Value(VindexValue value) ? value : match)
                .hasToString(expected);
    }

    private static boolean isStorable(ColumnValues values, VindexValue value, SimpleFunction function) {
        try {
            values.requireFindable(value, function.input(0));
            return true;
        } catch (SqlError refused) {
            return false;
        }
    }

    private static Literal literal(String text) {
        return (Literal) Parser.parseExpression(text, Dialect.MARIADB);
    }

    private static List<VindexValue> cells(String query, ColumnValues values) throws SQLException {
        List<VindexValue> cells = new ArrayList<>();
        try (Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            while (rows.next()) {
                cells.add(values.ofCell(rows.getBytes(1)));
            }
        }
        return cells;
    }

    private static void run(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }
}
