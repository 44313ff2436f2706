package org.shardscope.app.sqltext;

import java.util.regex.Pattern;

/** Servers' error messages, made fit for the audit log, the history and notifications, where no customer's values belong. */
public final class ErrorTexts {
    private static final Pattern VALUE =
            Pattern.compile("(?s)(Duplicate entry|value:) '(?:.*'(?= for (?:key|column) )|.*)");
    private static final Pattern STATEMENT = Pattern.compile("(?s)(Query:|during query:|Sql:) .*");
    private static final int LONGEST = 600;

    private ErrorTexts() {}

    public static String withoutValues(String error) {
        return VALUE.matcher(withoutStatement(error)).replaceAll("$1 '…'");
    }

    /** A tablet quotes the whole statement that failed. */
    public static String withoutStatement(String error) {
        return STATEMENT.matcher(error).replaceFirst("$1 …");
    }

    /** As {@link #withoutValues}, on one line, and of a length that a notification can take. */
    public static String brief(String error) {
        String text = withoutValues(error).replaceAll("\\s+", " ").strip();
        return text.length() > LONGEST ? text.substring(0, LONGEST) + "…" : text;
    }
}
