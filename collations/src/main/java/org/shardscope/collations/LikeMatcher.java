package org.shardscope.collations;

import org.shardscope.collations.table.Encoding;
import org.shardscope.collations.table.Level;
import org.shardscope.collations.table.TableStore;

/** {@code LIKE}, in time proportional to the text's length times the pattern's. */
final class LikeMatcher {
    private final Encoding encoding;
    private final Level[] levels;

    LikeMatcher(CollationSpec spec, CharacterSet characterSet, TableStore store) {
        encoding = characterSet.encoding();
        levels = spec.scheme().forLike().levels(store.tables(spec.likeTables()), encoding, false);
    }

    boolean matches(byte[] text, byte[] pattern, int escape) {
        int at = 0;
        int patternAt = 0;
        // On a mismatch, the last % takes one more character. No earlier one need ever take more.
        int afterPercent = -1;
        int percentEnd = 0;
        while (at < text.length || patternAt < pattern.length) {
            if (patternAt < pattern.length) {
                int symbol = encoding.read(pattern, patternAt, pattern.length);
                int code = Encoding.code(symbol);
                int next = patternAt + Encoding.length(symbol);
                if (code == '%') {
                    afterPercent = next;
                    patternAt = next;
                    percentEnd = at;
                    continue;
                }
                if (at == text.length) {
                    return false;
                }
                boolean escaped = code == escape && next < pattern.length;
                if (escaped) {
                    patternAt = next;
                    next = after(pattern, next);
                }
                int end = after(text, at);
                if ((code == '_' && !escaped) || sameCharacter(text, at, end, pattern, patternAt, next)) {
                    at = end;
                    patternAt = next;
                    continue;
                }
            }
            if (afterPercent < 0) {
                return false;
            }
            percentEnd = after(text, percentEnd);
            at = percentEnd;
            patternAt = afterPercent;
        }
        return true;
    }

    private int after(byte[] text, int at) {
        return at + Encoding.length(encoding.read(text, at, text.length));
    }

    private boolean sameCharacter(byte[] a, int aAt, int aEnd, byte[] b, int bAt, int bEnd) {
        for (Level level : levels) {
            if (level.compare(a, aAt, aEnd, b, bAt, bEnd) != 0) {
                return false;
            }
        }
        return true;
    }
}
