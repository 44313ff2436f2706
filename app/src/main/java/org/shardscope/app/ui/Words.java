package org.shardscope.app.ui;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Numbers, times, lists and failures as the window words them. */
public final class Words {
    /** Stands for a value that does not apply. One that is not known says so. */
    public static final String NONE = "–";

    private static final int LONGEST_LIST = 6;
    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

    private Words() {}

    /** "1 row", "2,000 rows". */
    public static String count(long count, String noun) {
        return String.format(Locale.US, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    public static String number(double value, int decimals) {
        return String.format(Locale.US, "%,." + decimals + "f", value);
    }

    /** "2,000". */
    public static String whole(long value) {
        return String.format(Locale.US, "%,d", value);
    }

    /** A measured time, as exact as its size deserves: "0.25 ms", "40 ms", "1.5 s", "12 min". */
    public static String elapsed(Duration time) {
        double milliseconds = time.toNanos() / 1e6;
        if (milliseconds < 1_000) {
            return number(milliseconds, milliseconds < 10 ? 2 : 0) + " ms";
        }
        if (time.toMinutes() < 10) {
            return number(milliseconds / 1_000, 1) + " s";
        }
        return time.toHours() < 10 ? time.toMinutes() + " min" : whole(time.toHours()) + " h";
    }

    /** Why something failed, as a sentence. */
    public static String reason(Throwable failure) {
        String message =
                switch (failure) {
                    // The message of these is the bare path.
                    case NoSuchFileException e -> e.getFile() + " does not exist";
                    case AccessDeniedException e -> "There is no permission to use " + e.getFile();
                    case FileAlreadyExistsException e -> e.getFile() + " exists already";
                    default -> failure.getMessage();
                };
        String text = message == null || message.isBlank() ? failure.toString() : message.strip();
        return text.endsWith(".") ? text : text + ".";
    }

    /** In this computer's time zone. */
    public static String moment(Instant instant) {
        return MOMENT.format(instant.atZone(ZoneId.systemDefault()));
    }

    /** Without the date if that is today. */
    public static String recent(Instant instant) {
        return moment(instant).replace(LocalDate.now(ZoneId.systemDefault()) + " ", "");
    }

    /** "45 s", "3 min 20 s", "2 h 5 min", "3 d 4 h". */
    public static String span(Duration span) {
        if (span.toMinutes() == 0) {
            return span.toSeconds() + " s";
        }
        if (span.toHours() == 0) {
            return span.toMinutes() + " min " + span.toSecondsPart() + " s";
        }
        return span.toDays() == 0
                ? span.toHours() + " h " + span.toMinutesPart() + " min"
                : span.toDays() + " d " + span.toHoursPart() + " h";
    }

    /** A period or a limit, in the largest unit that it fills: "250 ms", "1.5 min", "7 d". */
    public static String period(Duration period) {
        long millis = period.toMillis();
        List<String> units = List.of("ms", "s", "min", "h", "d");
        long[] sizes = {1, 1000, 60_000, 3_600_000, 86_400_000};
        int unit = (int)
                Arrays.stream(sizes).skip(1).filter(size -> size <= millis).count();
        long tenths = Math.round(10.0 * millis / sizes[unit]);
        return number(tenths / 10.0, tenths % 10 == 0 ? 0 : 1) + " " + units.get(unit);
    }

    /** How long ago, and zero if the clocks disagree. */
    public static String age(Instant instant) {
        Duration age = Duration.between(instant, Instant.now());
        return span(age.isNegative() ? Duration.ZERO : age);
    }

    /** "-40, 40-80", or the first few "and 250 more". */
    public static String list(Collection<String> items) {
        String first = items.stream().limit(LONGEST_LIST).collect(Collectors.joining(", "));
        return items.size() > LONGEST_LIST ? first + " and " + (items.size() - LONGEST_LIST) + " more" : first;
    }

    public static String oneLine(String text) {
        return text.strip().replaceAll("\\s+", " ");
    }
}
