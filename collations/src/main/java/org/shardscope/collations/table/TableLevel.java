package org.shardscope.collations.table;

import java.util.Arrays;
import org.shardscope.collations.table.Encoding.Form;

/** A level whose weights are a table's entries for the text's characters and contractions, in order. */
final class TableLevel implements Level {
    private static final int[] NO_WEIGHTS = {};
    private static final int NO_CONTEXT = -1;

    /** What the table's sequences of codes mean. */
    enum Sequences {
        CONTRACTIONS,
        /** Each is a pair, and gives the weights of its second character when that follows its first. */
        CONTEXTS,
        /** Contexts, where the last character precedes the first: MySQL carries it over from the level before. */
        CYCLIC
    }

    private final Encoding encoding;
    private final Sequences sequences;
    private final CodeTable table;
    private final Contractions contractions;
    private final int padding;
    private final boolean utf8;
    private final boolean skipsPrefix;

    /** By byte: its weight if it is a whole character with one weight that starts no contraction. */
    private final int[] direct = new int[256];

    TableLevel(Encoding encoding, CodeTable table, boolean padSpace, Sequences sequences) {
        this.sequences = sequences;
        this.encoding = encoding;
        this.table = table;
        this.contractions = new Contractions(table.contractions());
        int[] space = table.weights(' ');
        this.padding = padSpace && space.length > 0 ? space[0] : Weights.NONE;
        this.utf8 = encoding.form().isUtf8();
        this.skipsPrefix = (utf8 || encoding.form() == Form.SINGLE_BYTE) && sequences == Sequences.CONTRACTIONS;
        int wholeCharacters =
                encoding.form() == Form.SINGLE_BYTE ? 0x100 : encoding.form().minBytes() == 1 ? 0x80 : 0;
        for (int code = 0; code < wholeCharacters && sequences == Sequences.CONTRACTIONS; code++) {
            int[] weights = table.weights(code);
            if (weights.length == 1 && !contractions.startsWith(code)) {
                direct[code] = weights[0];
            }
        }
    }

    @Override
    public int padding() {
        return padding;
    }

    @Override
    public int compare(byte[] a, int aAt, int aEnd, byte[] b, int bAt, int bEnd) {
        if (skipsPrefix && aAt < aEnd && bAt < bEnd && a[aAt] == b[bAt]) {
            int same = Arrays.mismatch(a, aAt, aEnd, b, bAt, bEnd);
            if (same < 0) {
                return 0;
            }
            while (same > 0 && !(isBoundary(a, aAt + same, aEnd) && isBoundary(b, bAt + same, bEnd))) {
                same--;
            }
            aAt += same;
            bAt += same;
        }
        for (; aAt < aEnd && bAt < bEnd; aAt++, bAt++) {
            int aWeight = direct[a[aAt] & 0xFF];
            int bWeight = direct[b[bAt] & 0xFF];
            if (aWeight == Weights.NONE || bWeight == Weights.NONE) {
                break;
            }
            if (aWeight != bWeight) {
                return aWeight < bWeight ? -1 : 1;
            }
        }
        return compareUnits(a, aAt, aEnd, b, bAt, bEnd);
    }

    /** Each side's cursor is spelled out in locals, so that nothing is allocated whatever the compiler inlines. */
    private int compareUnits(byte[] a, int aAt, int aEnd, byte[] b, int bAt, int bEnd) {
        int[] aEntry = NO_WEIGHTS;
        int[] bEntry = NO_WEIGHTS;
        int aNext = 0;
        int bNext = 0;
        int aCode = firstContext(a, aAt, aEnd);
        int bCode = firstContext(b, bAt, bEnd);
        while (true) {
            while (aNext == aEntry.length && aAt < aEnd) {
                int unit = unit(a, aAt, aEnd, aCode);
                aAt += Encoding.length(unit);
                aCode = Encoding.code(unit);
                aEntry = entry(aCode);
                aNext = 0;
            }
            while (bNext == bEntry.length && bAt < bEnd) {
                int unit = unit(b, bAt, bEnd, bCode);
                bAt += Encoding.length(unit);
                bCode = Encoding.code(unit);
                bEntry = entry(bCode);
                bNext = 0;
            }
            if (aNext == aEntry.length && bNext == bEntry.length) {
                return 0;
            }
            int aWeight = aNext < aEntry.length ? Weights.resolve(aEntry[aNext++], aCode) : padding;
            int bWeight = bNext < bEntry.length ? Weights.resolve(bEntry[bNext++], bCode) : padding;
            if (aWeight != bWeight) {
                return aWeight < bWeight ? -1 : 1;
            }
        }
    }

    @Override
    public void scan(byte[] text, int at, int end, Sink sink) {
        int code = firstContext(text, at, end);
        while (at < end) {
            int directWeight = direct[text[at] & 0xFF];
            if (directWeight != Weights.NONE) {
                sink.accept(at, at + 1, directWeight);
                at++;
                continue;
            }
            int unit = unit(text, at, end, code);
            code = Encoding.code(unit);
            int next = at + Encoding.length(unit);
            for (int weight : entry(code)) {
                sink.accept(at, next, Weights.resolve(weight, code));
            }
            at = next;
        }
    }

    /** Whether a character or contraction is sure to start at {@code at}, judging by the bytes next to it. */
    private boolean isBoundary(byte[] text, int at, int end) {
        if (utf8 && at < end && Encoding.isContinuation(text[at])) {
            return false;
        }
        byte before = text[at - 1];
        return contractions.isEmpty() || (before >= 0 && !contractions.continuesAfter(before));
    }

    private int firstContext(byte[] text, int at, int end) {
        int code = NO_CONTEXT;
        while (sequences == Sequences.CYCLIC && at < end) {
            int unit = unit(text, at, end, code);
            code = Encoding.code(unit);
            at += Encoding.length(unit);
        }
        return code;
    }

    private int unit(byte[] text, int at, int end, int previousCode) {
        int character = encoding.read(text, at, end);
        if (sequences != Sequences.CONTRACTIONS) {
            return contractions.after(previousCode, character);
        }
        return contractions.startsWith(Encoding.code(character))
                ? contractions.longest(character, encoding, text, at, end)
                : character;
    }

    private int[] entry(int code) {
        return code < 0 ? contractions.entry(code) : table.entry(code);
    }
}
