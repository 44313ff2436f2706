package org.shardscope.engine.value;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.function.Function;
import org.shardscope.collations.Collation;

/** Compares values of one type in the text form that a server sends them in. */
public interface ValueOrdering {
    ValueOrdering EXACT_NUMBERS = new ValueOrdering() {
        @Override
        public int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
            return DecimalText.compare(a, aOffset, aOffset + aLength, b, bOffset, bOffset + bLength);
        }

        @Override
        public String equalityKey(byte[] value, int offset, int length) {
            return DecimalText.canonical(value, offset, offset + length);
        }
    };

    /** Adding zero turns -0 into 0, which it equals in SQL. */
    ValueOrdering DOUBLES = byParsing(text -> Double.parseDouble(text) + 0.0);

    ValueOrdering TIMES = byParsing(text -> new BigDecimal(text.replace(":", "")).stripTrailingZeros());

    ValueOrdering BYTES = new ValueOrdering() {
        @Override
        public int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
            return Arrays.compareUnsigned(a, aOffset, aOffset + aLength, b, bOffset, bOffset + bLength);
        }

        @Override
        public String equalityKey(byte[] value, int offset, int length) {
            return new String(value, offset, length, ISO_8859_1);
        }
    };

    int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength);

    /** A key for hash tables: two values have equal keys exactly when they compare as equal. */
    String equalityKey(byte[] value, int offset, int length);

    static ValueOrdering of(Collation collation) {
        return new ValueOrdering() {
            @Override
            public int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
                return collation.compare(a, aOffset, aLength, b, bOffset, bLength);
            }

            @Override
            public String equalityKey(byte[] value, int offset, int length) {
                return new String(collation.equalityKey(value, offset, length), ISO_8859_1);
            }
        };
    }

    private static <T extends Comparable<T>> ValueOrdering byParsing(Function<String, T> parser) {
        return new ValueOrdering() {
            @Override
            public int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
                return parse(a, aOffset, aLength).compareTo(parse(b, bOffset, bLength));
            }

            @Override
            public String equalityKey(byte[] value, int offset, int length) {
                return parse(value, offset, length).toString();
            }

            private T parse(byte[] value, int offset, int length) {
                return parser.apply(new String(value, offset, length, ISO_8859_1));
            }
        };
    }
}
