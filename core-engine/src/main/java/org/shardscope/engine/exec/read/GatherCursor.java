package org.shardscope.engine.exec.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.plan.operator.GatherInput;
import org.shardscope.engine.plan.operator.PlanOperator;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Runs {@link PlanOperator.Gather}. */
final class GatherCursor implements Cursor {
    private static final int INSERT_CHARACTERS = 256 << 10;

    private final SideConnection server;
    private final RowStream result;

    /** Whether the result's types are true, which they are not for a column that passed through as bytes. */
    private final boolean typed;

    private GatherCursor(SideConnection server, RowStream result, PlanOperator.Gather gather) {
        this.typed = gather.inputs().stream()
                .flatMap(input -> input.fields().stream())
                .noneMatch(field -> field.form() == GatherInput.Form.RAW);
        this.server = server;
        this.result = result;
    }

    static GatherCursor open(PlanOperator.Gather gather, Execution execution) {
        SideConnection server = execution.session().scratch(gather.keyspace().name());
        try {
            Row settings = ((RowStream) server.execute("select @@sql_mode, @@time_zone"))
                    .toList()
                    .getFirst();
            // The rows were stored once, so they must load whatever the client's mode would say of them now.
            server.execute("set sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'");
            for (GatherInput input : gather.inputs()) {
                server.execute(createTable(input));
                load(input, server, execution);
            }
            // A shard has checked the grouping against the real tables, whose keys the temporary ones lack.
            String mode = Stream.of(String.valueOf(settings.text(0)).split(",", -1))
                    .filter(flag -> !flag.equals("ONLY_FULL_GROUP_BY"))
                    .collect(Collectors.joining(","));
            server.execute("set sql_mode = %s, time_zone = %s"
                    .formatted(
                            Literal.string(mode).sql(),
                            Literal.string(String.valueOf(settings.text(1))).sql()));
            return new GatherCursor(
                    server, (RowStream) server.execute(execution.arguments().sql(gather.query())), gather);
        } catch (RuntimeException failure) {
            server.close();
            throw failure;
        }
    }

    private static String createTable(GatherInput input) {
        Stream<String> fields =
                input.fields().stream().map(field -> Printer.identifier(field.name()) + " " + field.definition());
        Stream<String> keys = input.indexed().stream().map(column -> "key (" + Printer.identifier(column) + ")");
        return "create temporary table " + input.table()
                + Stream.concat(fields, keys).collect(Collectors.joining(", ", " (", ") engine = InnoDB"));
    }

    private static void load(GatherInput input, SideConnection server, Execution execution) {
        List<ValueCollector> exports = input.exports().stream()
                .map(values -> new ValueCollector(values, false))
                .toList();
        StringBuilder insert = new StringBuilder();
        try (Cursor rows = execution.open(input.rows())) {
            for (Row row = rows.next(); row != null; row = rows.next()) {
                insert.append(insert.isEmpty() ? "insert into " + input.table() + " values (" : ",(");
                for (int column = 0; column < input.fields().size(); column++) {
                    appendCell(
                            insert.append(column == 0 ? "" : ","),
                            input.fields().get(column),
                            row,
                            column);
                }
                insert.append(')');
                for (ValueCollector values : exports) {
                    values.add(row);
                }
                if (insert.length() >= INSERT_CHARACTERS) {
                    server.execute(insert.toString());
                    insert.setLength(0);
                }
            }
        }
        if (!insert.isEmpty()) {
            server.execute(insert.toString());
        }
        exports.forEach(values -> values.bindIn(execution.arguments()));
    }

    private static void appendCell(StringBuilder sql, GatherInput.Field field, Row row, int column) {
        byte[] value = row.bytes(column);
        if (value == null) {
            sql.append("null");
        } else if (field.form() == GatherInput.Form.RAW) {
            sql.append(Literal.compact("binary", value).sql());
        } else if (field.form() == GatherInput.Form.UNIX_TIME) {
            String seconds = new String(value, ISO_8859_1);
            sql.append(Double.parseDouble(seconds) == 0 ? "0" : "from_unixtime(" + seconds + ")");
        } else if (field.type().isExactNumber()) {
            sql.append(new String(value, ISO_8859_1));
        } else {
            sql.append(TypedSql.literal(field.type(), value).sql());
        }
    }

    @Override
    public List<ColumnDefinition> columns() {
        return typed ? result.columns() : List.of();
    }

    @Override
    public @Nullable Row next() {
        return result.next();
    }

    @Override
    public void close() {
        try (server) {
            result.close();
        }
    }
}
