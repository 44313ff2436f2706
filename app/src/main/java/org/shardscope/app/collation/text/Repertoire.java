package org.shardscope.app.collation.text;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.shardscope.collations.CharacterSet;

/** What a character set cannot hold. */
public final class Repertoire {
    private static final int MOST_NAMED = 5;

    private Repertoire() {}

    public static boolean holds(CharacterSet characterSet, String text) {
        return text.codePoints().allMatch(characterSet::canEncode);
    }

    /** A sentence that names the characters which the set lacks, if there are any. */
    public static Optional<String> warning(CharacterSet characterSet, String text) {
        List<Integer> missing = text.codePoints()
                .filter(codePoint -> !characterSet.canEncode(codePoint))
                .distinct()
                .boxed()
                .toList();
        if (missing.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of("%s cannot hold %s, so %s as “?”."
                .formatted(characterSet, names(missing), missing.size() == 1 ? "it counts" : "each counts"));
    }

    public static String names(List<Integer> codePoints) {
        String named =
                codePoints.stream().limit(MOST_NAMED).map(Glyphs::withCodePoint).collect(Collectors.joining(", "));
        return codePoints.size() > MOST_NAMED ? named + " and " + (codePoints.size() - MOST_NAMED) + " more" : named;
    }
}
