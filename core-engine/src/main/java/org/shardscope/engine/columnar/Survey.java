package org.shardscope.engine.columnar;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.shardscope.engine.plan.context.StoredColumn;
import org.shardscope.engine.plan.context.StoredTable;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** Reads from a server how a shard's tables are to be stored, or why they cannot be. */
record Survey(ServerConnection server, String keyspace) {
    /** Why a table cannot be followed, in words that come after its name. */
    static final class Refusal extends Exception {
        private static final long serialVersionUID = 1L;

        Refusal(String reason) {
            super(reason);
        }
    }

    /** The log has other bytes for these than a SELECT shows. */
    private static final Pattern LOGGED_OTHERWISE =
            Pattern.compile("uuid|inet[46]|vector.*|.*COMPRESSED.*|year\\(2\\)|decimal\\((39|[4-6]\\d),.*zerofill");

    /** The names of the columns that the store adds. */
    private static final Pattern RESERVED = Pattern.compile("(?is)#|.*#key");

    /** Tables whose names start with {@code _vt} are the cluster's own. */
    List<String> tables() {
        return about(
                "SELECT TABLE_NAME FROM information_schema.TABLES WHERE TABLE_TYPE = 'BASE TABLE' AND TABLE_NAME NOT LIKE '\\_vt%' AND TABLE_SCHEMA = "
                        + Literal.string(keyspace).sql());
    }

    StoredTable layout(String table) throws Refusal {
        String name = " = " + Literal.string(keyspace).sql() + " AND TABLE_NAME = "
                + Literal.string(table).sql();
        if (!about("SELECT ENGINE FROM information_schema.TABLES WHERE TABLE_SCHEMA" + name)
                .contains("InnoDB")) {
            throw new Refusal("is not an InnoDB table, so it has no snapshots");
        }
        if (about(
                        "SELECT CONCAT(UPDATE_RULE, DELETE_RULE) FROM information_schema.REFERENTIAL_CONSTRAINTS WHERE CONSTRAINT_SCHEMA"
                                + name)
                .stream()
                .anyMatch(rules -> rules.matches(".*(CASCADE|SET).*"))) {
            throw new Refusal("has a cascading foreign key, whose changes the binary log does not show");
        }
        List<StoredColumn> columns = new ArrayList<>();
        List<String> key = new ArrayList<>();
        for (Row row : server.query("SHOW FULL COLUMNS FROM " + qualified(table))) {
            StoredColumn column =
                    new StoredColumn(String.valueOf(row.text(0)), String.valueOf(row.text(1)), row.text(2));
            if ("PRI".equals(row.text(4))) {
                key.add(column.name());
            }
            if (!String.valueOf(row.text(6)).contains("VIRTUAL")
                    && !RESERVED.matcher(column.name()).matches()
                    && isStorable(column)) {
                columns.add(column);
            }
        }
        StoredTable layout = new StoredTable(table, columns, key);
        if (key.isEmpty() || layout.keyColumns().size() < key.size()) {
            throw new Refusal("has no key by which a learner can find its rows");
        }
        return layout;
    }

    /** An empty label reads the same as an ENUM's invalid value, or as a SET with no member. */
    private static boolean isStorable(StoredColumn column) {
        String type = column.columnType();
        return type.matches("(?s)(enum|set)\\(.*")
                ? !type.matches("(?s).*[(,]''[,)].*")
                : !LOGGED_OTHERWISE.matcher(type).matches();
    }

    private String qualified(String table) {
        return Printer.identifier(keyspace) + "." + Printer.identifier(table);
    }

    private List<String> about(String query) {
        return server.query(query).stream()
                .map(row -> String.valueOf(row.text(0)))
                .toList();
    }
}
