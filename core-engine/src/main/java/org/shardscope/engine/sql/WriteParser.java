package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Statement.Ctes;
import org.shardscope.engine.sql.Statement.Delete;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.Statement.Modifiers;
import org.shardscope.engine.sql.Statement.Update;
import org.shardscope.engine.sql.TableExpression.Table;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** Reads INSERT, REPLACE, UPDATE and DELETE. */
final class WriteParser {
    private WriteParser() {}

    static Insert insert(Tokens in) {
        boolean replace = in.take().key().equals("replace");
        Modifiers modifiers = replace
                ? modifiers(in, "low_priority", "delayed")
                : modifiers(in, "low_priority", "delayed", "high_priority", "ignore");
        in.accept("into");
        Table table = new Table(in.tableName(), null, TableParser.partitions(in), null);
        List<String> columns = atColumns(in)
                ? in.bracketedOrEmpty(tokens -> ownColumn(PrimaryParser.column(tokens), table))
                : List.of();
        Query source;
        if (in.acceptAny("values", "value")) {
            source = QueryParser.rows(in);
        } else if (columns.isEmpty() && in.accept("set")) {
            List<Assignment> assignments = in.list(WriteParser::assignment);
            columns = assignments.stream()
                    .map(assignment -> ownColumn(assignment.column(), table))
                    .toList();
            source = Values.of(
                    List.of(assignments.stream().map(Assignment::value).toList()));
        } else {
            source = QueryParser.query(in);
        }
        Insert.RowAlias alias = source instanceof Values && !in.dialect.isMariaDb() && in.accept("as")
                ? new Insert.RowAlias(in.name(), in.optionalNames())
                : null;
        return new Insert(
                replace,
                modifiers,
                table,
                columns,
                source,
                alias,
                replace ? List.of() : onDuplicate(in),
                returning(in));
    }

    static Update update(Tokens in, Ctes with) {
        in.expect("update");
        Modifiers modifiers = modifiers(in, "low_priority", "ignore");
        List<TableExpression> tables = TableParser.tables(in);
        in.expect("set");
        return new Update(
                with,
                modifiers,
                tables,
                in.list(WriteParser::assignment),
                SelectParser.where(in),
                SelectParser.orderBy(in),
                limit(in));
    }

    static Delete delete(Tokens in, Ctes with) {
        in.expect("delete");
        Modifiers modifiers = modifiers(in, "low_priority", "quick", "ignore");
        boolean fromFirst = in.accept("from");
        List<TableName> targets = in.list(WriteParser::target);
        if (!fromFirst || targets.size() > 1 || in.at("using")) {
            in.expect(fromFirst ? "using" : "from");
            return new Delete(
                    with,
                    modifiers,
                    targets,
                    TableParser.tables(in),
                    SelectParser.where(in),
                    List.of(),
                    null,
                    List.of());
        }
        Table table = new Table(targets.getFirst(), TableParser.alias(in), TableParser.partitions(in), null);
        return new Delete(
                with,
                modifiers,
                List.of(),
                List.of(table),
                SelectParser.where(in),
                SelectParser.orderBy(in),
                limit(in),
                returning(in));
    }

    private static Modifiers modifiers(Tokens in, String... allowed) {
        List<String> comments = in.peek().comments();
        List<String> words = new ArrayList<>();
        while (in.atAny(allowed)) {
            words.add(in.take().key());
        }
        return new Modifiers(comments, words);
    }

    private static boolean atColumns(Tokens in) {
        return in.at("(")
                && !List.of("select", "with", "table", "values", "(")
                        .contains(in.peek(1).key());
    }

    private static String ownColumn(Column column, Table table) {
        if (column.table() != null && !column.table().equals(table.name().name())) {
            throw new SqlError(
                    ErrorCode.UNKNOWN_COLUMN,
                    "Unknown column '" + column.table() + "." + column.name() + "' in 'field list'");
        }
        return column.name();
    }

    private static List<Assignment> onDuplicate(Tokens in) {
        if (!in.accept("on", "duplicate")) {
            return List.of();
        }
        in.expect("key", "update");
        in.inOnDuplicate = true;
        List<Assignment> assignments = in.list(WriteParser::assignment);
        in.inOnDuplicate = false;
        return assignments;
    }

    static Assignment assignment(Tokens in) {
        Column column = PrimaryParser.column(in);
        in.expectAny("=", ":=");
        return new Assignment(column, ExpressionParser.valueOrDefault(in));
    }

    private static TableName target(Tokens in) {
        String first = in.name();
        TableName name = !in.at(".", "*") && in.accept(".") ? new TableName(first, in.name()) : TableName.of(first);
        in.accept(".", "*");
        return name;
    }

    private static @Nullable Limit limit(Tokens in) {
        return in.accept("limit") ? new Limit(null, SelectParser.rowCount(in)) : null;
    }

    private static List<SelectItem> returning(Tokens in) {
        return in.dialect.isMariaDb() && in.accept("returning") ? SelectParser.items(in) : List.of();
    }
}
