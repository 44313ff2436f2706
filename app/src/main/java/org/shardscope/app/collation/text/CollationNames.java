package org.shardscope.app.collation.text;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;

/** Finds collations by what people type, and describes them. */
public final class CollationNames {
    private static final int NEAR_NAMES = 3;

    /** The most used character set first. */
    public static final Comparator<Collation> BY_USE = Comparator.<Collation, Boolean>comparing(
                    collation -> !collation.characterSet().name().equals("utf8mb4"))
            .thenComparing(collation -> collation.characterSet().name())
            .thenComparing(collation -> collation.language().isPresent())
            .thenComparing(Collation::name);

    private CollationNames() {}

    public static String label(ServerKind kind) {
        return switch (kind) {
            case MYSQL -> "MySQL";
            case MARIADB -> "MariaDB";
        };
    }

    /** The default for utf8mb4. */
    public static Collation usual(ServerKind kind) {
        return Collations.of(kind).characterSet("utf8mb4").orElseThrow().defaultCollation();
    }

    /** Throws {@link IllegalArgumentException}, with near names in its message, if there is no such collation. */
    public static Collation require(ServerKind kind, String name) {
        return Collations.of(kind).byName(name).orElseThrow(() -> new IllegalArgumentException(unknown(kind, name)));
    }

    /** The collation of that name on the given kind of server, or else the one most like it. */
    public static Collation counterpart(Collation collation, ServerKind kind) {
        Collations others = Collations.of(kind);
        String name = collation.name();
        return Stream.of(
                        name,
                        name.replace("_0900_", "_uca1400_"),
                        name.replace("_uca1400_", "_0900_"),
                        name.replace("_nopad", ""))
                .flatMap(candidate -> others.byName(candidate).stream())
                .findFirst()
                .or(() -> others.all().stream()
                        .filter(other -> other.characterSet()
                                        .name()
                                        .equals(collation.characterSet().name())
                                && traits(other).equals(traits(collation)))
                        .findFirst())
                .orElseGet(() -> usual(kind));
    }

    /** Whether each word of the search is part of the collation's name or language. */
    public static boolean matches(Collation collation, String search) {
        String known = (collation.name() + " " + collation.language().orElse("")).toLowerCase(Locale.ROOT);
        return Stream.of(search.toLowerCase(Locale.ROOT).split("\\s+", -1)).allMatch(known::contains);
    }

    public static String padding(Collation collation) {
        return collation.padSpace() ? "PAD SPACE" : "NO PAD";
    }

    public static String sensitivity(String subject, boolean sensitive) {
        return subject + (sensitive ? "-sensitive" : "-insensitive");
    }

    public static List<String> traits(Collation collation) {
        List<String> traits = new ArrayList<>();
        collation.language().ifPresent(traits::add);
        traits.add(sensitivity("Accent", collation.accentSensitive()));
        traits.add(sensitivity("Case", collation.caseSensitive()));
        traits.add(padding(collation));
        return traits;
    }

    private static String unknown(ServerKind kind, String name) {
        String typed = Glyphs.shortened(name, 64).toLowerCase(Locale.ROOT);
        String problem = "%s has no collation '%s'".formatted(label(kind), Escapes.format(typed));
        for (ServerKind other : ServerKind.values()) {
            if (Collations.of(other).byName(name).isPresent()) {
                problem += ", though " + label(other) + " has";
            }
        }
        return Collations.of(kind).all().stream()
                .map(Collation::name)
                .sorted(Comparator.<String, Boolean>comparing(known -> !known.contains(typed))
                        .thenComparing(known -> editDistance(typed, known)))
                .limit(NEAR_NAMES)
                .collect(Collectors.joining(", ", problem + ". Near names: ", "."));
    }

    private static int editDistance(String from, String to) {
        int[] costs = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 0; i < from.length(); i++) {
            int diagonal = costs[0]++;
            for (int j = 0; j < to.length(); j++) {
                int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
                diagonal = costs[j + 1];
                costs[j + 1] = Math.min(replaced, 1 + Math.min(costs[j], diagonal));
            }
        }
        return costs[to.length()];
    }
}
