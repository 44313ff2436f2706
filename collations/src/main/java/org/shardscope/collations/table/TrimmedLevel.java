package org.shardscope.collations.table;

/** Drops trailing blanks. Unlike padding, this puts {@code 'a'} before {@code 'a\t'}. */
record TrimmedLevel(Blanks blanks, Level level) implements Level {
    @Override
    public int compare(byte[] a, int aAt, int aEnd, byte[] b, int bAt, int bEnd) {
        return level.compare(a, aAt, blanks.trim(a, aAt, aEnd), b, bAt, blanks.trim(b, bAt, bEnd));
    }

    @Override
    public void scan(byte[] text, int at, int end, Sink sink) {
        level.scan(text, at, blanks.trim(text, at, end), sink);
    }

    @Override
    public int padding() {
        return Weights.NONE;
    }
}
