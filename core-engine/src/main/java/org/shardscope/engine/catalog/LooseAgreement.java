package org.shardscope.engine.catalog;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where a collation and the {@code unicode_loose_*} vindexes agree on which texts are equal. */
record LooseAgreement(boolean untailored) {
    private static final Pattern UNTAILORED = Pattern.compile(
            "(utf8mb[34]|utf8|ascii)_(general|unicode|unicode_520|0900|uca1400)(_nopad)?(_a[is])?_c[is]");

    static LooseAgreement of(String collation) {
        return new LooseAgreement(UNTAILORED.matcher(collation).matches());
    }

    /** Printable ASCII text that the collation finds equal to this one, or null if none is known. */
    @Nullable
    String plainEqual(String text) {
        return untailored && text.matches("[ -~]*") ? text : null;
    }
}
