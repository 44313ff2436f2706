package org.shardscope.engine.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.tablet.server.MysqlServer;
import org.shardscope.engine.testing.TestServer;

/** A server must give the printed text the same rows, column names and errors as the original. */
class LiveServerTest {
    private record Outcome(int error, List<String> names, List<String> rows) {}

    @Test
    void printedTextMeansTheSame(@TempDir Path folder) throws Exception {
        try (MysqlServer server = MysqlServer.standalone(TestServer.binary(), folder);
                Connection connection = TestServer.connect(server);
                var session = connection.createStatement()) {
            session.execute("create database precedence");
            session.execute("use precedence");
            for (String table : SqlGenerator.SCHEMA) {
                session.execute(table);
            }
            Dialect dialect = Dialect.ofVersion(connection.getMetaData().getDatabaseProductVersion());
            SqlGenerator generator = new SqlGenerator(3);
            for (String sqlMode : List.of("", "PIPES_AS_CONCAT,HIGH_NOT_PRECEDENCE")) {
                session.execute("set sql_mode = '" + sqlMode + "'");
                int answered = 0;
                for (int i = 0; i < 1_000; i++) {
                    answered += compare(connection, generator.statement(), dialect.withSqlMode(sqlMode)) ? 1 : 0;
                }
                assertThat(answered).isGreaterThan(600);
            }
        }
    }

    private static boolean compare(Connection connection, String sql, Dialect dialect) {
        Outcome original = run(connection, sql);
        if (original.error() == 1064) {
            return false;
        }
        Query query = (Query) Parser.parse(sql, dialect);
        String printed = Printer.print(query);
        assertThat(run(connection, printed))
                .as("%s printed as %s", sql, printed)
                .isEqualTo(original);
        if (original.error() == 0 && query.firstSelect().items().getFirst() instanceof Item item) {
            assertThat(original.names()).as(sql).containsExactly(item.columnName());
        }
        return original.error() == 0;
    }

    private static Outcome run(Connection connection, String sql) {
        List<String> names = new ArrayList<>();
        List<String> rows = new ArrayList<>();
        try (var statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                names.add(result.getMetaData().getColumnLabel(i));
            }
            while (result.next()) {
                StringJoiner row = new StringJoiner("|");
                for (int i = 1; i <= names.size(); i++) {
                    row.add(Arrays.toString(result.getBytes(i)));
                }
                rows.add(row.toString());
            }
        } catch (SQLException error) {
            return new Outcome(error.getErrorCode(), List.of(), List.of());
        }
        return new Outcome(0, names, rows.stream().sorted().toList());
    }
}
