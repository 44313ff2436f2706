package org.shardscope.collations.table;

/** One pass of a comparison, such as letters, accents or case. */
public interface Level {
    @FunctionalInterface
    interface Sink {
        /** Takes a weight of the character or contraction in the bytes from {@code start} to {@code end}, which are equal for an end mark. */
        void accept(int start, int end, int weight);
    }

    /** Compares the two sequences of weights, the shorter one continued by {@link #padding}. Returns -1, 0 or 1. */
    int compare(byte[] a, int aAt, int aEnd, byte[] b, int bAt, int bEnd);

    /** Passes on the text's weights in the order in which they are compared. */
    void scan(byte[] text, int at, int end, Sink sink);

    /** The weight of a space under PAD SPACE, and otherwise {@link Weights#NONE}. */
    int padding();
}
