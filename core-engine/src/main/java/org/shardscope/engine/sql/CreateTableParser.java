package org.shardscope.engine.sql;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.ForeignKey.Action;

/** Reads CREATE TABLE after the table's name. */
final class CreateTableParser {
    private final Tokens in;
    private final String table;
    private final Set<String> keyNames = new HashSet<>();
    private int unnamedForeignKeys;

    CreateTableParser(Tokens in, String table) {
        this.in = in;
        this.table = table;
    }

    static boolean atConstraint(Tokens in) {
        return in.atAny("constraint", "primary", "unique", "key", "index", "fulltext", "spatial", "foreign", "check")
                || in.at("period", "for")
                || in.at("vector", "key")
                || in.at("vector", "index");
    }

    CreateTable read() {
        TableName like = in.accept("like") ? in.tableName() : null;
        if (like == null && in.accept("(", "like")) {
            like = in.tableName();
            in.expect(")");
        }
        boolean bracketed = !atQuery() && in.accept("(");
        int end = in.previousEnd();
        String head = in.raw(0, end).stripLeading();
        List<CreateTable.Part> parts = bracketed ? in.list(_ -> part()) : List.of();
        if (bracketed) {
            end = partEnd();
            in.expect(")");
        }
        TableOptionsParser options = new TableOptionsParser(in, end);
        while (!in.atEnd() && !atQuery() && !in.atAny("ignore", "replace", "as")) {
            options.step();
        }
        int optionsEnd = Math.max(0, in.previousEnd() - end);
        String duplicates = in.atAny("ignore", "replace") ? in.take().key() : "";
        in.accept("as");
        CreateTable.Filling filling =
                in.atEnd() ? null : new CreateTable.Filling(QueryParser.query(in), duplicates, optionsEnd);
        if (!in.atEnd()) {
            throw in.error();
        }
        String tail = in.raw(end, in.peek().start()).stripTrailing();
        return new CreateTable(head, parts, tail, options.result(), like, filling, in.dialect);
    }

    private boolean atQuery() {
        if (!in.at("(")) {
            return QueryParser.atQuery(in) && !in.at("with", "system");
        }
        String first = in.peek(in.at("(", "(") ? 2 : 1).key();
        return first.equals("select") || first.equals("with");
    }

    private CreateTable.Part part() {
        int start = in.previousEnd();
        List<TableElement> inline = new ArrayList<>();
        TableElement element = atConstraint(in) ? constraint() : column(inline);
        in.skipItem();
        return new CreateTable.Part(element, inline, in.raw(start, partEnd()));
    }

    /** The blanks before the closing bracket belong to it, unless they end a comment. */
    private int partEnd() {
        String gap = in.raw(in.previousEnd(), in.peek().start());
        boolean keepsBlanks = in.at(",") || gap.contains("--") || gap.contains("#");
        return in.previousEnd() + (keepsBlanks ? gap : gap.stripTrailing()).length();
    }

    private ColumnSpec column(List<TableElement> inline) {
        ColumnParser parser = new ColumnParser(in);
        ColumnSpec column = parser.read();
        parser.keys().forEach(kind -> inline.add(named(null, kind, List.of(TableKey.Part.of(column.name())))));
        if (in.accept("references")) {
            ForeignKey key = reference(null, List.of(column.name()));
            // MySQL 8 reads a column's REFERENCES and ignores it.
            if (in.dialect.isMariaDb()) {
                inline.add(key);
            }
        }
        return column;
    }

    private TableElement constraint() {
        String name = in.accept("constraint") && in.atName() ? in.name() : null;
        return switch (in.take().key()) {
            case "primary" -> key(TableKey.Kind.PRIMARY, name);
            case "unique" -> key(TableKey.Kind.UNIQUE, name);
            case "key", "index" -> key(TableKey.Kind.INDEX, null);
            case "fulltext" -> key(TableKey.Kind.FULLTEXT, null);
            case "spatial" -> key(TableKey.Kind.SPATIAL, null);
            case "vector" -> key(TableKey.Kind.VECTOR, null);
            case "foreign" -> {
                String index = keyName();
                List<String> columns =
                        keyParts().stream().map(TableKey.Part::column).toList();
                in.expect("references");
                yield reference(name == null && in.dialect.isMariaDb() ? index : name, columns);
            }
            case "period" -> new TableElement.Period();
            default -> new TableElement.Check(name);
        };
    }

    private TableKey key(TableKey.Kind kind, @Nullable String constraint) {
        String name = keyName();
        return named(name == null ? constraint : name, kind, keyParts());
    }

    private @Nullable String keyName() {
        in.acceptAny("key", "index");
        DdlParser.conditional(in);
        return in.atName() ? in.name() : null;
    }

    private TableKey named(@Nullable String given, TableKey.Kind kind, List<TableKey.Part> parts) {
        String first =
                parts.getFirst().expressionSql() == null ? parts.getFirst().column() : "functional_index";
        String name = kind == TableKey.Kind.PRIMARY ? TableKey.PRIMARY_NAME : requireNonNullElse(given, first);
        for (int n = 2; !keyNames.add(name.toLowerCase(Locale.ROOT)); n++) {
            name = first + "_" + n;
        }
        return new TableKey(name, kind, parts);
    }

    private List<TableKey.Part> keyParts() {
        while (!in.at("(")) {
            in.skip();
        }
        return in.bracketed(_ -> {
            TableKey.Part part =
                    in.at("(") ? new TableKey.Part("", 0, in.skipText()) : new TableKey.Part(in.name(), prefix(), null);
            in.skipItem();
            return part;
        });
    }

    private int prefix() {
        return in.at("(") ? in.bracketed(Tokens::smallNumber).getFirst() : 0;
    }

    /** From the parent table of a REFERENCES clause on. */
    private ForeignKey reference(@Nullable String name, List<String> columns) {
        TableName parent = in.tableName();
        List<String> parentColumns = in.optionalNames();
        if (in.accept("match")) {
            in.take();
        }
        Action onDelete = Action.RESTRICT;
        Action onUpdate = Action.RESTRICT;
        while (in.accept("on")) {
            if (in.expectAny("delete", "update").equals("delete")) {
                onDelete = action();
            } else {
                onUpdate = action();
            }
        }
        return new ForeignKey(
                name != null ? name : table + "_ibfk_" + ++unnamedForeignKeys,
                columns,
                parent,
                parentColumns,
                onDelete,
                onUpdate);
    }

    private Action action() {
        return Action.of(
                switch (in.key()) {
                    case "set" -> in.take().key() + " " + in.expectAny("null", "default");
                    case "no" -> in.take().key() + " " + in.expectAny("action");
                    default -> in.expectAny("restrict", "cascade");
                });
    }
}
