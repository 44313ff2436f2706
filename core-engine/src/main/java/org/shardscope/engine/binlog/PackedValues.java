package org.shardscope.engine.binlog;

import java.time.LocalDateTime;
import java.time.ZoneOffset;
import org.shardscope.engine.wire.PayloadReader;

/** Decimals and times, from their packed form in a row image to the server's text. Zero dates stay as they are. */
final class PackedValues {
    private static final int GROUP_DIGITS = 9;
    private static final int[] BYTES_FOR_DIGITS = {0, 1, 1, 2, 2, 3, 3, 4, 4, 4};

    private PackedValues() {}

    /** Big-endian groups of nine digits, with the first bit flipped, and all bits flipped for a negative number. */
    static String decimal(PayloadReader in, int precision, int scale) {
        int whole = precision - scale;
        byte[] packed = in.bytes(packedLength(whole) + packedLength(scale));
        boolean negative = packed[0] >= 0;
        packed[0] ^= (byte) 0x80;
        for (int i = 0; negative && i < packed.length; i++) {
            packed[i] = (byte) ~packed[i];
        }
        PayloadReader groups = new PayloadReader(packed);
        StringBuilder digits = new StringBuilder(precision + 1).append('0');
        for (int done = 0; done < precision; ) {
            int count = done == 0 && whole % GROUP_DIGITS != 0
                    ? whole % GROUP_DIGITS
                    : Math.min(GROUP_DIGITS, precision - done);
            pad(digits, bigEndian(groups, BYTES_FOR_DIGITS[count]), count);
            done += count;
        }
        int first = 0;
        while (first < whole && digits.charAt(first) == '0') {
            first++;
        }
        return (negative ? "-" : "")
                + digits.substring(first, whole + 1)
                + (scale > 0 ? "." + digits.substring(whole + 1) : "");
    }

    private static int packedLength(int digits) {
        return digits / GROUP_DIGITS * 4 + BYTES_FOR_DIGITS[digits % GROUP_DIGITS];
    }

    static String year(PayloadReader in) {
        int year = in.int1();
        return year == 0 ? "0000" : Integer.toString(1900 + year);
    }

    static String date(PayloadReader in) {
        long bits = in.fixed(3);
        return day(bits >> 9, bits >> 5 & 15, bits & 31).toString();
    }

    static String dateTime(PayloadReader in, int digits) {
        long bits = bigEndian(in, 5) - (1L << 39);
        long months = bits >> 22;
        StringBuilder text = day(months / 13, months % 13, bits >> 17 & 31).append(' ');
        clock(text, bits >> 12 & 31, bits >> 6 & 63, bits & 63);
        return withFraction(text, bigEndian(in, fractionBytes(digits)), digits);
    }

    static String timestamp(PayloadReader in, int digits) {
        long seconds = bigEndian(in, 4);
        long fraction = bigEndian(in, fractionBytes(digits));
        LocalDateTime utc = LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC);
        StringBuilder text = seconds == 0 && fraction == 0
                ? day(0, 0, 0)
                : day(utc.getYear(), utc.getMonthValue(), utc.getDayOfMonth());
        clock(text.append(' '), utc.getHour(), utc.getMinute(), utc.getSecond());
        return withFraction(text, fraction, digits);
    }

    /** The clock and its fraction are one signed number, stored with an offset. */
    static String time(PayloadReader in, int digits) {
        int fractionBits = Byte.SIZE * fractionBytes(digits);
        long signed = bigEndian(in, 3 + fractionBytes(digits)) - (1L << (23 + fractionBits));
        long bits = Math.abs(signed) >> fractionBits;
        StringBuilder text = new StringBuilder(signed < 0 ? "-" : "");
        clock(text, bits >> 12, bits >> 6 & 63, bits & 63);
        return withFraction(text, Math.abs(signed) & ((1L << fractionBits) - 1), digits);
    }

    private static int fractionBytes(int digits) {
        return (digits + 1) / 2;
    }

    /** A byte holds two digits, so an odd number of them is stored with one to spare. */
    private static String withFraction(StringBuilder text, long stored, int digits) {
        return (digits == 0 ? text : pad(text.append('.'), digits % 2 == 0 ? stored : stored / 10, digits)).toString();
    }

    private static StringBuilder day(long year, long month, long day) {
        return pad(pad(pad(new StringBuilder(), year, 4).append('-'), month, 2).append('-'), day, 2);
    }

    private static void clock(StringBuilder text, long hour, long minute, long second) {
        pad(pad(pad(text, hour, 2).append(':'), minute, 2).append(':'), second, 2);
    }

    private static StringBuilder pad(StringBuilder text, long number, int width) {
        String digits = Long.toString(number);
        return text.repeat('0', Math.max(0, width - digits.length())).append(digits);
    }

    private static long bigEndian(PayloadReader in, int width) {
        return width == 0 ? 0 : Long.reverseBytes(in.fixed(width)) >>> (Long.SIZE - Byte.SIZE * width);
    }
}
