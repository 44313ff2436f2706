package org.shardscope.collations;

import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.table.TableStore;

/**
 * A server's collation. Bytes are in the collation's own character set; strings are encoded into it first.
 *
 * <p>Malformed bytes are safe everywhere: each sorts after all characters, and equals only itself.
 */
public final class Collation {
    /** For {@code LIKE} with no escape character. */
    public static final int NO_ESCAPE = -1;

    private final CollationSpec spec;
    private final CharacterSet characterSet;
    private final TableStore store;
    private @Nullable Ordering ordering;
    private @Nullable LikeMatcher likeMatcher;

    Collation(CollationSpec spec, CharacterSet characterSet, TableStore store) {
        this.spec = spec;
        this.characterSet = characterSet;
        this.store = store;
    }

    public String name() {
        return spec.name();
    }

    public int id() {
        return spec.id();
    }

    public CharacterSet characterSet() {
        return characterSet;
    }

    public ServerKind serverKind() {
        return characterSet.serverKind();
    }

    /** True for PAD SPACE, where the shorter string is compared as if spaces followed it; false for NO PAD. */
    public boolean padSpace() {
        return spec.padSpace();
    }

    /** Whether this is its character set's default collation. */
    public boolean isDefault() {
        return characterSet.defaultCollation().id() == id();
    }

    /** True for {@code binary} and the {@code _bin} collations. */
    public boolean isBinary() {
        return characterSet.isBinary() || name().endsWith("_bin");
    }

    /** The English name of the language whose rules the collation follows, if it follows one. */
    public Optional<String> language() {
        return Languages.of(name());
    }

    /** False if the server takes some accented vowel as the plain one, whatever the name says. */
    public boolean accentSensitive() {
        return spec.traits().contains("accent");
    }

    public boolean caseSensitive() {
        return spec.traits().contains("case");
    }

    /** Whether the character set has hiragana and katakana, and the collation tells them apart. */
    public boolean kanaSensitive() {
        return spec.traits().contains("kana");
    }

    /** As {@code STRCMP}: -1, 0 or 1. Allocates nothing, and stops at the first difference. */
    public int compare(byte[] a, int aOffset, int aLength, byte[] b, int bOffset, int bLength) {
        return ordering().compare(a, aOffset, end(a, aOffset, aLength), b, bOffset, end(b, bOffset, bLength));
    }

    public int compare(byte[] a, byte[] b) {
        return ordering().compare(a, 0, a.length, b, 0, b.length);
    }

    public int compare(String a, String b) {
        return compare(characterSet.encode(a), characterSet.encode(b));
    }

    public Comparator<String> comparator() {
        return this::compare;
    }

    /** Equal for strings that compare equal. It is not the server's hash, and may change between releases. */
    public long hash(byte[] text, int offset, int length) {
        return ordering().hash(text, offset, end(text, offset, length));
    }

    public long hash(byte[] text) {
        return hash(text, 0, text.length);
    }

    /** As {@code WEIGHT_STRING}. It keeps trailing spaces, so it is no substitute for {@link #compare}. */
    public byte[] weightString(byte[] text, int offset, int length) {
        return ordering().weightString(text, offset, end(text, offset, length));
    }

    public byte[] weightString(byte[] text) {
        return weightString(text, 0, text.length);
    }

    public byte[] weightString(String text) {
        return weightString(characterSet.encode(text));
    }

    /** Bytes that are equal exactly when the strings compare equal. Their order means nothing. */
    public byte[] equalityKey(byte[] text, int offset, int length) {
        return ordering().equalityKey(text, offset, end(text, offset, length));
    }

    public byte[] equalityKey(byte[] text) {
        return equalityKey(text, 0, text.length);
    }

    public byte[] equalityKey(String text) {
        return equalityKey(characterSet.encode(text));
    }

    /**
     * As {@code text LIKE pattern ESCAPE escape}, which matches character by character, with no padding.
     *
     * @param escape a character, or {@link #NO_ESCAPE}
     * @throws IllegalArgumentException unless {@link #supportsEscape} holds
     */
    public boolean like(byte[] text, byte[] pattern, int escape) {
        LikeMatcher matcher = likeMatcher;
        if (matcher == null) {
            matcher = new LikeMatcher(spec, characterSet, store);
            likeMatcher = matcher;
        }
        return matcher.matches(text, pattern, escapeCode(escape));
    }

    /** False for wildcards and for characters outside ASCII, which the servers treat differently in each collation. */
    public static boolean supportsEscape(int escape) {
        return escape >= NO_ESCAPE && escape < 0x80 && escape != '%' && escape != '_';
    }

    /** With the backslash as the escape character. */
    public boolean like(byte[] text, byte[] pattern) {
        return like(text, pattern, '\\');
    }

    public boolean like(String text, String pattern) {
        return like(characterSet.encode(text), characterSet.encode(pattern));
    }

    /** The units that the text falls into, and the weights by which each is compared. */
    public Explanation explain(String text) {
        return new Explainer(ordering(), characterSet, text).explanation();
    }

    /** What decides the comparison of two strings. */
    public Comparison explain(String left, String right) {
        return new Explainer(ordering(), characterSet, left).against(new Explainer(ordering(), characterSet, right));
    }

    @Override
    public String toString() {
        return name();
    }

    private int escapeCode(int escape) {
        if (!supportsEscape(escape)) {
            throw new IllegalArgumentException("LIKE cannot take U+%04X as its escape character".formatted(escape));
        }
        // MariaDB converts the escape to a single-byte charset, so that in swe7 the backslash becomes a question mark.
        boolean converted = serverKind() == ServerKind.MARIADB && characterSet.maxBytesPerCharacter() == 1;
        return converted && escape != NO_ESCAPE && !characterSet.canEncode(escape) ? '?' : escape;
    }

    private static int end(byte[] text, int offset, int length) {
        return Objects.checkFromIndexSize(offset, length, text.length) + length;
    }

    /** Threads may race to build this; its fields are final, so any of them will do. */
    private Ordering ordering() {
        Ordering loaded = ordering;
        if (loaded == null) {
            loaded = new Ordering(spec, characterSet, store);
            ordering = loaded;
        }
        return loaded;
    }
}
