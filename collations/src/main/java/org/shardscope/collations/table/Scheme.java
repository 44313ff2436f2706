package org.shardscope.collations.table;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.collations.table.TableLevel.Sequences;

/** How a collation applies its tables. */
public enum Scheme {
    /** A level for each table. Only MariaDB has several, and it pads all but the first even under NO PAD. */
    PLAIN,
    /** As {@link #PLAIN}, with a zero weight between levels: MySQL's 0900 family. */
    SEPARATED,
    /** As {@link #SEPARATED}, where a length or iteration mark takes its weight from the kana before it. */
    KANA,
    /** The table weighs bytes, not characters. */
    BYTES,
    /** As {@link #PLAIN}, but comparison drops trailing spaces in place of padding: {@code cp1250_czech_cs}. */
    TRIMMED,
    /** Word by word, with punctuation last: {@code latin2_czech_cs}. */
    WORDS,
    /** Leading vowels and tone marks move. The second table gives each byte's {@link ThaiLevel.Role}. */
    THAI,
    /** As {@link #THAI}, but a weight string has only spaces from the first NUL on: MySQL's. */
    THAI_WEIGHED_TO_NUL,
    /** As {@link #THAI}, but comparison ends at the first NUL: MariaDB's NO PAD one. */
    THAI_COMPARED_TO_NUL;

    private static final int KANA_LEVEL = 3;

    /** The levels that comparison uses. */
    public Level[] levels(List<CodeTable> tables, Encoding encoding, boolean padSpace) {
        if (this == THAI || this == THAI_WEIGHED_TO_NUL || this == THAI_COMPARED_TO_NUL) {
            return new Level[] {new ThaiLevel(tables.get(0), tables.get(1), this == THAI_COMPARED_TO_NUL)};
        }
        List<Level> levels = new ArrayList<>();
        for (CodeTable table : tables) {
            Sequences sequences =
                    this != KANA ? Sequences.CONTRACTIONS : levels.isEmpty() ? Sequences.CONTEXTS : Sequences.CYCLIC;
            boolean pads = (padSpace && this != TRIMMED && this != WORDS) || (this == PLAIN && !levels.isEmpty());
            levels.add(new TableLevel(this == BYTES ? Encoding.BYTES : encoding, table, pads, sequences));
        }
        if (this == WORDS) {
            Blanks blanks = new Blanks(tables.getLast());
            return new Level[] {
                new WordLevel(blanks, levels.get(0), levels.get(1)),
                new WordLevel(blanks, levels.get(2)),
                new TrimmedLevel(blanks, levels.get(3))
            };
        }
        if (this == TRIMMED) {
            levels.replaceAll(level -> new TrimmedLevel(Blanks.SPACE, level));
        }
        return levels.toArray(Level[]::new);
    }

    /** The scheme whose levels give the weight string. */
    public Scheme forWeightStrings() {
        return switch (this) {
            case TRIMMED -> PLAIN;
            case THAI_COMPARED_TO_NUL -> THAI;
            default -> this;
        };
    }

    /** The scheme whose levels tell whether one character matches another: no padding, and nothing moves. */
    public Scheme forLike() {
        return this == BYTES || this == KANA ? this : SEPARATED;
    }

    public boolean separatesLevels() {
        return this == SEPARATED || this == KANA;
    }

    public byte[] weightString(Level[] levels, byte[] text, int at, int end) {
        Bytes out = new Bytes(2 * (end - at));
        int weighedEnd = this == THAI_WEIGHED_TO_NUL ? firstNul(text, at, end) : end;
        Level.Sink writer = (_, _, weight) -> Weights.write(weight, out);
        for (int i = 0; i < levels.length; i++) {
            if (this == KANA && i == KANA_LEVEL && !hasKana(levels[i], text, at, end)) {
                break;
            }
            if (i > 0 && separatesLevels()) {
                Weights.write(Weights.of(0, 2), out);
            }
            levels[i].scan(text, at, weighedEnd, writer);
        }
        for (int i = weighedEnd; i < end; i++) {
            out.write(' ');
        }
        if (this == WORDS) {
            out.write(0);
        }
        return out.toByteArray();
    }

    /** A mark weighs zero after a small Ainu letter and is then no kana, unless that letter is the cyclic context. */
    private static boolean hasKana(Level kanaLevel, byte[] text, int at, int end) {
        boolean[] found = {false};
        kanaLevel.scan(text, at, end, (start, _, weight) -> found[0] |= Weights.value(weight) != 0 || start == at);
        return found[0];
    }

    private static int firstNul(byte[] text, int at, int end) {
        while (at < end && text[at] != 0) {
            at++;
        }
        return at;
    }
}
