package org.shardscope.app.collation.server;

import static java.util.stream.Collectors.groupingBy;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.app.collation.server.Table.Column;
import org.shardscope.app.collation.server.Table.Index;
import org.shardscope.app.collation.server.Table.KeyPart;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;

/**
 * One database or keyspace.
 *
 * @param shards the serving shards behind a gateway; none on a plain server
 */
public record Schema(
        String name, ServerVersion server, List<String> shards, List<Table> tables, List<Reference> references) {
    private static final int SYNTAX_ERROR = 1064;

    /** One column of a foreign key, and the column that it refers to. */
    public record Reference(String constraint, String table, String column, String parentTable, String parentColumn) {}

    /** The session must be in the database of that name. */
    public static Schema read(SqlSession session, String name) throws SqlFailure {
        return new Schema(name, ServerVersion.of(session), shards(session, name), tables(session), references(session));
    }

    public Optional<Table> table(String table) {
        return tables.stream().filter(known -> known.name().equals(table)).findFirst();
    }

    /** Empty if the column holds no text, or the server is newer than the library. */
    public Optional<Collation> collationOf(Column column) {
        return column.isText() ? Collations.of(server.kind()).byName(column.collation()) : Optional.empty();
    }

    private static List<String> shards(SqlSession session, String keyspace) throws SqlFailure {
        List<List<String>> all;
        try {
            all = TextRows.read(session, "SHOW VITESS_SHARDS");
        } catch (SqlFailure failure) {
            if (failure.code() == SYNTAX_ERROR) {
                return List.of();
            }
            throw failure;
        }
        List<String> shards = all.stream()
                .map(List::getFirst)
                .filter(shard -> shard.startsWith(keyspace + "/"))
                .map(shard -> shard.substring(keyspace.length() + 1))
                .toList();
        if (shards.isEmpty()) {
            throw new SqlFailure("The gateway lists no shard of the keyspace " + keyspace + ".", 0, false);
        }
        return shards;
    }

    private static List<Table> tables(SqlSession session) throws SqlFailure {
        Map<String, List<List<String>>> columns = byTable(describe(
                session,
                "TABLE_NAME, COLUMN_NAME, DATA_TYPE, COLUMN_TYPE, CHARACTER_MAXIMUM_LENGTH, COLLATION_NAME",
                "COLUMNS",
                "ORDER BY ORDINAL_POSITION"));
        Map<String, List<List<String>>> keyParts = byTable(describe(
                session,
                "TABLE_NAME, INDEX_NAME, COLUMN_NAME, SUB_PART, NON_UNIQUE, INDEX_TYPE",
                "STATISTICS",
                "ORDER BY SEQ_IN_INDEX"));
        return describe(session, "TABLE_NAME, TABLE_ROWS", "TABLES", "AND TABLE_TYPE NOT LIKE '%VIEW'").stream()
                .map(row -> new Table(
                        row.get(0),
                        number(row.get(1)),
                        columns(columns.getOrDefault(row.get(0), List.of())),
                        keys(keyParts.getOrDefault(row.get(0), List.of()))))
                .sorted(Comparator.comparing(Table::name))
                .toList();
    }

    private static List<Column> columns(List<List<String>> rows) {
        return rows.stream()
                .map(row -> new Column(row.get(1), row.get(2), row.get(3), number(row.get(4)), row.get(5)))
                .toList();
    }

    private static List<Index> keys(List<List<String>> rows) {
        Map<String, List<List<String>>> byName = new TreeMap<>(rows.stream().collect(groupingBy(row -> row.get(1))));
        return byName.values().stream()
                .map(parts -> new Index(
                        parts.getFirst().get(1),
                        parts.getFirst().get(4).equals("0"),
                        parts.getFirst().get(5).equals("BTREE"),
                        parts.stream()
                                .map(row -> new KeyPart(row.get(2), (int) number(row.get(3))))
                                .toList()))
                .toList();
    }

    private static List<Reference> references(SqlSession session) throws SqlFailure {
        return describe(
                        session,
                        "CONSTRAINT_NAME, TABLE_NAME, COLUMN_NAME, REFERENCED_TABLE_NAME, REFERENCED_COLUMN_NAME",
                        "KEY_COLUMN_USAGE",
                        "AND REFERENCED_TABLE_SCHEMA = TABLE_SCHEMA ORDER BY TABLE_NAME, CONSTRAINT_NAME")
                .stream()
                .map(row -> new Reference(row.get(0), row.get(1), row.get(2), row.get(3), row.get(4)))
                .toList();
    }

    private static List<List<String>> describe(SqlSession session, String columns, String view, String rest)
            throws SqlFailure {
        return TextRows.read(
                session,
                "SELECT %s FROM information_schema.%s WHERE TABLE_SCHEMA = DATABASE() %s%s"
                        .formatted(columns, view, rest, TextRows.NO_LIMIT));
    }

    private static Map<String, List<List<String>>> byTable(List<List<String>> rows) {
        return rows.stream().collect(groupingBy(List::getFirst));
    }

    private static long number(String digits) {
        return digits.isEmpty() ? 0 : Long.parseLong(digits);
    }
}
