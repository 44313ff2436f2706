package org.shardscope.app.workbench.rows;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.collations.Collation;
import org.shardscope.engine.value.ValueOrdering;

/**
 * How a server compares the values of one result column.
 *
 * @param collation present for text
 * @param members of an ENUM or a SET, which sort by number
 */
public record ColumnOrder(ResultColumn column, Optional<Collation> collation, List<String> members) {
    private static final Set<String> TEMPORAL = Set.of("DATE", "DATETIME", "TIMESTAMP", "TIME", "YEAR");

    public static boolean needsCollation(ResultColumn column) {
        return column.kind() == ResultColumn.Kind.TEXT && !TEMPORAL.contains(column.type());
    }

    /** What {@link #ordering} compares in the value's place. */
    byte[] key(byte[] value) {
        if (!members.isEmpty()) {
            String text = column.text(value);
            BigInteger number = column.type().equals("SET")
                    ? Stream.of(text.split(",", -1))
                            .map(members::indexOf)
                            .filter(bit -> bit >= 0)
                            .reduce(BigInteger.ZERO, BigInteger::setBit, BigInteger::or)
                    : BigInteger.valueOf(members.indexOf(text));
            return number.toString().getBytes(UTF_8);
        }
        if (column.type().equals("TIME")) {
            return column.text(value).replace(":", "").getBytes(UTF_8);
        }
        if (column.type().startsWith("FLOAT") || column.type().startsWith("DOUBLE")) {
            long bits = Double.doubleToLongBits(Double.parseDouble(column.text(value)) + 0.0);
            return ByteBuffer.allocate(Long.BYTES)
                    .putLong(bits < 0 ? ~bits : bits ^ Long.MIN_VALUE)
                    .array();
        }
        return encoded(value);
    }

    private byte[] encoded(byte[] value) {
        return collation
                .map(known -> known.characterSet().encode(column.text(value)))
                .orElse(value);
    }

    ValueOrdering ordering() {
        boolean exact = column.kind() == ResultColumn.Kind.NUMBER
                && !column.type().startsWith("FLOAT")
                && !column.type().startsWith("DOUBLE");
        return exact || !members.isEmpty() || column.type().equals("TIME")
                ? ValueOrdering.EXACT_NUMBERS
                : collation.map(ValueOrdering::of).orElse(ValueOrdering.BYTES);
    }

    /** Text matches as LIKE would find it, and other values by what the grid shows. */
    Predicate<byte[]> containing(String wanted) {
        if (collation.isEmpty()) {
            String shown = wanted.toUpperCase(Locale.ROOT).replace("0X", "0x");
            return value -> column.text(value).contains(shown);
        }
        Collation known = collation.get();
        if (!wanted.codePoints().allMatch(known.characterSet()::canEncode)) {
            return _ -> false;
        }
        byte[] pattern = known.characterSet().encode("%" + wanted.replaceAll("[!%_]", "!$0") + "%");
        return value -> known.like(encoded(value), pattern, '!');
    }
}
