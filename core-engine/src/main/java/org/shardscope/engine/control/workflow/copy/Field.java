package org.shardscope.engine.control.workflow.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.shardscope.engine.sql.Printer.identifier;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collations;
import org.shardscope.engine.catalog.Column;
import org.shardscope.engine.catalog.ColumnValues;
import org.shardscope.engine.catalog.VindexValue;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/**
 * A column, and how its values travel from one server to another unchanged.
 *
 * @param charset null unless the column holds text
 * @param virtual whether it is generated and not stored
 */
public record Field(Column column, @Nullable String charset, boolean virtual) {
    /** Hex doubles a value's size, and a statement may have no more bytes than a row. */
    private static final int MAX_HEX_BYTES = 1 << 20;

    private enum Form {
        NUMBER,
        FLOAT,
        DOUBLE,
        BIT,
        /** ENUM and SET. */
        MEMBER,
        /** MariaDB's UUID and INET types, which its log has as bytes. */
        PACKED,
        TEMPORAL,
        JSON,
        STRING
    }

    public String name() {
        return column.name();
    }

    public String sqlName() {
        return identifier(column.name());
    }

    boolean isBinaryJson() {
        return form() == Form.JSON;
    }

    /** What to select for {@link #literal}: the value as the binary log has it, and as an equality finds it. */
    String expression() {
        return switch (form()) {
            case FLOAT, DOUBLE -> sqlName() + " * 1e0";
            case PACKED -> "CAST(" + sqlName() + " AS BINARY)";
            default -> sqlName();
        };
    }

    /** What to select for {@link #exactLiteral}. An ENUM sorts by its number, and only that can store every value. */
    String exactExpression() {
        return form() == Form.MEMBER ? "CAST(" + sqlName() + " AS UNSIGNED)" : expression();
    }

    /** What to select for {@link #vindexValue}, which is what the gateway reads to place a row. */
    public String vindexExpression() {
        return form() == Form.FLOAT ? sqlName() + " + 0e0" : sqlName();
    }

    String exactLiteral(byte @Nullable [] cell) {
        return cell != null && form() == Form.MEMBER ? ascii(cell) : literal(cell);
    }

    /** Equal for a selected and a logged cell of the same value. */
    String literal(byte @Nullable [] cell) {
        if (cell == null) {
            return "NULL";
        }
        return switch (form()) {
            case NUMBER -> new BigDecimal(ascii(cell)).toPlainString();
            case FLOAT -> approximate(Float.parseFloat(ascii(cell)));
            case DOUBLE -> approximate(Double.parseDouble(ascii(cell)));
            case BIT -> new BigInteger(1, cell).toString();
            case TEMPORAL -> "'" + ascii(cell) + "'";
            case JSON -> string("utf8mb4", cell);
            case MEMBER, PACKED, STRING -> string(requireNonNullElse(charset, "binary"), cell);
        };
    }

    public VindexValue vindexValue(byte @Nullable [] cell, Collations collations) {
        if (cell == null) {
            return VindexValue.NULL;
        }
        boolean foreign = charset != null && !charset.startsWith("utf8") && !charset.equals("binary");
        return ColumnValues.of(column).ofCell(foreign ? SqlText.encode(display(cell, collations)) : cell);
    }

    /** The value for a person to read. */
    String display(byte @Nullable [] cell, Collations collations) {
        if (cell == null) {
            return "NULL";
        }
        if (charset != null) {
            return collations
                    .characterSet(charset)
                    .orElseThrow(() -> SqlError.unsupported("text in the character set " + charset))
                    .decode(cell);
        }
        return switch (form()) {
            case BIT, PACKED, STRING -> "0x" + HexFormat.of().formatHex(cell);
            default -> new String(cell, UTF_8);
        };
    }

    private Form form() {
        return switch (column.dataType()) {
            case "tinyint", "smallint", "mediumint", "int", "bigint", "decimal", "year" -> Form.NUMBER;
            case "float" -> Form.FLOAT;
            case "double" -> Form.DOUBLE;
            case "bit" -> Form.BIT;
            case "enum", "set" -> Form.MEMBER;
            case "uuid", "inet4", "inet6" -> Form.PACKED;
            case "date", "time", "datetime", "timestamp" -> Form.TEMPORAL;
            case "json" -> Form.JSON;
            default -> Form.STRING;
        };
    }

    private static String approximate(double value) {
        String digits = Double.toString(value);
        return digits.contains("E") ? digits : digits + "E0";
    }

    static String string(String charset, byte[] bytes) {
        boolean plain = true;
        for (int i = 0; i < bytes.length && plain; i++) {
            plain = bytes[i] >= ' ' && bytes[i] != '\'' && bytes[i] != '\\';
        }
        if (!plain && bytes.length <= MAX_HEX_BYTES) {
            return "_" + charset + " x'" + HexFormat.of().formatHex(bytes) + "'";
        }
        return "_" + charset + "'" + SqlText.decode(bytes).replace("\\", "\\\\").replace("'", "''") + "'";
    }

    private static String ascii(byte[] cell) {
        return new String(cell, US_ASCII);
    }
}
