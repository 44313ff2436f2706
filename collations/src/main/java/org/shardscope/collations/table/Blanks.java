package org.shardscope.collations.table;

import java.util.Arrays;
import java.util.function.IntPredicate;

/** The bytes that a single-byte collation treats as spaces. */
final class Blanks {
    static final Blanks SPACE = new Blanks(code -> code == ' ');

    private final boolean[] blank = new boolean[256];

    /** Those that weigh as a space in this table. */
    Blanks(CodeTable table) {
        this(code -> Arrays.equals(table.weights(code), table.weights(' ')));
    }

    private Blanks(IntPredicate isBlank) {
        for (int code = 0; code < blank.length; code++) {
            blank[code] = isBlank.test(code);
        }
    }

    /** Where the text ends without its trailing blanks. */
    int trim(byte[] text, int at, int end) {
        while (end > at && blank[text[end - 1] & 0xFF]) {
            end--;
        }
        return end;
    }

    int wordEnd(byte[] text, int at, int end) {
        while (at < end && !blank[text[at] & 0xFF]) {
            at++;
        }
        return at;
    }

    int skip(byte[] text, int at, int end) {
        while (at < end && blank[text[at] & 0xFF]) {
            at++;
        }
        return at;
    }
}
