package org.shardscope.collations;

import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/** Reads a collation's language from its name. */
final class Languages {
    private static final Set<String> NO_LANGUAGE =
            Set.of("general", "unicode", "bin", "nopad", "tolower", "0900", "ai", "as");

    private Languages() {}

    static Optional<String> of(String collationName) {
        String[] words = collationName.replace("_uca1400", "").split("_", -1);
        if (words.length < 2 || NO_LANGUAGE.contains(words[1])) {
            return Optional.empty();
        }
        String word = words[1].equals("roman") ? "la" : words[1].replaceAll("\\d", "");
        return Optional.of(
                word.length() == 2
                        ? Locale.of(word).getDisplayLanguage(Locale.ENGLISH)
                        : Character.toUpperCase(word.charAt(0)) + word.substring(1));
    }
}
