package org.shardscope.app.collation.compare;

import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.ui.Words;

/** The two strings to compare. */
record Pair(String left, String right) {
    static final int LONGEST = 2_000;

    /** Throws {@link IllegalArgumentException}, with a message for the user, if either cannot be read. */
    static Pair parse(String typedLeft, String typedRight) {
        return new Pair(parseOne("A", typedLeft), parseOne("B", typedRight));
    }

    private static String parseOne(String name, String typed) {
        if (typed.codePointCount(0, typed.length()) > LONGEST) {
            throw new IllegalArgumentException(name + " is longer than " + Words.count(LONGEST, "character") + ".");
        }
        try {
            return Escapes.parse(typed);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("In " + name + ", " + e.getMessage(), e);
        }
    }
}
