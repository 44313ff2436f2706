package org.shardscope.engine.catalog.literal;

import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;

/**
 * Reconciles a collation with the {@code unicode_loose_*} vindexes, which do not find quite the same texts equal: in
 * {@code utf8mb4_general_ci} ß is s, and to the vindexes it is ss. A search routes only if its text equals printable
 * ASCII, and a value is stored only if it has the keyspace id of the printable ASCII that it equals, if any.
 */
public final class LooseAgreement {
    private static final Pattern UNTAILORED =
            Pattern.compile("(utf8mb[34]|utf8|ascii)_(general|unicode|unicode_520|0900|uca1400)(_nopad)?(_ai)?_ci");
    private static final Pattern PLAIN = Pattern.compile("[ -~]*");
    private static final Map<String, Optional<LooseAgreement>> BY_COLLATION = new ConcurrentHashMap<>();

    private final Collation collation;
    /** Each printable ASCII character, by its one weight in hex. */
    private final Map<String, Character> plainByWeight = new HashMap<>();

    private final int weightLength;

    private LooseAgreement(Collation collation) {
        this.collation = collation;
        for (char c = ' '; c <= '~'; c++) {
            plainByWeight.put(weights(String.valueOf(c)), c);
        }
        this.weightLength = weights("a").length();
    }

    /** Null for a collation with a language's own rules, or one that the library does not know. */
    public static @Nullable LooseAgreement of(String collation) {
        return BY_COLLATION
                .computeIfAbsent(
                        collation,
                        name -> Stream.of(ServerKind.values())
                                .filter(_ -> UNTAILORED.matcher(name).matches())
                                .flatMap(server -> Collations.of(server).byName(name).stream())
                                .findFirst()
                                .map(LooseAgreement::new))
                .orElse(null);
    }

    /** Printable ASCII text that the collation finds equal to this one, or null if there is none. */
    @Nullable
    String plainEqual(String text) {
        if (PLAIN.matcher(text).matches()) {
            return text;
        }
        String weights = weights(text);
        StringBuilder plain = new StringBuilder();
        for (int at = 0; at + weightLength <= weights.length(); at += weightLength) {
            Character c = plainByWeight.get(weights.substring(at, at + weightLength));
            if (c == null) {
                return null;
            }
            plain.append(c);
        }
        return collation.compare(text, plain.toString()) == 0 ? plain.toString() : null;
    }

    private String weights(String text) {
        return HexFormat.of().formatHex(collation.weightString(text));
    }
}
