package org.shardscope.app.ui;

import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.NoSuchFileException;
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
}
