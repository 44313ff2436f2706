package org.shardscope.app.monitor.series;

import java.util.regex.Pattern;

/** Servers' error messages, made fit for the history and for notifications, where no customer's values belong. */
public final class ErrorTexts {
    private static final Pattern VALUE =
            Pattern.compile("(?s)(Duplicate entry|value:) '(?:.*'(?= for (?:key|column) )|.*)");
    private static final Pattern STATEMENT = Pattern.compile("(?s)(Query:|during query:|Sql:) .*");
    private static final int LONGEST = 600;

    private ErrorTexts() {}

    public static String withoutValues(String error) {
        String text =
                VALUE.matcher(STATEMENT.matcher(error).replaceFirst("$1 …")).replaceAll("$1 '…'");
        text = text.replaceAll("\\s+", " ").strip();
        return text.length() > LONGEST ? text.substring(0, LONGEST) + "…" : text;
    }
}
