package org.shardscope.app.collation.compare;

import org.shardscope.app.collation.text.Reasons;
import org.shardscope.app.collation.text.Repertoire;
import org.shardscope.collations.Collation;

/** What one collation makes of a pair. */
enum CollationVerdict {
    EQUAL,
    BEFORE,
    AFTER,
    /** A server would compare question marks, so its verdict says little about the text. */
    NOT_HELD;

    static CollationVerdict of(Collation collation, Pair pair) {
        if (!Repertoire.holds(collation.characterSet(), pair.left() + pair.right())) {
            return NOT_HELD;
        }
        int order = collation.compare(pair.left(), pair.right());
        return order == 0 ? EQUAL : order < 0 ? BEFORE : AFTER;
    }

    String title() {
        return switch (this) {
            case EQUAL -> Reasons.verdict(0);
            case BEFORE -> Reasons.verdict(-1);
            case AFTER -> Reasons.verdict(1);
            case NOT_HELD -> "Charset lacks a character";
        };
    }
}
