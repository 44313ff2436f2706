package org.shardscope.collations.table;

/**
 * Splits bytes into characters, and numbers each with a code. In a Unicode charset the code is the code point;
 * elsewhere it comes from the character's bytes.
 */
public final class Encoding {
    /** A byte that starts no character is read alone, as this code plus its value. */
    public static final int MALFORMED = 0x400000;

    private static final int EUC_THREE_BYTE_LEAD = 0x8F;
    private static final int THREE_BYTE_CODES = 0x10000;
    private static final int FOUR_BYTE_CODES = 0x20000;

    public static final Encoding BYTES = new Encoding(Form.SINGLE_BYTE, CodeTable.EMPTY);

    public enum Form {
        SINGLE_BYTE(0x100),
        /** The East Asian charsets, where a table says which sequences are characters. */
        MULTI_BYTE(FOUR_BYTE_CODES + 126 * 10 * 126 * 10),
        UTF8MB3(0x10000),
        UTF8MB4(0x110000),
        UCS2(0x10000),
        UTF16(0x110000),
        UTF16LE(0x110000),
        UTF32(0x110000);

        private final int codeLimit;

        Form(int codeLimit) {
            this.codeLimit = codeLimit;
        }

        public int codeLimit() {
            return codeLimit;
        }

        public boolean isUnicode() {
            return this != SINGLE_BYTE && this != MULTI_BYTE;
        }

        public boolean isUtf8() {
            return this == UTF8MB3 || this == UTF8MB4;
        }

        public int minBytes() {
            return switch (this) {
                case UCS2, UTF16, UTF16LE -> 2;
                case UTF32 -> 4;
                case SINGLE_BYTE, MULTI_BYTE, UTF8MB3, UTF8MB4 -> 1;
            };
        }
    }

    private final Form form;
    private final boolean utf8;
    private final CodeTable characters;

    /** Only {@link Form#MULTI_BYTE} consults {@code characters}. */
    public Encoding(Form form, CodeTable characters) {
        this.form = form;
        this.utf8 = form.isUtf8();
        this.characters = characters;
    }

    public Form form() {
        return form;
    }

    /** Reads the character at {@code at}. Take the result apart with {@link #code} and {@link #length}. */
    public int read(byte[] text, int at, int end) {
        if (utf8) {
            return readUtf8(text, at, end);
        }
        return form == Form.SINGLE_BYTE ? character(text[at] & 0xFF, 1) : readOther(text, at, end);
    }

    public static int code(int character) {
        return character >> 8;
    }

    public static int length(int character) {
        return character & 0xFF;
    }

    static int character(int code, int length) {
        return code << 8 | length;
    }

    public void write(int code, Bytes out) {
        switch (form) {
            case SINGLE_BYTE -> out.write(code);
            case MULTI_BYTE -> writeMultiByte(code, out);
            case UTF8MB3, UTF8MB4 -> writeUtf8(code, out);
            case UCS2, UTF16, UTF16LE -> {
                for (char unit : Character.toChars(code)) {
                    writeBigEndian(form == Form.UTF16LE ? Character.reverseBytes(unit) : unit, 2, out);
                }
            }
            case UTF32 -> writeBigEndian(code, 4, out);
        }
    }

    private int readUtf8(byte[] text, int at, int end) {
        int lead = text[at];
        if (lead >= 0) {
            return character(lead, 1);
        }
        lead &= 0xFF;
        if (lead >= 0xC2 && end - at >= 2 && isContinuation(text[at + 1])) {
            int second = text[at + 1] & 0x3F;
            if (lead < 0xE0) {
                return character((lead & 0x1F) << 6 | second, 2);
            }
            if (end - at >= 3 && isContinuation(text[at + 2])) {
                int code = (lead & 0x0F) << 12 | second << 6 | (text[at + 2] & 0x3F);
                if (lead < 0xF0 && code >= 0x800) {
                    return character(code, 3);
                }
                if (lead >= 0xF0 && end - at >= 4 && isContinuation(text[at + 3])) {
                    code = code << 6 | (text[at + 3] & 0x3F);
                    if (code >= 0x10000 && code < form.codeLimit) {
                        return character(code, 4);
                    }
                }
            }
        }
        return character(MALFORMED + lead, 1);
    }

    static boolean isContinuation(byte b) {
        return b < (byte) 0xC0;
    }

    private int readOther(byte[] text, int at, int end) {
        int character = -1;
        if (end - at >= form.minBytes()) {
            character = switch (form) {
                case MULTI_BYTE -> readMultiByte(text, at, end);
                case UCS2 -> character(unit(text, at), 2);
                case UTF32 -> unit(text, at) <= 0x10 ? character(unit(text, at) << 16 | unit(text, at + 2), 4) : -1;
                default -> readUtf16(text, at, end);
            };
        }
        return character >= 0 ? character : character(MALFORMED + (text[at] & 0xFF), 1);
    }

    private int readUtf16(byte[] text, int at, int end) {
        char first = unit(text, at);
        if (!Character.isSurrogate(first)) {
            return character(first, 2);
        }
        return end - at >= 4 && Character.isSurrogatePair(first, unit(text, at + 2))
                ? character(Character.toCodePoint(first, unit(text, at + 2)), 4)
                : -1;
    }

    private char unit(byte[] text, int at) {
        char unit = (char) (text[at] << 8 | (text[at + 1] & 0xFF));
        return form == Form.UTF16LE ? Character.reverseBytes(unit) : unit;
    }

    private int readMultiByte(byte[] text, int at, int end) {
        int lead = text[at] & 0xFF;
        if (characters.contains(lead)) {
            return character(lead, 1);
        }
        if (end - at >= 2 && characters.contains(unit(text, at))) {
            return character(unit(text, at), 2);
        }
        if (end - at >= 3
                && lead == EUC_THREE_BYTE_LEAD
                && characters.contains(THREE_BYTE_CODES + unit(text, at + 1))) {
            return character(THREE_BYTE_CODES + unit(text, at + 1), 3);
        }
        if (end - at >= 4) {
            int high = gb18030Half(text, at);
            int low = gb18030Half(text, at + 2);
            int code = FOUR_BYTE_CODES + high * 1260 + low;
            if (high >= 0 && low >= 0 && characters.contains(code)) {
                return character(code, 4);
            }
        }
        return -1;
    }

    /** Half of a four-byte character is a byte from 0x81 to 0xFE and then a digit. */
    private static int gb18030Half(byte[] text, int at) {
        int lead = (text[at] & 0xFF) - 0x81;
        int digit = text[at + 1] - '0';
        return lead >= 0 && lead < 126 && digit >= 0 && digit < 10 ? lead * 10 + digit : -1;
    }

    private static void writeMultiByte(int code, Bytes out) {
        if (code >= FOUR_BYTE_CODES) {
            for (int half : new int[] {(code - FOUR_BYTE_CODES) / 1260, (code - FOUR_BYTE_CODES) % 1260}) {
                out.write(0x81 + half / 10);
                out.write('0' + half % 10);
            }
        } else if (code >= THREE_BYTE_CODES) {
            out.write(EUC_THREE_BYTE_LEAD);
            writeBigEndian(code, 2, out);
        } else {
            writeBigEndian(code, code > 0xFF ? 2 : 1, out);
        }
    }

    /** The JDK's encoder will not do: MariaDB stores surrogates as characters. */
    private static void writeUtf8(int code, Bytes out) {
        if (code < 0x80) {
            out.write(code);
            return;
        }
        int continuations = code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
        out.write(0xFF80 >> continuations | code >> (6 * continuations));
        for (int i = continuations - 1; i >= 0; i--) {
            out.write(0x80 | (code >> (6 * i) & 0x3F));
        }
    }

    private static void writeBigEndian(int value, int length, Bytes out) {
        for (int i = length - 1; i >= 0; i--) {
            out.write(value >> (8 * i));
        }
    }
}
