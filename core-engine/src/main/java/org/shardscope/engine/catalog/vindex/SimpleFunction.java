package org.shardscope.engine.catalog.vindex;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The vindexes of one column that take no parameter. Each constant is the upper-case name of its type. */
public enum SimpleFunction implements KeyFunction {
    HASH(1, Input.NUMBER),
    XXHASH(1, Input.BYTES),
    BINARY(0, Input.BYTES),
    BINARY_MD5(1, Input.BYTES),
    NUMERIC(0, Input.NUMBER),
    REVERSE_BITS(1, Input.NUMBER),
    NULL(100, Input.NOTHING),
    UNICODE_LOOSE_MD5(1, Input.LOOSE_TEXT),
    UNICODE_LOOSE_XXHASH(1, Input.LOOSE_TEXT);

    private final int cost;
    private final Input input;

    SimpleFunction(int cost, Input input) {
        this.cost = cost;
        this.input = input;
    }

    public static Optional<SimpleFunction> ofType(String type) {
        return Stream.of(values())
                .filter(function -> function.type().equals(type))
                .findFirst();
    }

    public String type() {
        return name().toLowerCase(Locale.ROOT);
    }

    @Override
    public int cost() {
        return cost;
    }

    @Override
    public Input input(int column) {
        return input;
    }

    @Override
    public byte @Nullable [] apply(List<VindexValue> values) {
        return apply(values.getFirst());
    }

    /** Whether a keyspace id tells the one value that has it. */
    public boolean isReversible() {
        return this == HASH || this == NUMERIC || this == REVERSE_BITS || this == BINARY;
    }

    /** The 64 bits of the number that has this id of eight bytes, under a reversible function of numbers. */
    public long numberOf(byte[] id) {
        long bits = ByteBuffer.wrap(id).getLong();
        return this == HASH ? VindexFunctions.reverseDes(id) : this == REVERSE_BITS ? Long.reverse(bits) : bits;
    }

    byte @Nullable [] apply(VindexValue value) {
        return switch (this) {
            case HASH -> {
                Long number = value.twosComplement();
                yield number == null ? null : VindexFunctions.des(number);
            }
            case NUMERIC, REVERSE_BITS -> {
                Long number = value.unsigned();
                yield number == null
                        ? null
                        : VindexFunctions.bigEndian(this == NUMERIC ? number : Long.reverse(number), Long.BYTES);
            }
            case XXHASH -> VindexFunctions.xxhash(value.bytes());
            case BINARY -> value.bytes();
            case BINARY_MD5 -> VindexFunctions.md5(value.bytes());
            case NULL -> new byte[1];
            case UNICODE_LOOSE_MD5, UNICODE_LOOSE_XXHASH -> {
                byte[] key = LooseWeights.key(value.bytes());
                yield key == null
                        ? null
                        : this == UNICODE_LOOSE_MD5 ? VindexFunctions.md5(key) : VindexFunctions.xxhash(key);
            }
        };
    }
}
