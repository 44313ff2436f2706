package org.shardscope.engine.sql;

import static java.util.Objects.requireNonNullElse;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.ColumnSpec.DataType;
import org.shardscope.engine.value.SqlText;

/** Reads one column definition, up to its REFERENCES or its place in the table. */
final class ColumnParser {
    /** FLOAT(n) with more is DOUBLE. */
    private static final int FLOAT_BITS = 24;

    private final Tokens in;
    private final String name;
    private final List<TableKey.Kind> keys = new ArrayList<>();
    private @Nullable String charset;
    private @Nullable String collation;
    private @Nullable String defaultSql;
    private @Nullable String generatedSql;
    private boolean unsigned;
    private boolean binary;
    private boolean nullable = true;
    private boolean autoIncrement;
    private boolean invisible;

    ColumnParser(Tokens in) {
        this.in = in;
        name = PrimaryParser.column(in).name();
    }

    ColumnSpec read() {
        boolean isBoolean = in.atAny("bool", "boolean");
        String type = typeName();
        List<String> arguments =
                in.at("(") ? in.bracketed(ColumnParser::typeArgument) : isBoolean ? List.of("1") : List.of();
        if (type.equals("float") && arguments.size() == 1) {
            type = requireNonNullElse(Ints.tryParse(arguments.getFirst()), 0) > FLOAT_BITS ? "double" : "float";
            arguments = List.of();
        }
        while (!in.atEnd() && !in.atAny(",", ")", "after", "references", "partition")) {
            attribute();
        }
        return new ColumnSpec(
                name,
                new DataType(type, arguments, unsigned, charset, collation, binary),
                nullable,
                defaultSql,
                autoIncrement,
                generatedSql,
                invisible);
    }

    /** The kinds of key that the column declares on itself. */
    List<TableKey.Kind> keys() {
        return keys;
    }

    private static String typeArgument(Tokens in) {
        return in.at(Token.Kind.INTEGER)
                ? in.take().value()
                : SqlText.decode(PrimaryParser.text(in, null).bytes());
    }

    private String typeName() {
        if (in.accept("national") || in.atAny("nchar", "nvarchar")) {
            charset = "utf8mb3";
        }
        String word = in.expect(Token.Kind.WORD).key();
        return switch (word) {
            case "integer", "int4" -> "int";
            case "bool", "boolean", "int1" -> "tinyint";
            case "int2" -> "smallint";
            case "int3", "middleint" -> "mediumint";
            case "int8" -> "bigint";
            case "dec", "numeric", "fixed" -> "decimal";
            case "float4" -> "float";
            case "real", "float8" -> "double";
            case "double" -> {
                in.accept("precision");
                yield word;
            }
            case "char", "character", "nchar" -> in.acceptAny("varying", "varchar") ? "varchar" : "char";
            case "nvarchar", "varcharacter" -> "varchar";
            case "long" -> in.accept("varbinary") ? "mediumblob" : "mediumtext";
            case "serial" -> {
                unsigned = true;
                serial();
                yield "bigint";
            }
            default -> word;
        };
    }

    private void attribute() {
        if (SessionParser.acceptCharset(in)) {
            charset = in.lowerCaseName();
            return;
        }
        if (!in.at(Token.Kind.WORD)) {
            in.skip();
            return;
        }
        switch (in.take().key()) {
            case "unsigned", "zerofill" -> unsigned = true;
            case "binary" -> binary = true;
            case "ascii" -> charset = "latin1";
            case "unicode" -> charset = "ucs2";
            case "byte" -> charset = "binary";
            case "collate" -> collation = in.accept("default") ? null : in.lowerCaseName();
            case "not" -> nullable &= !in.accept("null");
            case "default" -> defaultSql = defaultSql();
            case "auto_increment" -> {
                autoIncrement = true;
                nullable = false;
            }
            case "serial" -> {
                in.expect("default", "value");
                serial();
            }
            case "column_format", "storage" -> in.take();
            case "invisible" -> invisible = true;
            case "as" -> generatedSql = in.at("(") ? in.skipText() : null;
            case "primary", "key" -> key(TableKey.Kind.PRIMARY);
            case "unique" -> key(TableKey.Kind.UNIQUE);
            default -> {}
        }
    }

    /** What is in brackets stays unread, so that no function which only a server knows makes a table unreadable. */
    private String defaultSql() {
        Token first = in.peek();
        if (!in.at("(") && in.peek(1).key().equals("(")) {
            in.take();
        }
        if (in.at("(")) {
            in.skip();
        } else {
            var _ = ExpressionParser.expression(in, Precedence.PRIMARY);
        }
        return in.textFrom(first);
    }

    private void serial() {
        autoIncrement = true;
        nullable = false;
        keys.add(TableKey.Kind.UNIQUE);
    }

    private void key(TableKey.Kind kind) {
        in.accept("key");
        keys.add(kind);
    }
}
