package org.shardscope.engine.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.Assertions;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** A session for tests, which shows results as text. */
final class Client implements AutoCloseable {
    final ServerConnection connection;

    Client(ServerAddress address) {
        connection = ServerConnection.open(address);
        connection.update("SET NAMES utf8mb4");
    }

    void run(String... statements) {
        for (String sql : statements) {
            connection.update(sql);
        }
    }

    /** Each row as its cells between bars. */
    List<String> rows(String sql) {
        return connection.query(sql).stream().map(Client::text).toList();
    }

    String value(String sql) {
        return String.join("\n", rows(sql));
    }

    SqlError failure(String sql) {
        SqlError error = Assertions.catchThrowableOfType(SqlError.class, () -> connection.update(sql));
        assertThat(error).as("the failure of %s", sql).isNotNull();
        return error;
    }

    /** All that a client can see of a statement's result, but for an error's wording. */
    String outcome(String sql) {
        try {
            String result =
                    switch (connection.execute(sql)) {
                        case Ok ok -> "%d affected, id %d".formatted(ok.affectedRows(), ok.lastInsertId());
                        case RowStream rows ->
                            rows.columns().stream().map(ColumnDefinition::name).toList() + " "
                                    + rows.toList().stream().map(Client::text).toList();
                    };
            int flags =
                    Protocol.STATUS_IN_TRANSACTION | Protocol.STATUS_AUTOCOMMIT | Protocol.STATUS_NO_BACKSLASH_ESCAPES;
            return "%s, %d warnings, status %d".formatted(result, connection.warnings(), connection.status() & flags);
        } catch (SqlError e) {
            return "error " + e.code();
        }
    }

    @Override
    public void close() {
        connection.close();
    }

    private static String text(Row row) {
        return IntStream.range(0, row.size()).mapToObj(row::text).collect(Collectors.joining("|"));
    }
}
