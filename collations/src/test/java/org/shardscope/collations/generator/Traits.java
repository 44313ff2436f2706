package org.shardscope.collations.generator;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.collations.server.Server;

/** Measures what a collation tells apart, since its name may not say, or may mislead. */
final class Traits {
    private Traits() {}

    static String of(Server server, String collation, String characterSet) {
        String text = "CONVERT(_utf8mb4'%s' USING " + characterSet + ") COLLATE `" + collation + "`";
        String accents = List.of("eé", "eè", "aá", "aâ", "aä", "oô", "uú", "αά", "её").stream()
                .map(pair -> differ(text, pair))
                .collect(Collectors.joining(" AND "));
        Map<String, String> tests = new TreeMap<>(Map.of(
                "pad",
                text.formatted("a") + " = " + text.formatted("a "),
                "accent",
                accents,
                "case",
                differ(text, "aA"),
                "kana",
                text.formatted("あ") + " <> " + text.formatted("ア")));
        return server.list("SELECT " + String.join(",", tests.values()), row -> {
                    List<String> traits = new ArrayList<>();
                    int column = 1;
                    for (String trait : tests.keySet()) {
                        if (row.getBoolean(column++)) {
                            traits.add(trait);
                        }
                    }
                    return traits.isEmpty() ? "-" : String.join(",", traits);
                })
                .getFirst();
    }

    /** A pair that the charset cannot hold is no evidence either way. */
    private static String differ(String text, String pair) {
        String second = text.formatted(pair.charAt(1));
        return "(%s <> %s OR %2$s = %s)".formatted(text.formatted(pair.charAt(0)), second, text.formatted("?"));
    }
}
