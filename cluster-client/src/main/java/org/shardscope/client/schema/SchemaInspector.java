package org.shardscope.client.schema;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;
import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.schema.TableStructure.Index;
import org.shardscope.client.schema.TableStructure.KeyPart;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;

/** Reads the schema of one database or keyspace. Lists leave out {@link InternalTables}. */
public final class SchemaInspector {

    public record Listed(String name, boolean view) {}

    /** One column of a foreign key, and the column that it refers to. */
    public record Reference(String constraint, String table, String column, String parentTable, String parentColumn) {}

    private final SqlSession session;
    private final String database;

    /** Of the database that the session is in. */
    public SchemaInspector(SqlSession session) {
        this(session, "");
    }

    /** Of the database of that name. */
    public SchemaInspector(SqlSession session, String database) {
        this.session = session;
        this.database = database;
    }

    public static List<String> databases(SqlSession session) throws SqlFailure {
        return TextRows.read(session, "SHOW DATABASES").stream()
                .map(List::getFirst)
                .filter(name -> !InternalTables.isInternalDatabase(name))
                .toList();
    }

    /** The tables and views, in name order. */
    public List<Listed> list() throws SqlFailure {
        String from = database.isEmpty() ? "" : " FROM " + SqlSession.quoteName(database);
        return TextRows.read(session, "SHOW FULL TABLES" + from).stream()
                .filter(row -> !InternalTables.isInternal(row.get(0)))
                .map(row -> new Listed(row.get(0), row.get(1).contains("VIEW")))
                .sorted(Comparator.comparing(Listed::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
    }

    /** The server's CREATE statement for a table or view. */
    public String definition(String table) throws SqlFailure {
        return TextRows.read(session, "SHOW CREATE TABLE " + qualified(table))
                .getFirst()
                .get(1);
    }

    /** A table or a view. A gateway routes SHOW as it would a query on the table, unlike information_schema. */
    public TableStructure table(String name) throws SqlFailure {
        List<Column> columns = new ArrayList<>();
        Map<String, String> expressions = Map.of();
        for (List<String> row : TextRows.read(session, "SHOW FULL COLUMNS FROM " + qualified(name))) {
            if (isGenerated(row.get(6)) && expressions.isEmpty()) {
                expressions = describe(
                                "COLUMN_NAME, GENERATION_EXPRESSION",
                                "COLUMNS",
                                " AND TABLE_NAME = " + SqlSession.quoteText(name))
                        .stream()
                        .collect(toMap(List::getFirst, List::getLast, (first, _) -> first));
            }
            String type = row.get(1).replaceFirst("(?s)[( ].*", "");
            columns.add(column(List.of(
                    name,
                    row.get(0),
                    type,
                    row.get(1),
                    "",
                    row.get(2),
                    row.get(3),
                    row.get(6),
                    expressions.getOrDefault(row.get(0), "…"))));
        }
        List<List<String>> keyParts = TextRows.read(session, "SHOW INDEX FROM " + qualified(name)).stream()
                .map(row -> List.of(name, row.get(2), row.get(4), row.get(7), row.get(1), row.get(10)))
                .toList();
        return new TableStructure(name, 0, columns, keys(keyParts));
    }

    /** The foreign keys within the database. */
    public List<Reference> references() throws SqlFailure {
        return describe(
                        "CONSTRAINT_NAME, TABLE_NAME, COLUMN_NAME, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME",
                        "KEY_COLUMN_USAGE",
                        " AND REFERENCED_TABLE_SCHEMA = TABLE_SCHEMA ORDER BY TABLE_NAME, CONSTRAINT_NAME")
                .stream()
                .filter(row -> !InternalTables.isInternal(row.get(1)) && !InternalTables.isInternal(row.get(3)))
                .map(row -> new Reference(row.get(0), row.get(1), row.get(2), row.get(3), row.get(4)))
                .toList();
    }

    /** Every table, without views, in name order. On vtgate, over 10,000 columns need the OLAP workload. */
    public List<TableStructure> tables() throws SqlFailure {
        Map<String, List<List<String>>> columns = grouped(
                describe(
                        "TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, CHARACTER_MAXIMUM_LENGTH, COLLATION_NAME,"
                                + " IS_NULLABLE, EXTRA, GENERATION_EXPRESSION",
                        "COLUMNS",
                        " ORDER BY ORDINAL_POSITION"),
                0);
        Map<String, List<List<String>>> keyParts = grouped(
                describe(
                        "TABLE_NAME, INDEX_NAME, COLUMN_NAME, SUB_PART, NON_UNIQUE, INDEX_TYPE",
                        "STATISTICS",
                        " ORDER BY SEQ_IN_INDEX"),
                0);
        return describe("TABLE_NAME, TABLE_ROWS", "TABLES", " AND TABLE_TYPE NOT LIKE '%VIEW'").stream()
                .filter(row -> !InternalTables.isInternal(row.get(0)))
                .map(row -> new TableStructure(
                        row.get(0),
                        number(row.get(1)),
                        columns.getOrDefault(row.get(0), List.of()).stream()
                                .map(SchemaInspector::column)
                                .toList(),
                        keys(keyParts.getOrDefault(row.get(0), List.of()))))
                .sorted(Comparator.comparing(TableStructure::name))
                .toList();
    }

    private String qualified(String table) {
        return (database.isEmpty() ? "" : SqlSession.quoteName(database) + ".") + SqlSession.quoteName(table);
    }

    private static boolean isGenerated(String extra) {
        return extra.contains("STORED GENERATED") || extra.contains("VIRTUAL GENERATED");
    }

    private static Column column(List<String> row) {
        String extra = row.get(7);
        return new Column(
                row.get(1),
                row.get(2),
                row.get(3),
                number(row.get(4)),
                row.get(5),
                row.get(6).equals("YES"),
                extra.contains("auto_increment"),
                extra.contains("INVISIBLE"),
                Optional.of((extra.contains("STORED") ? "stored as " : "virtual as ") + row.get(8))
                        .filter(_ -> isGenerated(extra)));
    }

    private static List<Index> keys(List<List<String>> rows) {
        return grouped(rows, 1).values().stream()
                .map(parts -> new Index(
                        parts.getFirst().get(1),
                        parts.getFirst().get(4).equals("0"),
                        parts.getFirst().get(5).equals("BTREE"),
                        parts.stream()
                                .map(row -> new KeyPart(row.get(2), (int) number(row.get(3))))
                                .toList()))
                .sorted(Comparator.comparing((Index key) -> !key.isPrimary()).thenComparing(Index::name))
                .toList();
    }

    private List<List<String>> describe(String columns, String view, String rest) throws SqlFailure {
        String schema = database.isEmpty() ? "DATABASE()" : SqlSession.quoteText(database);
        return TextRows.read(
                session,
                "SELECT %s FROM information_schema.%s WHERE TABLE_SCHEMA = %s%s%s"
                        .formatted(columns, view, schema, rest, TextRows.NO_LIMIT));
    }

    private static Map<String, List<List<String>>> grouped(List<List<String>> rows, int by) {
        return rows.stream().collect(groupingBy(row -> row.get(by), LinkedHashMap::new, toList()));
    }

    private static long number(String digits) {
        return digits.isEmpty() ? 0 : Long.parseLong(digits);
    }
}
