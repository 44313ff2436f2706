package org.shardscope.app.workbench.edit;

import static java.util.stream.Collectors.joining;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.sqltext.BuiltInFunctions;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.ReadOnlyRule;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.workbench.rows.ResultSql;
import org.shardscope.app.workbench.run.FetchedResult;
import org.shardscope.app.workbench.schema.ResultTable;
import org.shardscope.app.workbench.session.TargetParts;
import org.shardscope.client.schema.KeyOrder;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.TypedJson;
import org.shardscope.engine.value.SqlError;

/**
 * A result whose rows can each be found again.
 *
 * @param identity the columns of the table's key, and of its sharding key
 */
record EditableTable(ResultTable table, FetchedResult result, List<TableStructure.Column> identity, boolean onVitess) {
    private static final Set<String> WITHOUT_TRANSACTIONS = Set.of(
            "myisam", "aria", "memory", "csv", "archive", "blackhole", "mrg_myisam", "federated", "performance_schema");

    /** It fails with the reason why the result cannot be edited. */
    static EditableTable of(ResultTable table, FetchedResult result, ClusterConnection connection) throws InvalidEntry {
        String name = table.name();
        InvalidEntry.unless(table.definition().isPresent(), name + " is a view.");
        String engine = table.definition()
                .flatMap(created -> created.options().value("engine"))
                .orElse("");
        InvalidEntry.unless(
                !WITHOUT_TRANSACTIONS.contains(engine.toLowerCase(Locale.ROOT)),
                "The storage engine of " + name + " has no transactions.");
        TargetParts target =
                TargetParts.parse(result.target(), connection.capabilities().sharded());
        InvalidEntry.unless(
                target.tabletType().equals(TargetParts.PRIMARY), "It was read from a replica. Choose “primary”.");
        InvalidEntry.unless(
                target.shard().isEmpty(),
                "It was read from a chosen shard, where no vindex is kept up. Choose “All shards”.");
        ParsedSql statement = ParsedSql.of(result.statement().sql(), result.dialect());
        InvalidEntry.unless(
                ReadOnlyRule.objection(statement).isEmpty()
                        && statement
                                .tree()
                                .filter(BuiltInFunctions::callsAnother)
                                .isEmpty(),
                "Its query may write, so it is not run again to show the changes.");
        boolean onVitess = connection.capabilities().hasVitessLimits();
        int shards = connection
                .topology()
                .current()
                .keyspace(table.keyspace())
                .map(keyspace -> keyspace.servingShards().size())
                .orElse(1);
        InvalidEntry.unless(
                !onVitess || shards < 2 || !table.details().shardingKey().isEmpty(),
                name + " has no primary vindex, so a row may be on several shards.");
        KeyOrder key = KeyOrder.of(table.details().structure())
                .orElseThrow(() -> new InvalidEntry(name + " has no primary key, and no unique key without NULLs."));
        List<TableStructure.Column> identity = Stream.concat(
                        key.columns().stream(), table.details().shardingKey().stream())
                .distinct()
                .toList();
        for (TableStructure.Column column : identity) {
            InvalidEntry.unless(
                    table.indexOf(column.name()) >= 0,
                    "It lacks " + column.name() + ", which is part of the "
                            + (key.columns().contains(column) ? "table's" : "sharding") + " key. Select that too.");
            InvalidEntry.unless(
                    !column.type().equals("float"),
                    "The key " + column.name() + " is a FLOAT, of which servers send only six digits.");
        }
        return new EditableTable(table, result, identity, onVitess);
    }

    /** It fails with the reason why that column of the result cannot be given a value. */
    TableStructure.Column writable(int index, boolean newRow) throws InvalidEntry {
        TableStructure.Column column = table.columns()
                .get(index)
                .orElseThrow(() -> new InvalidEntry(shown(index).name() + " is computed by the query."));
        InvalidEntry.unless(column.generation().isEmpty(), column.name() + " is generated by the server.");
        InvalidEntry.unless(
                table.indexOf(column.name()) == index,
                column.name() + " is selected twice. Change it where it first appears.");
        InvalidEntry.unless(
                newRow || !onVitess || !table.details().shardingKey().contains(column),
                "Vitess cannot change the sharding key " + column.name()
                        + ". Duplicate the row with the new value, and delete this one.");
        return column;
    }

    ResultColumn shown(int index) {
        return result.rows().columns().get(index);
    }

    /** The result's columns that the table stores, each once. */
    List<Integer> stored() {
        return IntStream.range(0, table.columns().size())
                .filter(index -> table.columns()
                        .get(index)
                        .filter(column -> column.generation().isEmpty() && table.indexOf(column.name()) == index)
                        .isPresent())
                .boxed()
                .toList();
    }

    TableStructure.Column column(int index) {
        return table.columns().get(index).orElseThrow();
    }

    String name(int index) {
        return Printer.identifier(column(index).name());
    }

    String where(byte[] @Nullable [] row) {
        return identity.stream()
                .map(column -> {
                    int index = table.indexOf(column.name());
                    return ResultSql.equal(column.name(), shown(index), row[index]);
                })
                .collect(joining(" AND "));
    }

    /** A new row with the values of this one. Those that the grid does not show exactly are read again. */
    PendingRow copy(SqlSession session, byte[] @Nullable [] row, Map<Integer, CellValue> changed) throws SqlFailure {
        List<TableStructure.Column> key =
                KeyOrder.of(table.details().structure()).orElseThrow().columns();
        Map<Integer, CellValue> cells = new TreeMap<>();
        for (int index : stored()) {
            TableStructure.Column column = column(index);
            if (column.autoIncrement() || key.equals(List.of(column))) {
                continue;
            }
            byte[] value = row[index];
            cells.put(
                    index,
                    changed.containsKey(index)
                            ? changed.get(index)
                            : value == null
                                    ? CellValue.NULL
                                    : new CellValue(Optional.of(value), exact(session, index, value, where(row))));
        }
        return new PendingRow(PendingRow.Kind.INSERT, cells);
    }

    private String exact(SqlSession session, int index, byte[] value, String where) throws SqlFailure {
        TableStructure.Column column = column(index);
        String row = table.qualified() + " WHERE " + where;
        if (ResultSql.offset(shown(index), value).isPresent()) {
            throw new NotSent(column.name()
                    + " lies in the hour that the clocks repeat. Set time_zone to '+00:00', and read the row again.");
        }
        if (column.type().equals("float")) {
            return Expression.Literal.of(Double.parseDouble(read(session, CellForm.widenedWithSign(name(index)), row)))
                    .sql();
        }
        if (column.type().equals("json")
                && read(session, TypedJson.isNeeded(name(index)), row).equals("1")) {
            try {
                return TypedJson.rebuild(sql -> TextRows.read(session, sql), name(index), value, row);
            } catch (SqlError e) {
                throw new NotSent(Words.reason(e));
            }
        }
        boolean converted = column.isText()
                && !column.hasMembers()
                && value.length > 0
                && !Set.of("utf8mb4", "utf8mb3", "utf8", "latin1").contains(column.charset());
        return converted
                ? Expression.Literal.encoded(
                                column.charset(),
                                HexFormat.of().parseHex(read(session, "HEX(" + name(index) + ")", row)))
                        .sql()
                : ResultSql.literal(shown(index), value);
    }

    private static String read(SqlSession session, String expression, String row) throws SqlFailure {
        return TextRows.read(session, "SELECT " + expression + " FROM " + row).stream()
                .map(List::getFirst)
                .filter(cell -> !cell.isEmpty())
                .findFirst()
                .orElseThrow(() -> new NotSent("The row has changed since it was read: " + row + "."));
    }
}
