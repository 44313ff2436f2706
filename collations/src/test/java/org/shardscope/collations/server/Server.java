package org.shardscope.collations.server;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.IntFunction;
import org.shardscope.collations.ServerKind;

/** A connection to a live server, for asking questions in bulk. It creates only temporary tables. */
public final class Server implements AutoCloseable {
    private static final int INSERT_LENGTH = 1 << 18;

    private final Optional<ScratchServer> process;
    private final Connection connection;
    private final String version;
    private int tables;

    @FunctionalInterface
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private Server(String url, Optional<ScratchServer> process) throws SQLException {
        this.process = process;
        this.connection = DriverManager.getConnection(url);
        execute("SET NAMES utf8mb4");
        execute("SET sql_mode = '', max_heap_table_size = 1 << 30, group_concat_max_len = 1 << 26");
        this.version = list("SELECT VERSION()", row -> row.getString(1)).getFirst();
    }

    /** Connects to a JDBC URL that names a database, or starts a scratch server from the path of its program. */
    public static Server open(String urlOrProgram) throws IOException, SQLException, InterruptedException {
        if (urlOrProgram.startsWith("jdbc:")) {
            return new Server(urlOrProgram, Optional.empty());
        }
        ScratchServer process = ScratchServer.start(Path.of(urlOrProgram));
        return new Server(process.url(), Optional.of(process));
    }

    public static String hex(byte[] bytes) {
        return "x'" + HexFormat.of().formatHex(bytes) + "'";
    }

    public String version() {
        return version;
    }

    public ServerKind kind() {
        return version.contains("MariaDB") ? ServerKind.MARIADB : ServerKind.MYSQL;
    }

    public void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(sql);
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    public <T> List<T> list(String sql, RowReader<T> reader) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            statement.setFetchSize(Integer.MIN_VALUE);
            List<T> values = new ArrayList<>();
            try (ResultSet rows = statement.executeQuery(sql)) {
                while (rows.next()) {
                    values.add(reader.read(rows));
                }
            }
            return values;
        } catch (SQLException e) {
            throw failure(sql, e);
        }
    }

    /** Makes a table of an {@code id} and the given columns, fills it with {@code values(id)}, and returns its name. */
    public String load(String columns, int count, IntFunction<String> values) {
        String table = "probe" + tables++;
        String engine = columns.contains("TEXT") ? "MyISAM" : "MEMORY";
        execute("CREATE TEMPORARY TABLE %s (id INT NOT NULL, %s) ENGINE=%s".formatted(table, columns, engine));
        for (int id = 0; id < count; ) {
            StringJoiner insert = new StringJoiner(",", "INSERT INTO " + table + " VALUES ", "");
            for (; id < count && insert.length() < INSERT_LENGTH; id++) {
                insert.add("(" + id + "," + values.apply(id) + ")");
            }
            execute(insert.toString());
        }
        return table;
    }

    public void drop(String table) {
        execute("DROP TEMPORARY TABLE " + table);
    }

    @Override
    public void close() throws SQLException, IOException {
        try {
            connection.close();
        } finally {
            if (process.isPresent()) {
                process.get().close();
            }
        }
    }

    private static IllegalStateException failure(String sql, SQLException cause) {
        return new IllegalStateException(sql.substring(0, Math.min(sql.length(), 300)), cause);
    }
}
