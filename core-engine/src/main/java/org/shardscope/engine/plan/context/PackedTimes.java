package org.shardscope.engine.plan.context;

/** Dates and times as integers that order as the server orders them. */
public final class PackedTimes {
    /** 5 bits of hour, 6 of minute, 6 of second and 24 of microsecond. */
    public static final int CLOCK_BITS = 41;

    /** Month 0 is a value too. */
    public static final int MONTHS = 13;

    private static final int DATE_LENGTH = 10;
    private static final int DATETIME_LENGTH = 19;

    private PackedTimes() {}

    public static int date(String text) {
        return (number(text, 0, 4) * MONTHS + number(text, 5, 7)) << 5 | number(text, 8, DATE_LENGTH);
    }

    public static long dateTime(String text) {
        int seconds = number(text, 11, 13) << 12 | number(text, 14, 16) << 6 | number(text, 17, DATETIME_LENGTH);
        int micros = text.length() == DATETIME_LENGTH ? 0 : number(text + "00000", 20, 26);
        return (long) date(text) << CLOCK_BITS | (long) seconds << 24 | micros;
    }

    public static String printDate(int packed) {
        int months = packed >> 5;
        return digits(months / MONTHS, 4) + "-" + digits(months % MONTHS, 2) + "-" + digits(packed & 31, 2);
    }

    public static String printDateTime(long packed, int fractionDigits) {
        String whole = printDate((int) (packed >> CLOCK_BITS)) + " " + digits(packed >> 36 & 31, 2) + ":"
                + digits(packed >> 30 & 63, 2) + ":" + digits(packed >> 24 & 63, 2);
        return fractionDigits == 0
                ? whole
                : whole + "." + digits(packed & 0xFF_FFFF, 6).substring(0, fractionDigits);
    }

    private static int number(String text, int from, int to) {
        return Integer.parseInt(text, from, to, 10);
    }

    private static String digits(long number, int width) {
        String text = Long.toString(number);
        return "0".repeat(width - text.length()) + text;
    }
}
