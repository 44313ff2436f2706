package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.sql.DdlDetail.ColumnSpec;
import org.shardscope.engine.sql.DdlDetail.DataType;
import org.shardscope.engine.sql.DdlDetail.ForeignKey;
import org.shardscope.engine.sql.DdlDetail.KeySpec;
import org.shardscope.engine.value.SqlText;

/** Reads one column definition, with the keys that it declares. */
final class ColumnParser {
    private final Tokens in;
    private final String name;
    private final List<KeySpec> keys = new ArrayList<>();
    private final List<ForeignKey> foreignKeys = new ArrayList<>();
    private @Nullable String charset;
    private @Nullable String collation;
    private @Nullable Expression defaultValue;
    private @Nullable Expression generated;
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
            type = arguments.getFirst().matches("2[5-9]|[3-5]\\d") ? "double" : "float";
            arguments = List.of();
        }
        while (!in.atEnd() && !in.atAny(",", ")", "after")) {
            attribute();
        }
        return new ColumnSpec(
                name,
                new DataType(type, arguments, unsigned, charset, collation, binary),
                nullable,
                defaultValue,
                autoIncrement,
                generated,
                invisible);
    }

    List<KeySpec> keys() {
        return keys;
    }

    List<ForeignKey> foreignKeys() {
        return foreignKeys;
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
            case "default" -> defaultValue = ExpressionParser.expression(in, Precedence.PRIMARY);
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
            case "as" -> generated = in.at("(") ? PrimaryParser.primary(in) : null;
            case "primary", "key" -> key(KeySpec.Kind.PRIMARY);
            case "unique" -> key(KeySpec.Kind.UNIQUE);
            case "references" -> {
                ForeignKey key = CreateTableParser.reference(in, List.of(name));
                // MySQL 8 reads a column's REFERENCES and ignores it.
                if (in.dialect.isMariaDb()) {
                    foreignKeys.add(key);
                }
            }
            default -> {}
        }
    }

    private void serial() {
        autoIncrement = true;
        nullable = false;
        keys.add(new KeySpec(KeySpec.Kind.UNIQUE, null, List.of(name)));
    }

    private void key(KeySpec.Kind kind) {
        in.accept("key");
        keys.add(new KeySpec(kind, null, List.of(name)));
    }
}
