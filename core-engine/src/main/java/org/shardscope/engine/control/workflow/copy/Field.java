package org.shardscope.engine.control.workflow.copy;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static org.shardscope.engine.sql.Printer.identifier;

import java.util.HexFormat;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collations;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.plan.write.ExactValues;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/** A column, and how its values travel from one server to another unchanged. */
public record Field(Column column) {

    /** MariaDB's log has these as bytes. */
    private static final Set<String> PACKED_TYPES = Set.of("uuid", "inet4", "inet6");

    public String name() {
        return column.name();
    }

    public String sqlName() {
        return identifier(column.name());
    }

    /** Null unless the column holds text. */
    public @Nullable String charset() {
        return column.charset();
    }

    boolean isBinaryJson() {
        return column.dataType().equals("json");
    }

    /** What to select for {@link #literal}: the value as the binary log has it, and as an equality finds it. */
    String expression() {
        return switch (form()) {
            case FLOAT, DOUBLE -> CellForm.widenedWithSign(sqlName());
            default -> PACKED_TYPES.contains(column.dataType()) ? "CAST(" + sqlName() + " AS BINARY)" : sqlName();
        };
    }

    /** What to select for {@link #exactLiteral}. An ENUM sorts by its number, and only that can store every value. */
    String exactExpression() {
        return column.isEnumerated() ? "CAST(" + sqlName() + " AS UNSIGNED)" : expression();
    }

    /** What to select for {@link #vindexValue}, which is what the gateway reads to place a row. */
    public String vindexExpression() {
        return Printer.print(ExactValues.ofColumn(Expression.Column.of(name()), column));
    }

    String exactLiteral(byte @Nullable [] cell) {
        return cell != null && column.isEnumerated() ? new String(cell, US_ASCII) : literal(cell);
    }

    /** Equal for a selected and a logged cell of the same value. */
    String literal(byte @Nullable [] cell) {
        if (cell == null) {
            return "NULL";
        }
        String charset = isBinaryJson() ? "utf8mb4" : requireNonNullElse(charset(), "binary");
        CellForm form = form();
        return form == CellForm.STRING
                ? string(charset, cell)
                : form.literal(cell, charset).sql();
    }

    public VindexValue vindexValue(byte @Nullable [] cell, Collations collations) {
        if (cell == null) {
            return VindexValue.NULL;
        }
        String charset = charset();
        boolean foreign = charset != null && !charset.startsWith("utf8") && !charset.equals("binary");
        return ColumnValues.of(column).ofCell(foreign ? SqlText.encode(display(cell, collations)) : cell);
    }

    /** The value for a person to read. */
    String display(byte @Nullable [] cell, Collations collations) {
        if (cell == null) {
            return "NULL";
        }
        String charset = charset();
        if (charset != null) {
            return collations
                    .characterSet(charset)
                    .orElseThrow(() -> SqlError.unsupported("text in the character set " + charset))
                    .decode(cell);
        }
        boolean bytes =
                form() == CellForm.BIT || (form() == CellForm.STRING && !isBinaryJson() && !column.isEnumerated());
        return bytes ? "0x" + HexFormat.of().formatHex(cell) : new String(cell, UTF_8);
    }

    private CellForm form() {
        return CellForm.ofDataType(column.dataType());
    }

    /** Shorter than hex where that is safe. */
    private static String string(String charset, byte[] bytes) {
        boolean plain = true;
        for (int i = 0; i < bytes.length && plain; i++) {
            plain = bytes[i] >= ' ' && bytes[i] != '\'' && bytes[i] != '\\';
        }
        return plain
                ? "_" + charset + "'" + new String(bytes, US_ASCII) + "'"
                : Expression.Literal.compact(charset, bytes).sql();
    }
}
