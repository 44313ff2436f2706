package org.shardscope.engine.catalog.vindex;

import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** A row's place in the key space. It decides which shard holds the row. */
public final class KeyspaceId {
    private final byte[] bytes;

    /** Takes over the array. */
    public KeyspaceId(byte[] bytes) {
        this.bytes = bytes;
    }

    /** Throws {@link IllegalArgumentException} unless the text is an even number of hex digits. */
    public static KeyspaceId parse(String hex) {
        if (hex.length() % 2 != 0 || !hex.chars().allMatch(HexFormat::isHexDigit)) {
            throw new IllegalArgumentException("'%s' is not an even number of hex digits".formatted(hex));
        }
        return new KeyspaceId(HexFormat.of().parseHex(hex));
    }

    /** Callers must not change the array. */
    public byte[] bytes() {
        return bytes;
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof KeyspaceId id && Arrays.equals(bytes, id.bytes);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(bytes);
    }

    /** Lower-case hex. */
    @Override
    public String toString() {
        return HexFormat.of().formatHex(bytes);
    }
}
