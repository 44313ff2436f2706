package org.shardscope.collations;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.table.Bytes;
import org.shardscope.collations.table.CodeTable;
import org.shardscope.collations.table.Encoding;
import org.shardscope.collations.table.Encoding.Form;
import org.shardscope.collations.table.TableStore;

/**
 * A server's character set. As on the server, what cannot be converted becomes {@code ?}. The {@code binary}
 * charset holds no text of its own, so strings go into it, and come out of it, as UTF-8.
 */
public final class CharacterSet {
    private final ServerKind serverKind;
    private final String name;
    private final Form form;
    private final int maxBytesPerCharacter;
    private final String defaultCollation;
    private final String description;
    private final TableStore store;
    private @Nullable Tables tables;

    private record Tables(Encoding encoding, CodeTable toUnicode, CodeTable fromUnicode) {}

    CharacterSet(ServerKind serverKind, List<String> row, TableStore store) {
        this.serverKind = serverKind;
        this.name = row.get(0);
        this.form = Form.valueOf(row.get(1));
        this.maxBytesPerCharacter = Integer.parseInt(row.get(2));
        this.defaultCollation = row.get(3);
        this.description = row.get(4);
        this.store = store;
    }

    public ServerKind serverKind() {
        return serverKind;
    }

    public String name() {
        return name;
    }

    public String description() {
        return description;
    }

    public int minBytesPerCharacter() {
        return form.minBytes();
    }

    public int maxBytesPerCharacter() {
        return maxBytesPerCharacter;
    }

    public boolean isBinary() {
        return name.equals("binary");
    }

    /** True for the UTF charsets and ucs2. */
    public boolean isUnicode() {
        return form.isUnicode();
    }

    public Collation defaultCollation() {
        return Collations.of(serverKind).byName(defaultCollation).orElseThrow();
    }

    /** The charset's {@code _bin} collation. */
    public Collation binaryCollation() {
        return Collations.of(serverKind)
                .byName(isBinary() ? name : name + "_bin")
                .orElseThrow();
    }

    public boolean canEncode(int codePoint) {
        return isBinary() || codeOf(codePoint) >= 0;
    }

    public String decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    public String decode(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        if (isBinary()) {
            return new String(bytes, offset, length, UTF_8);
        }
        Encoding encoding = encoding();
        StringBuilder text = new StringBuilder(length);
        for (int at = offset, end = offset + length; at < end; ) {
            int character = encoding.read(bytes, at, end);
            int codePoint = codePointOf(Encoding.code(character));
            text.appendCodePoint(codePoint < 0 ? '?' : codePoint);
            at += Encoding.length(character);
        }
        return text.toString();
    }

    public byte[] encode(String text) {
        if (isBinary() || form == Form.UTF8MB4) {
            return text.getBytes(UTF_8);
        }
        Bytes out = new Bytes(text.length());
        text.codePoints().forEach(codePoint -> write(isSurrogate(codePoint) ? -1 : codePoint, out));
        return out.toByteArray();
    }

    public byte[] convert(byte[] bytes, CharacterSet target) {
        return convert(bytes, 0, bytes.length, target);
    }

    /**
     * As {@code CONVERT(bytes USING target)}. Bytes go to or from {@code binary} unchecked and unchanged, but for the
     * leading zeros that complete the first character of a fixed-width charset.
     */
    public byte[] convert(byte[] bytes, int offset, int length, CharacterSet target) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        int end = offset + length;
        if (name.equals(target.name) || target.isBinary()) {
            return Arrays.copyOfRange(bytes, offset, end);
        }
        if (isBinary()) {
            int zeros = Math.floorMod(-length, target.minBytesPerCharacter());
            byte[] completed = new byte[zeros + length];
            System.arraycopy(bytes, offset, completed, zeros, length);
            return completed;
        }
        Bytes out = new Bytes(length);
        Encoding encoding = encoding();
        for (int at = offset; at < end; ) {
            int character = encoding.read(bytes, at, end);
            target.write(codePointOf(Encoding.code(character)), out);
            at += Encoding.length(character);
        }
        return out.toByteArray();
    }

    /** As {@code CHAR_LENGTH}. A malformed byte counts as one character. */
    public int characterCount(byte[] bytes, int offset, int length) {
        Encoding encoding = encoding();
        int count = 0;
        for (int at = offset, end = offset + length; at < end; count++) {
            at += Encoding.length(encoding.read(bytes, at, end));
        }
        return count;
    }

    /** How many bytes the first {@code characters} characters take, as in {@code LEFT} or a prefix key. */
    public int prefixLength(byte[] bytes, int offset, int length, int characters) {
        Encoding encoding = encoding();
        int at = offset;
        for (int count = 0, end = offset + length; count < characters && at < end; count++) {
            at += Encoding.length(encoding.read(bytes, at, end));
        }
        return at - offset;
    }

    @Override
    public String toString() {
        return name;
    }

    Encoding encoding() {
        return tables().encoding();
    }

    /** The code of a character in this charset, or -1. */
    private int codeOf(int codePoint) {
        if (isUnicode()) {
            boolean refused = isSurrogate(codePoint) && !holdsSurrogates();
            return codePoint < form.codeLimit() && !refused ? codePoint : -1;
        }
        return tables().fromUnicode().value(codePoint);
    }

    private boolean holdsSurrogates() {
        return serverKind == ServerKind.MYSQL ? form == Form.UCS2 : form != Form.UTF16 && form != Form.UTF16LE;
    }

    private int codePointOf(int code) {
        if (isUnicode()) {
            return code < Encoding.MALFORMED ? code : -1;
        }
        return tables().toUnicode().value(code);
    }

    private void write(int codePoint, Bytes out) {
        int code = codePoint < 0 ? -1 : codeOf(codePoint);
        encoding().write(code < 0 ? '?' : code, out);
    }

    private static boolean isSurrogate(int codePoint) {
        return codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE;
    }

    /** Threads may race to build this; its fields are final, so any of them will do. */
    private Tables tables() {
        Tables loaded = tables;
        if (loaded == null) {
            boolean computed = isUnicode() || isBinary();
            CodeTable toUnicode = computed ? CodeTable.EMPTY : store.table(name + ".to-unicode");
            CodeTable fromUnicode = computed ? CodeTable.EMPTY : store.table(name + ".from-unicode");
            loaded = new Tables(new Encoding(form, toUnicode), toUnicode, fromUnicode);
            tables = loaded;
        }
        return loaded;
    }
}
