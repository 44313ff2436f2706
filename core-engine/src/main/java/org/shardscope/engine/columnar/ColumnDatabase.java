package org.shardscope.engine.columnar;

import com.google.common.base.Throwables;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;
import org.duckdb.DuckDBFunctions;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Folders;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.engine.plan.context.PackedTimes;

/** The DuckDB file that holds all learners' tables, so that one snapshot covers every shard. */
final class ColumnDatabase implements AutoCloseable {
    /** The name carries the format's version. All in the file can be copied again, so another version starts afresh. */
    private static final String FILE = "columns-1.duckdb";

    private static final List<String> MACROS = List.of(
            "inexact() AS error('a value needs a server')",
            "non_zero(x) AS CASE WHEN x = 0 THEN inexact() ELSE x END",
            // A server's decimal remainder can be a zero with a minus sign.
            "remainder(n, d) AS CASE WHEN n < 0 AND n % d = 0 THEN inexact() ELSE n % d END",
            // DuckDB adds partial sums with no check for overflow. This leaves room for 17 billion rows.
            "summable(x) AS CASE WHEN abs(x) > 1" + "0".repeat(28) + " THEN inexact() ELSE x END",
            "whole_date(d) AS CASE WHEN d & 31 = 0 OR (d >> 5) % " + PackedTimes.MONTHS
                    + " = 0 THEN inexact() ELSE d END",
            """
            last_of_month(y, m) AS CASE WHEN m = 2 THEN 28 + CAST(y % 4 = 0 AND (y % 100 <> 0 OR y % 400 = 0) AS INTEGER)
              WHEN m IN (4, 6, 9, 11) THEN 30 ELSE 31 END""",
            """
            real_date(t, bits) AS CASE WHEN whole_date(t >> bits) & 31
              > last_of_month((t >> (bits + 5)) // %1$s, (t >> (bits + 5)) %% %1$s) THEN inexact() ELSE t END""".formatted(PackedTimes.MONTHS),
            "rounded(n, d) AS CASE WHEN (n < 0) <> (d < 0) THEN -1 ELSE 1 END * ((2 * abs(n) + abs(d)) // (2 * abs(d)))",
            """
            quotient(n, d) AS CASE WHEN n // d IS NOT NULL THEN {'shown': rounded(n, d),
              'low': n // d - CAST(n % d <> 0 AND (n < 0) <> (d < 0) AS INTEGER),
              'high': n // d + CAST(n % d <> 0 AND (n < 0) = (d < 0) AS INTEGER)} END""");

    /** DuckDB's words for a file that is damaged, or cannot be read or written. It gives no error codes. */
    private static final List<String> FILE_FAILURES =
            List.of("IO Error", "Serialization Error", "FATAL Error", "Could not write file");

    final Collations collations;
    private final DuckDBConnection root;
    private final Set<DuckDBConnection> lent = ConcurrentHashMap.newKeySet();
    private volatile @Nullable SQLException fileFailure;

    ColumnDatabase(Path folder, Collations collations) throws SQLException, IOException {
        this.collations = collations;
        Folders.createPrivate(folder);
        Properties settings = new Properties();
        settings.putAll(Map.of(
                "autoinstall_known_extensions",
                "false",
                "autoload_known_extensions",
                "false",
                "memory_limit",
                "2GB",
                // A checkpoint holds up the learners, so they are few.
                "checkpoint_threshold",
                "256MB",
                DuckDBDriver.JDBC_STREAM_RESULTS,
                "true"));

        root = (DuckDBConnection)
                new DuckDBDriver().connect("jdbc:duckdb:" + folder.resolve(FILE).toAbsolutePath(), settings);
        try {
            run(root, "SET enable_external_access = false");
            for (String macro : MACROS) {
                run(root, "CREATE OR REPLACE MACRO " + macro);
            }
            defineCollationFunctions();
        } catch (SQLException e) {
            root.close();
            throw e;
        }
    }

    private void defineCollationFunctions() throws SQLException {
        try (var key = DuckDBFunctions.scalarFunction();
                var like = DuckDBFunctions.scalarFunction()) {
            key.withName("equality_key")
                    .withParameters(DuckDBColumnType.VARCHAR, DuckDBColumnType.INTEGER)
                    .withReturnType(DuckDBColumnType.VARCHAR)
                    .withVectorizedFunction((in, out) -> in.stream().forEach(row -> {
                        String text = in.vector(0).getString(row);
                        out.setString(
                                row,
                                text == null
                                        ? null
                                        : HexFormat.of()
                                                .formatHex(
                                                        collation(in.vector(1).getInt(row))
                                                                .equalityKey(text)));
                    }))
                    .register(root);
            like.withName("collated_like")
                    .withParameters(DuckDBColumnType.VARCHAR, DuckDBColumnType.VARCHAR, DuckDBColumnType.INTEGER)
                    .withReturnType(DuckDBColumnType.BOOLEAN)
                    .withVectorizedFunction((in, out) -> in.stream().forEach(row -> {
                        if (in.vector(0).isNull(row)) {
                            out.setNull(row);
                        } else {
                            out.setBoolean(
                                    row,
                                    collation(in.vector(2).getInt(row))
                                            .like(
                                                    in.vector(0).getString(row),
                                                    in.vector(1).getString(row)));
                        }
                    }))
                    .register(root);
        }
    }

    private Collation collation(int id) {
        return collations.byId(id).orElseThrow();
    }

    DuckDBConnection connect() throws SQLException {
        forgetClosed();
        DuckDBConnection connection = root.duplicate();
        lent.add(connection);
        return connection;
    }

    /** DuckDB keeps the file open, and would hand the same store out again, until the last connection is closed. */
    boolean isInUse() {
        forgetClosed();
        return !lent.isEmpty();
    }

    private void forgetClosed() {
        lent.removeIf(connection -> {
            try {
                return connection.isClosed();
            } catch (SQLException _) {
                return true;
            }
        });
    }

    /** Tells whether the file is to blame for a failure. If so, {@link #requireSound} throws from now on. */
    boolean blamesFile(Throwable failure) {
        boolean blamed = Throwables.getCausalChain(failure).stream()
                .map(cause -> String.valueOf(cause.getMessage()))
                .anyMatch(message -> FILE_FAILURES.stream().anyMatch(message::contains));
        if (blamed) {
            fileFailure = new SQLException(failure.getMessage(), failure);
        }
        return blamed;
    }

    void requireSound() throws SQLException {
        if (fileFailure instanceof SQLException failure) {
            throw failure;
        }
    }

    /** Returns the number of rows changed. */
    static long run(Connection connection, String sql, Object... parameters) throws SQLException {
        try (var statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.length; i++) {
                statement.setObject(i + 1, parameters[i]);
            }
            statement.execute();
            return Math.max(0, statement.getUpdateCount());
        }
    }

    static List<List<String>> query(Connection connection, String sql) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet result = statement.executeQuery(sql)) {
            List<List<String>> rows = new ArrayList<>();
            while (result.next()) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    row.add(result.getString(i));
                }
                rows.add(row);
            }
            return rows;
        }
    }

    @Override
    public void close() throws SQLException {
        root.close();
    }
}
