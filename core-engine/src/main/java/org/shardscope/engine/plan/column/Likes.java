package org.shardscope.engine.plan.column;

import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.shardscope.collations.Collation;
import org.shardscope.engine.plan.column.Term.Quoted;
import org.shardscope.engine.plan.column.Term.Text;

/** LIKE under a collation. The column store's own is used for ASCII where it agrees, since a call to Java is slow. */
final class Likes {
    private enum Ascii {
        EXACT,
        IGNORES_CASE,
        OTHER
    }

    private static final Pattern SIMPLE = Pattern.compile("[ -\\[\\]-~]*");
    private static final Map<Collation, Ascii> BEHAVIOUR = new ConcurrentHashMap<>();

    private Likes() {}

    static String like(Text text, Quoted pattern) {
        Collation collation = text.collation();
        String inJava = "collated_like(%s, %s, %s)"
                .formatted(text.sql(), Comparisons.text(pattern, collation).sql(), collation.id());
        Ascii ascii = SIMPLE.matcher(pattern.literal().value()).matches()
                ? BEHAVIOUR.computeIfAbsent(collation, Likes::probe)
                : Ascii.OTHER;
        if (ascii == Ascii.OTHER) {
            return inJava;
        }
        String own = ascii == Ascii.EXACT
                ? text.sql() + " LIKE " + pattern.sql()
                : "lower(" + text.sql() + ") LIKE " + pattern.sql().toLowerCase(Locale.ROOT);
        return "CASE WHEN strlen(%1$s) = length(%1$s) THEN %2$s ELSE %3$s END".formatted(text.sql(), own, inJava);
    }

    /** LIKE goes character by character, so pairs of characters tell all. */
    private static Ascii probe(Collation collation) {
        boolean exact = true;
        boolean ignoresCase = true;
        for (char wanted = ' '; wanted <= '~'; wanted++) {
            for (char found = 0; found < 128 && "%_\\".indexOf(wanted) < 0; found++) {
                boolean matches = collation.like(String.valueOf(found), String.valueOf(wanted));
                exact &= matches == (found == wanted);
                ignoresCase &= matches == (Character.toLowerCase(found) == Character.toLowerCase(wanted));
            }
        }
        return exact ? Ascii.EXACT : ignoresCase ? Ascii.IGNORES_CASE : Ascii.OTHER;
    }
}
