package org.shardscope.app.collation.text;

import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Backslash escapes, by which any character can be typed. */
public final class Escapes {
    public static final String HINT = "\\t \\n \\r \\0 \\s \\\\ \\u00AD \\u{1F600}";

    private static final Pattern ESCAPE =
            Pattern.compile("\\\\(?:u(\\p{XDigit}{4})|u\\{(\\p{XDigit}{1,6})}|(.?))", Pattern.DOTALL);

    private Escapes() {}

    /** Throws {@link IllegalArgumentException}, with a message for the user, for an escape that means nothing. */
    public static String parse(String typed) {
        String text = ESCAPE.matcher(typed).replaceAll(escape -> Matcher.quoteReplacement(meaning(escape)));
        text.codePoints()
                .filter(codePoint -> Character.getType(codePoint) == Character.SURROGATE)
                .findFirst()
                .ifPresent(half -> {
                    throw new IllegalArgumentException(
                            Glyphs.codePoint(half) + " is half of a surrogate pair, not a character.");
                });
        return text;
    }

    /** The inverse of {@link #parse}. The result holds no control character, so it is safe in a terminal. */
    public static String format(String text) {
        return escapeInvisible(text.replace("\\", "\\\\"));
    }

    /** Leaves plain spaces, and the escapes that are already there. */
    public static String escapeInvisible(String typed) {
        StringBuilder escaped = new StringBuilder();
        typed.codePoints()
                .forEach(codePoint -> escaped.append(
                        codePoint != ' ' && Glyphs.isInvisible(codePoint)
                                ? escape(codePoint)
                                : Character.toString(codePoint)));
        return escaped.toString();
    }

    private static String escape(int codePoint) {
        return switch (codePoint) {
            case '\t' -> "\\t";
            case '\n' -> "\\n";
            case '\r' -> "\\r";
            case 0 -> "\\0";
            default ->
                Character.isBmpCodePoint(codePoint)
                        ? String.format(Locale.ROOT, "\\u%04X", codePoint)
                        : String.format(Locale.ROOT, "\\u{%X}", codePoint);
        };
    }

    private static String meaning(MatchResult escape) {
        String digits = escape.group(1) != null ? escape.group(1) : escape.group(2);
        if (digits != null) {
            int codePoint = Integer.parseInt(digits, 16);
            if (!Character.isValidCodePoint(codePoint)) {
                throw new IllegalArgumentException(escape.group() + " is past U+10FFFF, the last code point.");
            }
            return Character.toString(codePoint);
        }
        return switch (escape.group(3)) {
            case "t" -> "\t";
            case "n" -> "\n";
            case "r" -> "\r";
            case "0" -> "\0";
            case "s" -> " ";
            case "\\" -> "\\";
            case "u" -> throw new IllegalArgumentException("\\u takes four hex digits, or up to six in braces.");
            default ->
                throw new IllegalArgumentException(escape.group() + " is not an escape. Write \\\\ for a backslash.");
        };
    }
}
