package org.shardscope.collations.table;

/** Makes all its passes over one word before it goes on to the next. Each pass ends in a mark below every weight. */
final class WordLevel implements Level {
    private static final int LAST_WORD = Weights.of(1, 1);
    private static final int MORE_WORDS = Weights.of(2, 1);

    private final Blanks blanks;
    private final Level[] passes;

    WordLevel(Blanks blanks, Level... passes) {
        this.blanks = blanks;
        this.passes = passes;
    }

    @Override
    public int compare(byte[] a, int aAt, int aEnd, byte[] b, int bAt, int bEnd) {
        do {
            int aWordEnd = blanks.wordEnd(a, aAt, aEnd);
            int bWordEnd = blanks.wordEnd(b, bAt, bEnd);
            int aNext = blanks.skip(a, aWordEnd, aEnd);
            int bNext = blanks.skip(b, bWordEnd, bEnd);
            for (Level pass : passes) {
                int order = pass.compare(a, aAt, aWordEnd, b, bAt, bWordEnd);
                if (order == 0) {
                    order = Boolean.compare(aNext < aEnd, bNext < bEnd);
                }
                if (order != 0) {
                    return order;
                }
            }
            aAt = aNext;
            bAt = bNext;
        } while (aAt < aEnd);
        return 0;
    }

    @Override
    public void scan(byte[] text, int at, int end, Sink sink) {
        do {
            int wordEnd = blanks.wordEnd(text, at, end);
            int next = blanks.skip(text, wordEnd, end);
            for (Level pass : passes) {
                pass.scan(text, at, wordEnd, sink);
                if (next < end) {
                    sink.accept(wordEnd, wordEnd + 1, MORE_WORDS);
                } else {
                    sink.accept(end, end, LAST_WORD);
                }
            }
            at = next;
        } while (at < end);
    }

    @Override
    public int padding() {
        return Weights.NONE;
    }
}
