package org.shardscope.app.bulk.load;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.CharMatcher;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.Month;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardscope.app.ui.Words;
import org.shardscope.client.sql.ServerZone;

/** Reads dates and times in their usual spellings, and refuses each of which its column would drop a part. */
final class TimeCells {
    private static final String TIME =
            "(?<h>\\d{1,3}):(?<min>[0-5]\\d)(?::(?<s>[0-5]\\d)(?:[.,](?<f>\\d+))?)?(?:\\h?(?<half>[AaPp])[Mm])?";
    private static final Pattern SPAN = Pattern.compile("(?<sign>-?)" + TIME);
    private static final Pattern MOMENT = Pattern.compile(
            "(?<a>\\d{1,4}|[A-Za-z]{3,9})(?<mark>[-/. ]) ?(?<b>\\d{1,2}|[A-Za-z]{3,9})(?:\\k<mark>|, ) ?(?<c>\\d{1,4})"
                    + "(?:(?:T|,? +)" + TIME + " ?(?<zone>Z|UTC|[+-]\\d\\d(?::?\\d\\d)?)?)?");
    private static final String NO_DATE = "is not a date such as 2025-04-30";
    private static final String ZERO_DATE = "0000-00-00";
    private static final String MIDNIGHT = "00:00:00";
    private static final String LAST_PLAIN_DATE = "9999-12-28";
    private static final String LAST_PLAIN = LAST_PLAIN_DATE + " 23:59:59";
    private static final String LONGEST_SPAN = "838:59:59";

    /** The server's time zone, and its last TIMESTAMP in seconds since the epoch. */
    record StampRange(ServerZone zone, long lastSecond) {}

    private final Interpretation readings;
    private final StampRange stamps;
    private boolean inUtc;
    private boolean repeated;

    TimeCells(Interpretation readings, StampRange stamps) {
        this.readings = readings;
        this.stamps = stamps;
    }

    /** Begins a row, whose TIMESTAMPs are to be written in UTC or in the server's zone. */
    void beginRow(boolean utc) {
        inUtc = utc;
        repeated = false;
    }

    /** Whether the row has a moment that the server's zone cannot spell, as its clocks repeat that hour. */
    boolean needsUtc() {
        return repeated;
    }

    String span(String text, int decimals) throws BadValue {
        Matcher parts = SPAN.matcher(text);
        BadValue.unless(parts.matches(), "is not a time such as 14:05:00");
        String time = time(parts) + fraction(parts, decimals);
        BadValue.unless(time.indexOf(':') < 3 || time.compareTo(LONGEST_SPAN) <= 0, "is beyond " + LONGEST_SPAN);
        return "'" + parts.group("sign") + time + "'";
    }

    /** {@code type} is date, datetime or timestamp. */
    String moment(String text, String type, int decimals) throws BadValue {
        if (isPlain(text, type.equals("date") ? LAST_PLAIN_DATE : LAST_PLAIN)) {
            return type.equals("timestamp") ? stamp(text, "") : "'" + text + "'";
        }
        Matcher parts = MOMENT.matcher(text);
        BadValue.unless(parts.matches(), NO_DATE);
        String date = date(parts);
        boolean timed = parts.group("h") != null;
        String time = timed ? time(parts) : MIDNIGHT;
        BadValue.unless(time.indexOf(':') == 2 && time.compareTo("24") < 0, "has no such hour");
        if (type.equals("date")) {
            BadValue.unless(
                    time.equals(MIDNIGHT) && fraction(parts, Integer.MAX_VALUE).isEmpty(),
                    "has a time, which a DATE would drop");
            return "'" + date + "'";
        }
        String fraction = fraction(parts, decimals);
        String zone = parts.group("zone");
        if (zone != null && (type.equals("timestamp") || readings.ask(Doubt.ZONES))) {
            return zoned(date + " " + time, zone, fraction, type);
        }
        return type.equals("timestamp") ? stamp(date + " " + time, fraction) : "'" + date + " " + time + fraction + "'";
    }

    /** Most values are written as a server writes them and need no calendar, so they are spared the pattern. */
    private static boolean isPlain(String text, String last) {
        boolean plain = text.length() == last.length();
        for (int i = 0; plain && i < last.length(); i++) {
            char c = text.charAt(i);
            plain = (last.charAt(i) >= '0' && last.charAt(i) <= '9') ? (c >= '0' && c <= '9') : c == last.charAt(i);
        }
        for (int i = "9999-".length(); plain && i < last.length(); i += 3) {
            plain = pairAt(text, i) <= pairAt(last, i);
        }
        return plain;
    }

    private static int pairAt(String digits, int at) {
        return (digits.charAt(at) - '0') * 10 + digits.charAt(at + 1) - '0';
    }

    /** {@code time} is as a server writes it. */
    private static long secondsOf(String time) throws BadValue {
        BadValue.unless(pairAt(time, 5) > 0 && pairAt(time, 8) > 0, NO_DATE);
        return LocalDateTime.of(
                        pairAt(time, 0) * 100 + pairAt(time, 2),
                        pairAt(time, 5),
                        pairAt(time, 8),
                        pairAt(time, 11),
                        pairAt(time, 14),
                        pairAt(time, 17))
                .toEpochSecond(ZoneOffset.UTC);
    }

    private static String written(long seconds) {
        return DateTimeFormatter.ISO_LOCAL_DATE_TIME
                .format(LocalDateTime.ofEpochSecond(seconds, 0, ZoneOffset.UTC))
                .replace('T', ' ');
    }

    private String stamp(String local, String fraction) throws BadValue {
        if (local.equals(ZERO_DATE + " " + MIDNIGHT) && fraction.isEmpty()) {
            return "'" + local + "'";
        }
        long[] moments = stamps.zone().momentsOf(secondsOf(local));
        BadValue.unless(moments.length > 0, "is a time that the server's clocks skip");
        long second = moments[moments.length == 1 || readings.ask(Doubt.REPEATED) ? 0 : 1];
        requireStamp(second);
        repeated |= moments.length > 1;
        return "'" + (inUtc ? written(second) : local) + fraction + "'";
    }

    private String zoned(String local, String zone, String fraction, String type) throws BadValue {
        long second;
        try {
            second = secondsOf(local)
                    - ZoneOffset.of(zone.equals("UTC") ? "Z" : zone).getTotalSeconds();
        } catch (DateTimeException _) {
            throw new BadValue(NO_DATE);
        }
        if (type.equals("timestamp")) {
            requireStamp(second);
            long onServer = stamps.zone().localAt(second);
            repeated |= stamps.zone().momentsOf(onServer).length > 1;
            second = inUtc ? second : onServer;
        }
        String time = written(second);
        BadValue.unless(time.length() == LAST_PLAIN.length(), NO_DATE);
        return "'" + time + fraction + "'";
    }

    private void requireStamp(long second) throws BadValue {
        if (second < 1 || second > stamps.lastSecond()) {
            throw new BadValue("is not from " + written(stamps.zone().localAt(1)) + " to "
                    + written(stamps.zone().localAt(stamps.lastSecond())));
        }
    }

    private String date(Matcher parts) throws BadValue {
        String a = parts.group("a");
        String b = parts.group("b");
        String c = parts.group("c");
        if (a.length() == 4 && !isName(a)) {
            BadValue.unless(c.length() <= 2, NO_DATE);
            return date(a, month(b), c);
        }
        BadValue.unless(c.length() == 4, "needs a year of four digits");
        BadValue.unless(!(isName(a) && isName(b)) && (isName(a) || a.length() <= 2), NO_DATE);
        boolean dayFirst = isName(b);
        if (!isName(a) && !isName(b)) {
            int first = Integer.parseInt(a);
            int second = Integer.parseInt(b);
            BadValue.unless(Math.min(first, second) >= 1 && Math.min(first, second) <= 12, NO_DATE);
            dayFirst = first > 12 || first == second;
            if (Math.max(first, second) > 12) {
                readings.witness(Doubt.DATES, dayFirst);
            } else if (first != second) {
                dayFirst = readings.ask(Doubt.DATES);
            }
        }
        return dayFirst ? date(c, month(b), a) : date(c, month(a), b);
    }

    /** A server can store a month or a day of 0. */
    private static String date(String year, int month, String dayText) throws BadValue {
        int day = Integer.parseInt(dayText);
        BadValue.unless(
                month <= 12
                        && day
                                <= (month == 0
                                        ? 31
                                        : YearMonth.of(Integer.parseInt(year), month)
                                                .lengthOfMonth()),
                "is not a day of the calendar");
        return year + "-" + twoDigits(month) + "-" + twoDigits(day);
    }

    private static boolean isName(String part) {
        return part.charAt(0) > '9';
    }

    private static int month(String part) throws BadValue {
        if (!isName(part)) {
            return Integer.parseInt(part);
        }
        return Stream.of(Month.values())
                .filter(month -> month.name().startsWith(part.toUpperCase(Locale.ROOT)))
                .findFirst()
                .orElseThrow(() -> new BadValue(NO_DATE))
                .getValue();
    }

    private static String time(Matcher parts) throws BadValue {
        int hour = Integer.parseInt(parts.group("h"));
        String half = parts.group("half");
        if (half != null) {
            BadValue.unless(hour >= 1 && hour <= 12, "has no such hour");
            hour = hour % 12 + (half.equalsIgnoreCase("p") ? 12 : 0);
        }
        return twoDigits(hour) + ":" + parts.group("min") + ":" + requireNonNullElse(parts.group("s"), "00");
    }

    private static String fraction(Matcher parts, int decimals) throws BadValue {
        String digits = CharMatcher.is('0').trimTrailingFrom(requireNonNullElse(parts.group("f"), ""));
        if (digits.length() > decimals) {
            throw new BadValue(
                    "would be rounded to " + (decimals == 0 ? "whole seconds" : Words.count(decimals, "decimal")));
        }
        return digits.isEmpty() ? "" : "." + digits;
    }

    private static String twoDigits(int number) {
        return number < 10 ? "0" + number : Integer.toString(number);
    }
}
