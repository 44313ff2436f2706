package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.DdlDetail.ColumnSpec;
import org.shardscope.engine.sql.DdlDetail.CreateTable;
import org.shardscope.engine.sql.DdlDetail.ForeignKey;
import org.shardscope.engine.sql.DdlDetail.KeySpec;

/** Reads CREATE TABLE after the table's name. */
final class CreateTableParser {
    private final Tokens in;
    private final List<ColumnSpec> columns = new ArrayList<>();
    private final List<KeySpec> keys = new ArrayList<>();
    private final List<ForeignKey> foreignKeys = new ArrayList<>();
    private final Map<String, String> options = new HashMap<>();

    private CreateTableParser(Tokens in) {
        this.in = in;
    }

    static CreateTable createTable(Tokens in) {
        return new CreateTableParser(in).read();
    }

    static boolean atConstraint(Tokens in) {
        return in.atAny("constraint", "primary", "unique", "key", "index", "fulltext", "spatial", "foreign", "check")
                || in.at("period", "for");
    }

    /** From the parent table of a REFERENCES clause on. */
    static ForeignKey reference(Tokens in, List<String> columns) {
        TableName parent = in.tableName();
        List<String> parentColumns = in.optionalNames();
        if (in.accept("match")) {
            in.take();
        }
        Map<String, String> actions = new HashMap<>(Map.of("delete", "restrict", "update", "restrict"));
        while (in.accept("on")) {
            actions.put(
                    in.expectAny("delete", "update"),
                    in.atAny("set", "no")
                            ? in.take().key() + " " + in.take().key()
                            : in.expectAny("restrict", "cascade"));
        }
        return new ForeignKey(
                columns,
                parent,
                parentColumns,
                Objects.requireNonNull(actions.get("delete")),
                Objects.requireNonNull(actions.get("update")));
    }

    private CreateTable read() {
        if (in.accept("like") || in.accept("(", "like")) {
            return new CreateTable(columns, keys, foreignKeys, options, in.tableName(), null);
        }
        if (!atQuery() && in.accept("(")) {
            do {
                element();
            } while (in.accept(","));
            in.expect(")");
        }
        while (!in.atEnd() && !atQuery()) {
            option();
        }
        Query query = in.atEnd() ? null : QueryParser.query(in);
        if (!in.atEnd()) {
            throw in.error();
        }
        return new CreateTable(
                columns.stream().map(this::withKeyNullability).toList(), keys, foreignKeys, options, null, query);
    }

    private boolean atQuery() {
        if (!in.at("(")) {
            return QueryParser.atQuery(in) && !in.at("with", "system");
        }
        String first = in.peek(in.at("(", "(") ? 2 : 1).key();
        return first.equals("select") || first.equals("with");
    }

    private ColumnSpec withKeyNullability(ColumnSpec column) {
        boolean primary = keys.stream()
                .anyMatch(key -> key.kind() == KeySpec.Kind.PRIMARY
                        && key.columns().stream().anyMatch(column.name()::equalsIgnoreCase));
        return primary
                ? new ColumnSpec(
                        column.name(),
                        column.type(),
                        false,
                        column.defaultValue(),
                        column.autoIncrement(),
                        column.generated(),
                        column.invisible())
                : column;
    }

    private void element() {
        if (!atConstraint(in)) {
            ColumnParser column = new ColumnParser(in);
            columns.add(column.read());
            keys.addAll(column.keys());
            foreignKeys.addAll(column.foreignKeys());
            return;
        }
        String constraint = in.accept("constraint") && in.atName() ? in.name() : null;
        switch (in.take().key()) {
            case "primary" -> key(KeySpec.Kind.PRIMARY, constraint);
            case "unique" -> key(KeySpec.Kind.UNIQUE, constraint);
            case "key", "index" -> key(KeySpec.Kind.INDEX, null);
            case "fulltext" -> key(KeySpec.Kind.FULLTEXT, null);
            case "spatial" -> key(KeySpec.Kind.SPATIAL, null);
            case "foreign" -> {
                List<String> own = keyColumns();
                in.expect("references");
                foreignKeys.add(reference(in, own));
            }
            default -> {}
        }
        in.skipItem();
    }

    private void key(KeySpec.Kind kind, @Nullable String constraint) {
        in.acceptAny("key", "index");
        DdlParser.conditional(in);
        keys.add(new KeySpec(kind, in.atName() ? in.name() : constraint, keyColumns()));
    }

    private List<String> keyColumns() {
        while (!in.at("(")) {
            in.skip();
        }
        return in.bracketed(tokens -> {
            String name = tokens.at("(") ? "" : tokens.name();
            tokens.skipItem();
            return name;
        });
    }

    private void option() {
        if (SessionParser.acceptCharset(in)) {
            nameOption("charset");
        } else if (in.atAny("collate", "engine")) {
            nameOption(in.take().key());
        } else if (in.atAny("comment", "auto_increment")
                || (in.at(Token.Kind.WORD) && in.peek(1).key().equals("="))) {
            String name = in.take().key();
            in.accept("=");
            options.put(name, in.peek().value());
            in.skip();
        } else {
            in.skip();
        }
    }

    private void nameOption(String name) {
        in.accept("=");
        if (!in.accept("default")) {
            options.put(name, in.lowerCaseName());
        }
    }
}
