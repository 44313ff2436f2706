package org.shardscope.collations;

import java.util.List;

/**
 * How a collation reads a string.
 *
 * @param levels the passes of a comparison, in order
 * @param units the whole text, in order, without gaps
 */
public record Explanation(String text, List<Strength> levels, List<Unit> units) {
    /** What a level tells apart. A collation with one level has only {@link #PRIMARY}, whatever it tells apart. */
    public enum Strength {
        /** Base letters. */
        PRIMARY,
        /** Accents. */
        SECONDARY,
        /** Case and variant forms. */
        TERTIARY,
        /** Hiragana from katakana; in Czech, punctuation. */
        QUATERNARY
    }

    public enum Kind {
        PLAIN,
        /** Several characters that weigh as one. */
        CONTRACTION,
        /** One character with several primary weights. */
        EXPANSION,
        /** No weight at any level. */
        IGNORABLE,
        /** Not in the collation's table: its weight comes from its code point, or is one that all such share. */
        IMPLICIT
    }

    /**
     * A character or a contraction.
     *
     * @param start the index of its first {@code char} in the text
     * @param end the index after its last
     * @param replaced whether the character set lacks it, so that it weighs as {@code ?}
     * @param weights a list for each level, which is empty where the unit is ignored
     */
    public record Unit(int start, int end, Kind kind, boolean replaced, List<List<Weight>> weights) {}

    /** A weight in upper-case hexadecimal, at its full width. Weights order as these strings do. */
    public record Weight(String hex) {
        @Override
        public String toString() {
            return hex;
        }
    }
}
