package org.shardscope.engine.catalog.literal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.LooseWeights;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/** A column of text or of bytes. */
public final class StringValues implements ColumnValues {
    private static final Charset LATIN1 = Charset.forName("windows-1252");
    private static final Pattern SMALL_NUMBER = Pattern.compile("[0-9]{1," + NumberValues.DOUBLE_DIGITS + "}");

    private final @Nullable String collation;
    private final boolean binary;
    private final boolean fixedLength;
    private final int maxLength;

    StringValues(Column column) {
        String type = column.dataType();
        this.collation = column.collation();
        this.binary = TypeFamily.of(column) == TypeFamily.BINARY;
        this.fixedLength = type.equals("char")
                || (type.equals("binary") && !column.typeSizes().isEmpty());
        // TEXT's limit is in bytes, and a character takes up to four.
        int limit = (type.startsWith("tiny") ? 0xFF : 0xFFFF) / 4;
        this.maxLength =
                column.typeSizes().isEmpty() ? limit : column.typeSizes().getFirst();
    }

    public static boolean isUtf8(Literal literal) {
        String introducer = literal.introducer();
        return introducer == null ? literal.kind() == Literal.Kind.STRING : introducer.startsWith("utf8");
    }

    @Override
    public @Nullable VindexValue stored(Literal literal) {
        Literal string = literal.kind() == Literal.Kind.INTEGER
                ? Literal.string(new BigInteger(literal.value()).toString())
                : literal;
        if (binary) {
            byte[] bytes = bytes(string);
            return bytes == null || bytes.length > maxLength
                    ? null
                    : VindexValue.ofBytes(fixedLength ? Arrays.copyOf(bytes, maxLength) : bytes);
        }
        String text = text(string);
        return text == null || text.codePointCount(0, text.length()) > maxLength ? null : ofCell(SqlText.encode(text));
    }

    @Override
    public ValueMatch comparedNotNull(Literal literal, KeyFunction.Input input) {
        if (input == KeyFunction.Input.NUMBER) {
            // The column holds only digits, since no other value has a shard.
            boolean digits = literal.kind() == Literal.Kind.INTEGER
                    ? SMALL_NUMBER.matcher(literal.value()).matches()
                    : literal.kind() == Literal.Kind.STRING
                            && literal.introducer() == null
                            && literal.value().matches("[0-9]+");
            return ValueMatch.of(digits ? VindexValue.ofText(literal.value()) : null);
        }
        if (binary) {
            byte[] bytes = bytes(literal);
            return ValueMatch.of(bytes == null ? null : VindexValue.ofBytes(bytes));
        }
        String text = text(literal);
        if (text != null && input == KeyFunction.Input.LOOSE_TEXT && collation != null && !comparesCodePoints()) {
            String plain = plainEqual(text);
            return ValueMatch.of(plain == null ? null : VindexValue.ofText(plain));
        }
        return ValueMatch.of(text == null || !equalValuesAgree(input) ? null : ofCell(SqlText.encode(text)));
    }

    @Override
    public boolean equalValuesAgree(KeyFunction.Input input) {
        if (binary || collation == null) {
            return true;
        }
        return switch (input) {
            case NUMBER, NOTHING -> true;
            case LOOSE_TEXT -> comparesCodePoints();
            case BYTES ->
                comparesCodePoints() && (fixedLength || collation.contains("_nopad_") || collation.contains("_0900_"));
        };
    }

    @Override
    public void requireFindable(VindexValue value, KeyFunction.Input input) {
        String text = value.toString();
        String plain = input == KeyFunction.Input.LOOSE_TEXT ? plainEqual(text) : null;
        if (plain != null
                && !plain.equals(text)
                && !Arrays.equals(LooseWeights.key(value.bytes()), LooseWeights.key(plain.getBytes(UTF_8)))) {
            throw SqlError.unsupported(
                    "the sharding key '%s': %s finds it equal to '%s', but a unicode_loose vindex does not"
                            .formatted(text, collation, plain));
        }
    }

    private @Nullable String plainEqual(String text) {
        LooseAgreement agreement = collation == null ? null : LooseAgreement.of(collation);
        return agreement == null ? null : agreement.plainEqual(text);
    }

    /** CHAR drops trailing spaces. */
    @Override
    public VindexValue ofCell(byte[] cell) {
        int length = cell.length;
        while (fixedLength && !binary && length > 0 && cell[length - 1] == ' ') {
            length--;
        }
        return VindexValue.ofBytes(length == cell.length ? cell : Arrays.copyOf(cell, length));
    }

    public boolean comparesCodePoints() {
        return binary || collation == null || collation.endsWith("_bin");
    }

    /** Null for text beyond ASCII, whose bytes depend on the connection's character set. */
    private static byte @Nullable [] bytes(Literal literal) {
        boolean exact =
                switch (literal.kind()) {
                    case HEX, BIT -> true;
                    case STRING ->
                        literal.introducer() != null || isAscii(literal.value()) || hasRawBytes(literal.value());
                    default -> false;
                };
        return exact ? literal.bytes() : null;
    }

    /** Null unless the literal is text that the column's character set surely holds. */
    private @Nullable String text(Literal literal) {
        if (!isUtf8(literal)) {
            return null;
        }
        String text = literal.kind() == Literal.Kind.STRING ? literal.value() : SqlText.decode(literal.bytes());
        String charset = collation == null ? "utf8mb4" : collation.split("_", 2)[0];
        boolean held =
                switch (charset) {
                    case "utf8mb4", "utf16", "utf16le", "utf32" -> !hasRawBytes(text);
                    case "utf8mb3", "utf8", "ucs2" -> text.chars().noneMatch(c -> Character.isSurrogate((char) c));
                    case "latin1" -> LATIN1.newEncoder().canEncode(text);
                    case "ascii" -> isAscii(text);
                    default -> text.matches("[A-Za-z0-9 .,_-]*");
                };
        return held ? text : null;
    }

    private static boolean isAscii(String text) {
        return text.chars().allMatch(c -> c < 0x80);
    }

    private static boolean hasRawBytes(String text) {
        return text.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE);
    }
}
