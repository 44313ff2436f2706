package org.shardscope.app.collation.text;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Makes every character visible. */
public final class Glyphs {
    private static final String SPACE = "␣";
    private static final String MARK_CARRIER = "◌";
    private static final Pattern OUTER_OR_REPEATED_SPACE = Pattern.compile("^ | \\z| (?= )|(?<= ) ");
    private static final int LONGEST_QUOTE = 40;

    /** Control, format, space and unassigned characters; then fillers, joiners and selectors, which draw nothing. */
    private static final Pattern INVISIBLE = Pattern.compile("[\\p{C}\\p{Z}\\x{34F}\\x{115F}\\x{1160}\\x{2800}\\x{3164}"
            + "\\x{FFA0}\\x{180B}-\\x{180F}\\x{FE00}-\\x{FE0F}\\x{E0100}-\\x{E01EF}]");

    private Glyphs() {}

    public static boolean isInvisible(int codePoint) {
        return INVISIBLE.matcher(Character.toString(codePoint)).matches();
    }

    /** One character on its own: itself, a mark on a dotted circle, or a short name. */
    public static String of(int codePoint) {
        return switch (codePoint) {
            case ' ' -> SPACE;
            case 0 -> "NUL";
            case '\t' -> "TAB";
            case '\n' -> "LF";
            case '\r' -> "CR";
            case 0xA0 -> "NBSP";
            case 0xAD -> "SHY";
            case 0x200B -> "ZWSP";
            case 0x200C -> "ZWNJ";
            case 0x200D -> "ZWJ";
            case 0xFEFF -> "BOM";
            default -> {
                if (isInvisible(codePoint)) {
                    yield codePoint(codePoint);
                }
                yield (isMark(codePoint) ? MARK_CARRIER : "") + Character.toString(codePoint);
            }
        };
    }

    /** Running text, with invisible characters named in brackets, and a sign for each space that could be missed. */
    public static String visible(String text) {
        String shown = OUTER_OR_REPEATED_SPACE
                .matcher(text)
                .replaceAll(SPACE)
                .codePoints()
                .mapToObj(codePoint -> codePoint != ' ' && isInvisible(codePoint)
                        ? "‹" + of(codePoint) + "›"
                        : Character.toString(codePoint))
                .collect(Collectors.joining());
        return !shown.isEmpty() && isMark(shown.codePointAt(0)) ? MARK_CARRIER + shown : shown;
    }

    /** For use in a sentence. Long text is cut short. */
    public static String quoted(String text) {
        return "“" + visible(shortened(text, LONGEST_QUOTE)) + "”";
    }

    public static String shortened(String text, int mostCharacters) {
        return text.codePointCount(0, text.length()) <= mostCharacters
                ? text
                : text.substring(0, text.offsetByCodePoints(0, mostCharacters)) + "…";
    }

    public static String codePoint(int codePoint) {
        return String.format(Locale.ROOT, "U+%04X", codePoint);
    }

    /** As in "U+00DF LATIN SMALL LETTER SHARP S". */
    public static String fullName(int codePoint) {
        return codePoint(codePoint) + " " + Objects.requireNonNullElse(Character.getName(codePoint), "UNASSIGNED");
    }

    /** As in "ő (U+0151)". */
    public static String withCodePoint(int codePoint) {
        String glyph = of(codePoint);
        return glyph.equals(codePoint(codePoint)) ? glyph : glyph + " (" + codePoint(codePoint) + ")";
    }

    private static boolean isMark(int codePoint) {
        int type = Character.getType(codePoint);
        return type == Character.NON_SPACING_MARK || type == Character.ENCLOSING_MARK;
    }
}
