package org.shardscope.engine.plan.operator;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.time.YearMonth;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.sql.CellForm;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Collate;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/** Writes values that a server sent back into SQL, with their types. */
public final class TypedSql {
    /** Longer text is stored as LONGTEXT, so that no row outgrows a table. */
    private static final int MAX_VARCHAR_BYTES = 1024;

    private TypedSql() {}

    /** Whether a literal can stand for any value of the type. */
    public static boolean hasLiteral(ValueType type) {
        return switch (type.kind()) {
            case INTEGER, DECIMAL, DOUBLE -> !type.column().has(ColumnType.ZEROFILL_FLAG);
            case TEXT, DATE, DATETIME, TIME, NULL, UNKNOWN -> true;
            case ROUNDED, ENUMERATED, YEAR, TIMESTAMP, OPAQUE -> false;
        };
    }

    /** A literal that compares with a column of the type as the value does. */
    public static Literal literal(ValueType type, byte @Nullable [] value) {
        CellForm form =
                switch (type.kind()) {
                    case INTEGER, DECIMAL, YEAR -> CellForm.NUMBER;
                    case DOUBLE, ROUNDED -> CellForm.DOUBLE;
                    case DATE, DATETIME, TIMESTAMP, TIME -> CellForm.TEMPORAL;
                    case TEXT, ENUMERATED, NULL, OPAQUE, UNKNOWN -> CellForm.STRING;
                };
        Collation collation = type.collation();
        String charset = collation == null ? "binary" : collation.characterSet().name();
        return form == CellForm.STRING && value != null
                ? Literal.compact(charset, value)
                : form.literal(value, charset);
    }

    /** Whether a server may refuse the value in a literal, as it does a date with a zero in it, or 31 February. */
    public static boolean isSuspect(ValueType type, byte[] value) {
        if (!type.is(Kind.DATE) && !type.is(Kind.DATETIME)) {
            return false;
        }
        String text = new String(value, ISO_8859_1);
        return text.startsWith("0000")
                || text.contains("-00")
                || !YearMonth.parse(text.substring(0, 7)).isValidDay(Integer.parseInt(text.substring(8, 10)));
    }

    /** An expression that has both the value and the type, even if the value is NULL. */
    public static Expression typed(ValueType type, byte @Nullable [] value) {
        Literal literal = literal(type, value);
        Collation collation = type.collation();
        if (collation != null) {
            String charset = collation.characterSet().name();
            Expression text = value == null ? KeywordCall.cast(literal, "char character set " + charset) : literal;
            return collation.characterSet().isBinary() ? text : new Collate(text, collation.name());
        }
        String cast =
                switch (type.kind()) {
                    case INTEGER, YEAR -> type.isUnsigned() ? "unsigned" : "signed";
                    case DOUBLE, ROUNDED -> "double";
                    case TIMESTAMP -> "datetime(" + type.scale() + ")";
                    default -> columnDefinition(type);
                };
        return cast == null || type.is(Kind.NULL) ? literal : KeywordCall.cast(literal, cast);
    }

    /** The type of a column that keeps such values with their meaning; null if the protocol tells too little. */
    public static @Nullable String columnDefinition(ValueType type) {
        if (!hasLiteral(type)) {
            return null;
        }
        return switch (type.kind()) {
            case INTEGER -> type.isUnsigned() ? "bigint unsigned" : "bigint";
            case DECIMAL -> "decimal(65, " + type.scale() + ")";
            case DOUBLE -> "double";
            case DATE -> "date";
            case DATETIME -> "datetime(" + Math.min(type.scale(), 6) + ")";
            case TIME -> "time(" + Math.min(type.scale(), 6) + ")";
            case TEXT -> {
                long length = type.column().length();
                String collation = Objects.requireNonNull(type.collation()).name();
                yield (length <= MAX_VARCHAR_BYTES ? "varchar(" + length + ")" : "longtext") + " collate "
                        + Printer.identifier(collation);
            }
            default -> "binary(0)";
        };
    }
}
