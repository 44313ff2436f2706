package org.shardscope.engine.exec.write;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNull;

import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.FieldType;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.Row;

/** Turns the cells of one result into literals that store the very same values. */
final class CellLiterals {
    private final List<ColumnDefinition> columns;
    private final Collations collations;

    CellLiterals(List<ColumnDefinition> columns, WrittenTable target) {
        this.columns = columns;
        this.collations = Collations.of(target.catalog().server());
    }

    int size() {
        return columns.size();
    }

    Literal literal(Row row, int index) {
        byte[] cell = row.bytes(index);
        if (cell == null) {
            return Literal.NULL;
        }
        ColumnDefinition column = columns.get(index);
        FieldType type = column.type().type();
        CellForm form = CellForm.of(type);
        return switch (type) {
            case FLOAT ->
                throw SqlError.unsupported(
                        "copying the FLOAT value '%s' across shards, as its text loses digits. Add 0e0 to it"
                                .formatted(column.name()));

            case DATE, NEW_DATE -> moment(Literal.Kind.DATE, ascii(cell));
            case DATETIME, TIMESTAMP -> moment(Literal.Kind.TIMESTAMP, ascii(cell));
            case TIME -> Literal.temporal(Literal.Kind.TIME, ascii(cell));
            case JSON -> Literal.compact("utf8mb4", cell);
            case VARCHAR, VAR_STRING, STRING, ENUM, SET, TINY_BLOB, MEDIUM_BLOB, LONG_BLOB, BLOB -> {
                CharacterSet charset = charset(index);
                yield isPlain(cell, charset) ? Literal.string(ascii(cell)) : Literal.compact(charset.name(), cell);
            }
            default -> form.literal(cell, "binary");
        };
    }

    /** The cell's bytes, in UTF-8 if it is text. */
    byte @Nullable [] utf8(Row row, int index) {
        byte[] cell = row.bytes(index);
        return cell == null || !isForeignText(index)
                ? cell
                : SqlText.encode(charset(index).decode(cell));
    }

    /** As {@link #literal}, but text is in UTF-8, which a vindex can route and any collation can compare. */
    Literal searchLiteral(Row row, int index) {
        byte[] cell = isForeignText(index) ? utf8(row, index) : null;
        return cell == null ? literal(row, index) : Literal.encoded("utf8mb4", cell);
    }

    /** Of a cell that is not NULL. */
    String equalityKey(Row row, int index) {
        if (CellForm.of(columns.get(index).type().type()) != CellForm.STRING) {
            return literal(row, index).sql();
        }
        return HexFormat.of().formatHex(collation(index).equalityKey(requireNonNull(row.bytes(index))));
    }

    private boolean isForeignText(int index) {
        CharacterSet charset = charset(index);
        return !charset.isBinary() && !charset.name().startsWith("utf8");
    }

    private CharacterSet charset(int index) {
        return collation(index).characterSet();
    }

    private Collation collation(int index) {
        int id = columns.get(index).type().collationId();
        return collations
                .byId(id)
                .orElseThrow(() -> SqlError.unsupported("copying text in the collation with id " + id));
    }

    /** A typed literal cannot spell a date with a zero part. */
    private static Literal moment(Literal.Kind kind, String text) {
        return text.contains("-00") ? Literal.string(text) : Literal.temporal(kind, text);
    }

    private static boolean isPlain(byte[] cell, CharacterSet charset) {
        for (byte b : cell) {
            if (b < ' ') {
                return false;
            }
        }
        return charset.name().startsWith("utf8") || charset.name().equals("latin1");
    }

    private static String ascii(byte[] cell) {
        return new String(cell, US_ASCII);
    }
}
