package org.shardscope.engine.sql;

import java.util.HexFormat;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/** Writes values as literals that mean the same under every sql_mode. */
final class Literals {
    private static final int MAX_HEX_BYTES = 1 << 20;

    /** MariaDB's REPLACE moves the rest of its string at each match, so it gets short ones. */
    private static final int PIECE_CHARACTERS = 4096;

    /** In these, a byte that looks like a backslash or a quote is one. */
    private static final Set<String> ASCII_SAFE = Set.of("binary", "ascii", "latin1", "utf8", "utf8mb3", "utf8mb4");

    private Literals() {}

    static Literal string(String value) {
        if (value.indexOf('\\') < 0) {
            return new Literal(Literal.Kind.STRING, "'" + value.replace("'", "''") + "'", value, null);
        }
        // No quoted form of a backslash reads the same with and without NO_BACKSLASH_ESCAPES.
        boolean rawBytes = value.codePoints().anyMatch(point -> Character.getType(point) == Character.SURROGATE);
        String charset = rawBytes ? "binary" : "utf8mb4";
        String sql = value.length() > MAX_HEX_BYTES
                ? quoted(charset, value)
                : encoded(charset, SqlText.encode(value)).sql();
        return new Literal(Literal.Kind.STRING, sql, value, charset);
    }

    static Literal encoded(String charset, byte[] bytes) {
        String digits = HexFormat.of().formatHex(bytes);
        return new Literal(Literal.Kind.HEX, "_" + charset + " x'" + digits + "'", digits, charset);
    }

    static Literal compact(String charset, byte[] bytes) {
        if (bytes.length <= MAX_HEX_BYTES) {
            return encoded(charset, bytes);
        }
        String value = SqlText.decode(bytes);
        String sql = ASCII_SAFE.contains(charset)
                ? quoted(charset, value)
                : "convert(" + quoted("binary", value) + " using " + charset + ")";
        return new Literal(Literal.Kind.STRING, sql, value, charset);
    }

    /** Under every sql_mode, a backslash before a percent sign is read as both. The server takes the sign out again. */
    private static String quoted(String charset, String value) {
        String open = "_" + charset + "'";
        if (value.indexOf('\\') < 0) {
            return open + value.replace("'", "''") + "'";
        }
        StringJoiner pieces = new StringJoiner(",", "concat(", ")");
        for (int start = 0, end; start < value.length(); start = end) {
            end = Math.min(value.length(), start + PIECE_CHARACTERS);
            if (end < value.length() && Character.isHighSurrogate(value.charAt(end - 1))) {
                end++;
            }
            String text = value.substring(start, end).replace("'", "''").replace("\\", "\\%");
            pieces.add("replace(" + open + text + "'," + open + "\\%',_" + charset + " x'5c')");
        }
        return pieces.toString();
    }

    static Literal temporal(Literal.Kind kind, String value) {
        if (value.indexOf('\\') >= 0) {
            throw new SqlError(ErrorCode.WRONG_VALUE, "Incorrect " + kind + " value: '" + value + "'");
        }
        return new Literal(
                kind, kind.name().toLowerCase(Locale.ROOT) + " " + string(value).sql(), value, null);
    }

    static Literal ofDouble(double value) {
        if (!Double.isFinite(value)) {
            throw new SqlError(
                    ErrorCode.ILLEGAL_VALUE_FOR_TYPE, "Illegal double '" + value + "' value found during parsing");
        }
        String text = Double.toString(value);
        return Literal.number(Literal.Kind.FLOAT, text.indexOf('E') < 0 ? text + "e0" : text);
    }

    static byte[] bytes(Literal literal) {
        String value = literal.value();
        return switch (literal.kind()) {
            case HEX -> HexFormat.of().parseHex(value.length() % 2 == 0 ? value : "0" + value);
            case BIT -> bits(value);
            default -> SqlText.encode(value);
        };
    }

    private static byte[] bits(String digits) {
        byte[] bytes = new byte[(digits.length() + 7) / 8];
        for (int bit = 0; bit < digits.length(); bit++) {
            if (digits.charAt(digits.length() - 1 - bit) == '1') {
                bytes[bytes.length - 1 - bit / 8] |= (byte) (1 << (bit % 8));
            }
        }
        return bytes;
    }
}
