package org.shardscope.app.collation.compare;

import java.util.Optional;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.collations.Collation;

/** A property by which collations can be filtered. */
enum Facet {
    CHARSET("Any charset"),
    LANGUAGE("Any language"),
    ACCENTS("Any accent rule"),
    CASE("Any case rule"),
    KANA("Any kana rule"),
    PADDING("Any padding");

    private static final int HIRAGANA_A = 0x3042;
    private static final int KATAKANA_A = 0x30A2;

    private final String any;

    Facet(String any) {
        this.any = any;
    }

    /** The choice that filters nothing out. */
    String any() {
        return any;
    }

    Optional<String> of(Collation collation) {
        return switch (this) {
            case CHARSET -> Optional.of(collation.characterSet().name());
            case LANGUAGE -> collation.language();
            case ACCENTS -> Optional.of(CollationNames.sensitivity("Accent", collation.accentSensitive()));
            case CASE -> Optional.of(CollationNames.sensitivity("Case", collation.caseSensitive()));
            case KANA ->
                collation.characterSet().canEncode(HIRAGANA_A)
                                && collation.characterSet().canEncode(KATAKANA_A)
                        ? Optional.of(CollationNames.sensitivity("Kana", collation.kanaSensitive()))
                        : Optional.empty();
            case PADDING -> Optional.of(CollationNames.padding(collation));
        };
    }
}
