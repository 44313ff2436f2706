package org.shardscope.app.ui;

import java.util.Locale;

/** Numbers and failures as the window words them. */
public final class Words {
    private Words() {}

    /** "1 row", "2,000 rows". */
    public static String count(long count, String noun) {
        return String.format(Locale.US, "%,d %s%s", count, noun, count == 1 ? "" : "s");
    }

    public static String number(double value, int decimals) {
        return String.format(Locale.US, "%,." + decimals + "f", value);
    }

    /** Why something failed, as a sentence. */
    public static String reason(Throwable failure) {
        String message = failure.getMessage();
        String text = message == null || message.isBlank() ? failure.toString() : message.strip();
        return text.endsWith(".") ? text : text + ".";
    }
}
