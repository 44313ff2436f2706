package org.shardscope.app.admin;

import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;

/** Times and lists as the administration screens word them. */
public final class Phrases {
    /** Stands for a value that does not apply. One that is not known says so. */
    public static final String NONE = "–";

    private static final int LONGEST_LIST = 6;
    private static final DateTimeFormatter MOMENT = DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss", Locale.ROOT);

    private Phrases() {}

    /** In this computer's time zone. */
    public static String moment(Instant instant) {
        return MOMENT.format(instant.atZone(ZoneId.systemDefault()));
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
