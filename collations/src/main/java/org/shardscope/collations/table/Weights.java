package org.shardscope.collations.table;

/**
 * A weight of one to three bytes, packed in an int: the bytes left-aligned, then their count in the two low bits.
 * So weights order as their bytes do, and none is zero.
 *
 * <p>A negative int is a relative weight, to which the character's code is added. One entry then serves a whole
 * range, such as the implicit weights of 32,768 ideographs.
 */
public final class Weights {
    /** Less than every weight: stands for the end of a string. */
    public static final int NONE = 0;

    private static final int MASK = (1 << 26) - 1;

    private Weights() {}

    public static int of(int value, int width) {
        return value << shift(width) | width;
    }

    public static int width(int weight) {
        return weight & 3;
    }

    public static int value(int weight) {
        return weight >> shift(width(weight));
    }

    /** The relative weight that resolves to {@code weight} at {@code code}. */
    public static int relative(int weight, int code) {
        return ((weight - (code << shift(width(weight)))) & MASK) | Integer.MIN_VALUE;
    }

    public static int resolve(int weight, int code) {
        return weight >= 0 ? weight : (weight + (code << shift(width(weight)))) & MASK;
    }

    public static void write(int weight, Bytes out) {
        for (int i = 0; i < width(weight); i++) {
            out.write(weight >> (18 - 8 * i));
        }
    }

    private static int shift(int width) {
        return 26 - 8 * width;
    }
}
