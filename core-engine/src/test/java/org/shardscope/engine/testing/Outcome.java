package org.shardscope.engine.testing;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.shardscope.engine.value.SqlText;

/** What a statement gave: an error code, or a count of rows changed, or column names, types and rows as text. */
public record Outcome(int errorCode, List<String> names, List<String> types, List<List<String>> rows) {
    /** Leaves out the message, which may name another table or value for the same fault. */
    public static Outcome of(Connection connection, String sql, Consumer<String> errorMessage) {
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            if (!statement.execute(sql)) {
                return new Outcome(
                        0, List.of(), List.of(), List.of(List.of("affected " + statement.getLargeUpdateCount())));
            }
            try (ResultSet result = statement.getResultSet()) {
                return read(result);
            }
        } catch (SQLException failure) {
            errorMessage.accept(failure.getMessage());
            return new Outcome(
                    failure.getErrorCode() == 0 ? -1 : failure.getErrorCode(), List.of(), List.of(), List.of());
        }
    }

    private static Outcome read(ResultSet result) throws SQLException {
        ResultSetMetaData columns = result.getMetaData();
        List<String> names = new ArrayList<>();
        List<String> types = new ArrayList<>();
        for (int i = 1; i <= columns.getColumnCount(); i++) {
            names.add(columns.getColumnLabel(i));
            // One server sends an expression as CHAR or VARCHAR, as its plan has it.
            types.add(columns.getColumnTypeName(i).replace("VARCHAR", "CHAR")
                    + (columns.getScale(i) == 0 ? "" : "." + columns.getScale(i)));
        }
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= names.size(); i++) {
                byte[] cell = result.getBytes(i);
                row.add(cell == null ? "<NULL>" : SqlText.decode(cell));
            }
            rows.add(row);
        }
        return new Outcome(0, names, types, rows);
    }

    public Outcome unordered() {
        return new Outcome(
                errorCode,
                names,
                types,
                rows.stream().sorted(Comparator.comparing(List::toString)).toList());
    }

    /** MySQL narrows an integer expression if its plan stores it in a temporary table. */
    public Outcome withWideIntegers() {
        return new Outcome(
                errorCode,
                names,
                types.stream()
                        .map(type -> type.replaceFirst("^\\w*INT\\b", "BIGINT"))
                        .toList(),
                rows);
    }

    /** Which of several equal spellings stands for a group is up to the server. */
    public Outcome inOneSpelling() {
        UnaryOperator<String> fold = cell -> Normalizer.normalize(cell, Normalizer.Form.NFD)
                .replaceAll("\\p{M}| +$", "")
                .toLowerCase(Locale.ROOT);
        return new Outcome(
                errorCode,
                names,
                types,
                rows.stream().map(row -> row.stream().map(fold).toList()).toList());
    }
}
