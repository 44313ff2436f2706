package org.shardscope.engine.exec.read;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.operator.ComparisonKey;
import org.shardscope.engine.plan.operator.GatherInput;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression.Join;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Fills the tables of one Gather on its server. */
final class TemporaryTables {
    private static final int INSERT_CHARACTERS = 256 << 10;

    /** Each step works out the recursion anew, so past this depth it is cheaper to read the whole table. */
    private static final int MAX_STEPS = 32;

    /** The rows were stored once, so they must load whatever the client's mode would say of them now. */
    private static final String LOADING = "set sql_mode = 'ALLOW_INVALID_DATES', time_zone = '+00:00'";

    private static final String QUERYING = "set sql_mode = @_vt_mode, time_zone = @_vt_zone";

    private final SideConnection server;
    private final Execution execution;
    private String settings = "";

    /** The keys whose rows each stepped table holds, and the tables that hold all their rows instead. */
    private final Map<String, Set<String>> loadedKeys = new HashMap<>();

    private final Set<String> whole = new HashSet<>();

    TemporaryTables(SideConnection server, Execution execution) {
        this.server = server;
        this.execution = execution;
        // A shard has checked the grouping against the real tables, whose keys the temporary ones lack.
        server.post("set @_vt_mode = replace(@@sql_mode, 'ONLY_FULL_GROUP_BY', ''), @_vt_zone = @@time_zone");
    }

    void fill(List<GatherInput> inputs) {
        use(LOADING);
        inputs.forEach(input -> server.post(createTable(input)));
        inputs.stream().filter(input -> input.steps() == null).forEach(this::load);
        boolean grew = true;
        for (int step = 0; grew; step++) {
            grew = false;
            for (GatherInput input : inputs) {
                grew |= input.steps() instanceof GatherInput.Steps steps
                        && steps.repeats()
                        && loadNewKeys(input, steps, step >= MAX_STEPS);
            }
        }
        for (GatherInput input : inputs) {
            if (input.steps() instanceof GatherInput.Steps steps && !steps.repeats()) {
                loadNewKeys(input, steps, false);
            }
        }
    }

    RowStream query(Query query) {
        use(QUERYING);
        if (hasSubqueryInOuterJoin(query)) {
            // MySQL 8.4 gives wrong rows for such a subquery as a semijoin of tables with no keys.
            server.post("set optimizer_switch = 'semijoin=off'");
        }
        return (RowStream) server.execute(execution.arguments().sql(query));
    }

    private static boolean hasSubqueryInOuterJoin(Query query) {
        return Rewriter.find(query, Join.class).stream()
                .anyMatch(join -> join.kind() == Join.Kind.LEFT
                        && join.on() instanceof Expression on
                        && References.hasSubquery(on));
    }

    private void use(String wanted) {
        if (!settings.equals(wanted)) {
            server.post(wanted);
            settings = wanted;
        }
    }

    /** Says whether there were any. */
    private boolean loadNewKeys(GatherInput input, GatherInput.Steps steps, boolean tooDeep) {
        if (whole.contains(input.table())) {
            return false;
        }
        Set<String> loaded = loadedKeys.computeIfAbsent(input.table(), _ -> new HashSet<>());
        int before = loaded.size();
        RowOrder key =
                new RowOrder(List.of(ComparisonKey.ascending(0, steps.argument().type())));
        ValueCollector values = new ValueCollector(steps.argument(), false);
        List<Row> reached =
                execution.session().quietly(() -> query(steps.keys()).toList());
        for (Row row : reached) {
            if (!row.isNull(0) && loaded.add(key.equalityKey(row))) {
                values.add(row);
            }
        }
        if (tooDeep || values.gaveUp() || reached.size() > ValueList.MAX_VALUES) {
            whole.add(input.table());
            server.post("truncate table " + input.table());
            execution.arguments().setList(steps.argument(), null);
        } else if (loaded.size() > before) {
            values.bindIn(execution.arguments());
        } else {
            return false;
        }
        load(input);
        return true;
    }

    private static String createTable(GatherInput input) {
        Stream<String> fields =
                input.fields().stream().map(field -> Printer.identifier(field.name()) + " " + field.definition());
        Stream<String> keys = input.indexed().stream().map(column -> "key (" + Printer.identifier(column) + ")");
        return "create temporary table " + input.table()
                + Stream.concat(fields, keys).collect(Collectors.joining(", ", " (", ") engine = InnoDB"));
    }

    private void load(GatherInput input) {
        use(LOADING);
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
            server.post(insert.toString());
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
}
