package org.shardscope.engine.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.Statement.Ddl;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/**
 * Folds an ALTER TABLE, CREATE INDEX or DROP INDEX into a table's CREATE TABLE, with no server. What has no bearing on
 * columns and keys, such as partitions, stays as it was.
 */
public final class TableAlteration {
    private final Dialect dialect;
    private final List<String> parts = new ArrayList<>();
    private CreateTable table;

    public TableAlteration(CreateTable table) {
        this.table = table;
        dialect = table.dialect();
        table.parts().forEach(part -> parts.add(part.sql()));
        // A column's own keys outlive its definition, and can be dropped without it.
        for (int i = 0; i < table.parts().size(); i++) {
            if (!table.parts().get(i).inline().isEmpty()) {
                parts.set(i, withoutKeys(parts.get(i)));
                table.parts().get(i).inline().forEach(key -> parts.add(print(key)));
            }
        }
        settle();
    }

    public CreateTable result() {
        return table;
    }

    /** A new name for the table is left to {@link #rename}. */
    public TableAlteration apply(Ddl ddl) {
        Tokens in = new Tokens(ddl.text(), dialect);
        if (ddl.detail() instanceof DdlDetail.AlterTable alter) {
            skipPast(in, "table");
            DdlParser.conditional(in);
            in.tableName();
            do {
                change(in);
                in.skipItem();
                settle();
            } while (in.accept(","));
            options(alter);
        } else {
            index(in, ddl.action());
        }
        settle();
        return this;
    }

    public TableAlteration rename(String name) {
        table = CreateTable.parse(
                "CREATE TABLE " + Printer.identifier(name) + " (" + String.join(",", parts) + table.tail(), dialect);
        return this;
    }

    /** Changes each foreign key, as after its parent or one of the parent's columns has got a new name. */
    public TableAlteration editForeignKeys(UnaryOperator<ForeignKey> edit) {
        editElements(element -> element instanceof ForeignKey key ? edit.apply(key) : element);
        settle();
        return this;
    }

    private void index(Tokens in, Ddl.Action action) {
        String kind = "";
        while (!in.accept("index")) {
            kind = in.atAny("unique", "fulltext", "spatial") ? in.key() + " " : kind;
            in.take();
        }
        DdlParser.conditional(in);
        String name = in.name();
        drop(named(TableKey.class, name));
        if (action != Ddl.Action.DROP) {
            skipPast(in, "on");
            in.tableName();
            parts.add("\n  " + kind.toUpperCase(Locale.ROOT) + "KEY " + Printer.identifier(name) + " " + in.skipText());
        }
    }

    private void change(Tokens in) {
        String verb = in.atAny("add", "drop", "modify", "change", "rename", "alter")
                ? in.take().key()
                : "";
        if (verb.isEmpty() || in.at("partition") || in.at("system", "versioning")) {
            return;
        }
        switch (verb) {
            case "add" -> add(in);
            case "drop" -> drop(in);
            case "modify" -> redefine(columnNamed(in) ? in.peek().value() : null, in);
            case "change" -> redefine(columnNamed(in) ? in.name() : null, in);
            case "rename" -> rename(in);
            default -> alterDefault(in);
        }
    }

    /** Steps to a column's name. False if the table lacks the column and the statement allows for that. */
    private boolean columnNamed(Tokens in) {
        in.accept("column");
        boolean conditional = DdlParser.conditional(in);
        return !conditional || find(in.peek().value()) >= 0;
    }

    private void add(Tokens in) {
        in.accept("column");
        boolean conditional = DdlParser.conditional(in);
        boolean several = in.accept("(");
        do {
            if (!conditional || find(in.peek().value()) < 0) {
                put(in, CreateTableParser.atConstraint(in) ? parts.size() : afterColumns());
                settle();
            }
            if (several) {
                in.skipItem();
            }
        } while (several && in.accept(","));
        if (several) {
            in.expect(")");
        }
    }

    /** Takes a definition, and puts it where it says or else at {@code usual}. */
    private void put(Tokens in, int usual) {
        Token first = in.take();
        while (!in.atEnd() && !in.atAny(",", ")", "first", "after")) {
            in.skip();
        }
        String sql = "\n  " + in.textFrom(first);
        parts.add(in.accept("first") ? 0 : in.accept("after") ? position(in.name()) + 1 : usual, sql);
    }

    private void redefine(@Nullable String old, Tokens in) {
        if (old != null) {
            int position = position(old);
            renameInKeys(old, in.peek().value());
            // Its place is kept until the new definition has found its own.
            parts.set(position, "");
            put(in, position);
        }
    }

    private void drop(Tokens in) {
        if (in.accept("primary", "key")) {
            drop(named(TableKey.class, TableKey.PRIMARY_NAME));
        } else if (in.accept("foreign", "key")) {
            DdlParser.conditional(in);
            drop(named(ForeignKey.class, in.name()));
        } else if (in.atAny("index", "key", "constraint", "check")) {
            boolean any = Set.of("constraint", "check").contains(in.take().key());
            DdlParser.conditional(in);
            drop(named(any ? TableElement.class : TableKey.class, in.name()));
        } else if (columnNamed(in)) {
            String column = in.name();
            editElements(element -> element instanceof TableKey key
                    ? new TableKey(
                            key.name(),
                            key.kind(),
                            key.parts().stream()
                                    .filter(part -> !part.column().equalsIgnoreCase(column))
                                    .toList())
                    : element);
            parts.set(position(column), "");
        }
    }

    private void drop(Predicate<TableElement> unwanted) {
        for (int i = 0; i < table.parts().size(); i++) {
            if (unwanted.test(table.parts().get(i).element())) {
                parts.set(i, "");
            }
        }
    }

    private static Predicate<TableElement> named(Class<? extends TableElement> kind, String name) {
        return element -> kind.isInstance(element)
                && name.equalsIgnoreCase(
                        switch (element) {
                            case TableKey key -> key.name();
                            case ForeignKey key -> key.name();
                            case TableElement.Check check -> check.name();
                            case ColumnSpec _, TableElement.Period _ -> null;
                        });
    }

    private void rename(Tokens in) {
        boolean index = in.acceptAny("index", "key");
        if (index || (in.at("column") && columnNamed(in))) {
            String old = in.name();
            in.expect("to");
            String name = in.name();
            if (index) {
                editElements(
                        element -> element instanceof TableKey key && key.name().equalsIgnoreCase(old)
                                ? new TableKey(name, key.kind(), key.parts())
                                : element);
            } else {
                renameInKeys(old, name);
                SqlEdit column = new SqlEdit(parts.get(position(old)), dialect);
                column.replace(0, 0, Printer.identifier(name));
                parts.set(position(old), column.sql());
            }
        }
    }

    private void renameInKeys(String old, String name) {
        UnaryOperator<String> renamed = column -> column.equalsIgnoreCase(old) ? name : column;
        editElements(element -> switch (element) {
            case TableKey key ->
                new TableKey(
                        key.name(),
                        key.kind(),
                        key.parts().stream()
                                .map(part -> new TableKey.Part(
                                        renamed.apply(part.column()), part.prefix(), part.expressionSql()))
                                .toList());
            case ForeignKey key ->
                new ForeignKey(
                        key.name(),
                        key.columns().stream().map(renamed).toList(),
                        key.parent(),
                        key.parentColumns(),
                        key.onDelete(),
                        key.onUpdate());
            default -> element;
        });
    }

    private void alterDefault(Tokens in) {
        if (CreateTableParser.atConstraint(in) || !columnNamed(in)) {
            return;
        }
        int position = position(in.name());
        boolean sets = in.at("set", "default");
        if (sets || in.at("drop", "default")) {
            String old = ((ColumnSpec) table.parts().get(position).element()).defaultSql();
            SqlEdit column = new SqlEdit(parts.get(position), dialect);
            if (old != null) {
                int at = column.indexOf("default");
                column.replace(at, at + Lexeme.scan(old, dialect).size(), "");
            }
            in.take();
            Token first = in.peek();
            in.skipItem();
            parts.set(position, column.sql() + (sets ? " " + in.textFrom(first) : ""));
        }
    }

    private void options(DdlDetail.AlterTable alter) {
        if (alter.convertsCharset()) {
            parts.replaceAll(this::withoutCharset);
            table = table.withOption("charset", null).withOption("collate", null);
        }
        for (TableOptions.Option option : alter.options().list()) {
            // A new default alone leaves the columns as they are.
            if (option.name().equals(TableOptions.COUNTER)
                    || (alter.convertsCharset() && Set.of("charset", "collate").contains(option.name()))) {
                table = table.withOption(option.name(), option.value());
            }
        }
    }

    private String withoutCharset(String part) {
        SqlEdit edit = new SqlEdit(part, dialect);
        for (int i = 1; i + 1 < edit.size(); i++) {
            if (edit.key(i).equals("collate") || edit.key(i).equals("charset")) {
                edit.replace(i, i + 1, "");
            } else if (edit.key(i - 1).equals("character") && edit.key(i).equals("set")) {
                edit.replace(i - 1, i + 1, "");
            }
        }
        return edit.sql();
    }

    private String withoutKeys(String column) {
        SqlEdit edit = new SqlEdit(column, dialect);
        for (int i = 1; i < edit.size(); i++) {
            switch (edit.key(i)) {
                case "primary", "unique", "key" -> edit.replace(i, i, "");
                case "references" -> edit.replace(i, edit.size() - 1, "");
                case "serial" ->
                    edit.replace(i, i == 1 ? i : i + 2, (i == 1 ? "BIGINT UNSIGNED " : "") + "NOT NULL AUTO_INCREMENT");
                default -> {}
            }
        }
        return edit.sql();
    }

    private void editElements(UnaryOperator<TableElement> edit) {
        for (int i = 0; i < table.parts().size(); i++) {
            TableElement old = table.parts().get(i).element();
            TableElement edited = edit.apply(old);
            if (!edited.equals(old)) {
                parts.set(i, print(edited));
            }
        }
    }

    /** Empty for a key that has lost all its columns. */
    private static String print(TableElement element) {
        return switch (element) {
            case TableKey key when key.parts().isEmpty() -> "";
            case TableKey key ->
                "\n  %sKEY %s(%s)"
                        .formatted(
                                key.kind() == TableKey.Kind.INDEX ? "" : key.kind() + " ",
                                key.primary() ? "" : Printer.identifier(key.name()) + " ",
                                key.parts().stream()
                                        .map(part -> part.expressionSql() instanceof String sql
                                                ? sql
                                                : Printer.identifier(part.column())
                                                        + (part.prefix() > 0 ? "(" + part.prefix() + ")" : ""))
                                        .collect(joining(", ")));
            case ForeignKey key ->
                "\n  CONSTRAINT %s FOREIGN KEY %s REFERENCES %s %s ON DELETE %s ON UPDATE %s"
                        .formatted(
                                Printer.identifier(key.name()),
                                names(key.columns()),
                                Printer.print(key.parent()),
                                names(key.parentColumns()),
                                key.onDelete().name().replace('_', ' '),
                                key.onUpdate().name().replace('_', ' '));
            default -> throw new IllegalArgumentException("not a key: " + element);
        };
    }

    private static String names(List<String> columns) {
        return columns.isEmpty()
                ? ""
                : columns.stream().map(Printer::identifier).collect(joining(", ", "(", ")"));
    }

    private int find(String column) {
        return Iterables.indexOf(
                table.parts(),
                part -> part.element() instanceof ColumnSpec spec && spec.name().equalsIgnoreCase(column));
    }

    private int position(String column) {
        int found = find(column);
        if (found < 0) {
            throw new SqlError(ErrorCode.UNKNOWN_COLUMN, "Unknown column '%s'".formatted(column));
        }
        return found;
    }

    private int afterColumns() {
        return position(table.columns().getLast().name()) + 1;
    }

    /** Reads the edited parts again, so that each has its element. */
    private void settle() {
        table = table.withParts(parts.stream().filter(part -> !part.isEmpty()));
        parts.clear();
        table.parts().forEach(part -> parts.add(part.sql()));
    }

    private static void skipPast(Tokens in, String word) {
        while (!in.accept(word)) {
            in.take();
        }
    }
}
