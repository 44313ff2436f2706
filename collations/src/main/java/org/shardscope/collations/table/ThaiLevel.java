package org.shardscope.collations.table;

/**
 * The order of {@code tis620_thai_ci}. A leading vowel changes places with the consonant after it. Tone marks leave
 * the text, and fill as many places at its end: the last holds the last mark's weight, lowered for each consonant
 * before it, and the servers leave a copy of the text's final byte in the others.
 */
public final class ThaiLevel implements Level {
    /** What a byte does; stored as the ordinal. */
    public enum Role {
        /** Stays in place, and leaves marks alone. */
        FOLLOWING,
        /** Stays in place, and lowers the marks after it. */
        FOREIGN,
        CONSONANT,
        LEADING_VOWEL,
        MARK
    }

    private static final int MARK_STEP = 8;

    private final int[] weights = new int[256];
    private final Role[] roles = new Role[256];
    private final int padding;
    private final int terminator;

    ThaiLevel(CodeTable weightTable, CodeTable roleTable, boolean endsAtNul) {
        for (int code = 0; code < 256; code++) {
            weights[code] = weightTable.value(code);
            roles[code] = Role.values()[roleTable.value(code)];
        }
        padding = Weights.of(endsAtNul ? 0 : weights[' '], 1);
        terminator = endsAtNul ? padding : Weights.NONE;
    }

    @Override
    public int compare(byte[] a, int aAt, int aEnd, byte[] b, int bAt, int bEnd) {
        // Each byte gives one weight. A cursor passes the text once for the rest, and once more for the marks.
        int aCursor = -1;
        int bCursor = -1;
        for (int i = 0; i < Math.max(aEnd - aAt, bEnd - bAt); i++) {
            int aWeight = padding;
            int bWeight = padding;
            if (i < aEnd - aAt) {
                aCursor = advance(a, aAt, aEnd, aCursor);
                aWeight = weight(a, aAt, aEnd, aCursor, i);
            }
            if (i < bEnd - bAt) {
                bCursor = advance(b, bAt, bEnd, bCursor);
                bWeight = weight(b, bAt, bEnd, bCursor, i);
            }
            if (aWeight != bWeight) {
                return aWeight < bWeight ? -1 : 1;
            }
            if (aWeight == terminator) {
                break;
            }
        }
        return 0;
    }

    @Override
    public void scan(byte[] text, int at, int end, Sink sink) {
        for (int i = 0, cursor = -1; i < end - at; i++) {
            cursor = advance(text, at, end, cursor);
            int source = source(text, at, end, cursor);
            int weight = weight(text, at, end, cursor, i);
            if (weight == terminator) {
                return;
            }
            sink.accept(source, source + 1, weight);
        }
    }

    @Override
    public int padding() {
        return terminator == Weights.NONE ? padding : Weights.NONE;
    }

    private int advance(byte[] text, int at, int end, int cursor) {
        int length = end - at;
        do {
            cursor++;
        } while ((role(text[at + cursor % length]) == Role.MARK) == (cursor < length));
        return cursor;
    }

    private int source(byte[] text, int at, int end, int cursor) {
        int place = at + cursor % (end - at);
        if (swapsWithNext(text, place, end)) {
            return place + 1;
        }
        return place > at && swapsWithNext(text, place - 1, end) ? place - 1 : place;
    }

    private int weight(byte[] text, int at, int end, int cursor, int index) {
        int source = source(text, at, end, cursor);
        int weight = weights[text[source] & 0xFF];
        if (cursor >= end - at) {
            weight = index == end - at - 1 ? weight - lowering(text, at, source) : text[end - 1];
        }
        return Weights.of(weight & 0xFF, 1);
    }

    private int lowering(byte[] text, int at, int mark) {
        int lowering = 0;
        for (int i = at; i < mark; i++) {
            if (swapsWithNext(text, i, mark)) {
                i++;
            } else if (role(text[i]) == Role.CONSONANT || role(text[i]) == Role.FOREIGN) {
                lowering += MARK_STEP;
            }
        }
        return lowering;
    }

    private boolean swapsWithNext(byte[] text, int at, int end) {
        return role(text[at]) == Role.LEADING_VOWEL && at + 1 < end && role(text[at + 1]) == Role.CONSONANT;
    }

    private Role role(byte b) {
        return roles[b & 0xFF];
    }
}
