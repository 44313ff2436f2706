package org.shardscope.collations;

import java.util.Optional;

/**
 * Why two strings compare as they do.
 *
 * @param order -1, 0 or 1
 * @param level the deciding level as an index into {@link Explanation#levels}, or -1 if the strings are equal
 * @param leftPosition the left string's deciding weight; empty if it had run out, or the strings are equal
 */
public record Comparison(
        Explanation left,
        Explanation right,
        int order,
        Reason reason,
        int level,
        Optional<Position> leftPosition,
        Optional<Position> rightPosition) {

    public enum Reason {
        /** Equal: the weights are the same at every level. */
        SAME_WEIGHTS,
        /** Equal, but only because PAD SPACE extends the shorter string. */
        EQUAL_BY_PADDING,
        /** A weight of one string differs from the other's. */
        WEIGHT,
        /** One string ran out, and the other's next weight was compared with a space's. */
        PADDING,
        /** One string ran out, and with no padding it comes first. */
        LENGTH
    }

    /** Indexes into {@link Explanation#units}, and into that unit's weights at the deciding level. */
    public record Position(int unit, int weight) {}
}
