package org.shardscope.engine.catalog.vindex;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.SqlText;

/** A column's value as a vindex sees it: its bytes, where a number is its decimal text. */
public final class VindexValue {
    public static final VindexValue NULL = new VindexValue(new byte[0], false);

    private final byte[] bytes;
    private final boolean integer;

    private VindexValue(byte[] bytes, boolean integer) {
        this.bytes = bytes;
        this.integer = integer;
    }

    public static VindexValue of(long value) {
        return ofInteger(Long.toString(value));
    }

    /** The value of an integer column, as a server prints it. */
    public static VindexValue ofInteger(String digits) {
        return new VindexValue(digits.getBytes(US_ASCII), true);
    }

    /** The value of any other column. Takes over the array. */
    public static VindexValue ofBytes(byte[] bytes) {
        return new VindexValue(bytes, false);
    }

    public static VindexValue ofText(String text) {
        return ofBytes(SqlText.encode(text));
    }

    @SuppressWarnings("ReferenceEquality") // NULL differs from the empty string only by identity
    public boolean isNull() {
        return this == NULL;
    }

    /** Empty for NULL. Callers must not change the array. */
    public byte[] bytes() {
        return bytes;
    }

    /** The 64 bits of an unsigned decimal number, or null if the value is none. */
    @Nullable
    public Long unsigned() {
        if (bytes.length == 0 || bytes[0] == '+') {
            return null;
        }
        try {
            return Long.parseUnsignedLong(new String(bytes, US_ASCII));
        } catch (NumberFormatException e) {
            return null;
        }
    }

    /** As {@link #unsigned}, but a negative integer gives its two's complement. */
    @Nullable
    Long twosComplement() {
        if (integer && bytes[0] == '-') {
            BigInteger value = new BigInteger(new String(bytes, US_ASCII));
            return value.bitLength() < Long.SIZE ? value.longValue() : null;
        }
        return unsigned();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VindexValue value && isNull() == value.isNull() && Arrays.equals(bytes, value.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    @Override
    public String toString() {
        return isNull() ? "NULL" : new String(bytes, UTF_8);
    }
}
