package org.shardscope.app.ui;

import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Streams CSV in which no text becomes a formula. Text is always quoted, so NULL differs from the empty string. */
public final class CsvWriter implements Closeable {
    private static final CSVFormat QUOTED =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL_NON_NULL).get();
    private static final Pattern FORMULA_START = Pattern.compile("[\t\r\n]|\\s*[=+\\-@＝＋－＠]");
    private static final Pattern NUMBER = Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

    private final Writer out;
    private boolean rowIsEmpty = true;

    /** Writes a byte order mark, without which Excel misreads UTF-8, and the header. */
    public CsvWriter(Writer out, List<String> header) throws IOException {
        this.out = out;
        out.write('\uFEFF');
        for (String name : header) {
            text(name);
        }
        endRow();
    }

    /** Text that a spreadsheet would run gets an apostrophe before it. */
    public static String inert(String text) {
        return FORMULA_START.matcher(text).lookingAt() ? "'" + text : text;
    }

    public void text(@Nullable String text) throws IOException {
        cell(QUOTED, text == null ? null : inert(text));
    }

    /** Keeps the digits as they are. What is not a number is written as text. */
    public void number(@Nullable String digits) throws IOException {
        if (digits != null && NUMBER.matcher(digits).matches()) {
            cell(CSVFormat.RFC4180, digits);
        } else {
            text(digits);
        }
    }

    public void endRow() throws IOException {
        QUOTED.println(out);
        rowIsEmpty = true;
    }

    private void cell(CSVFormat format, @Nullable String value) throws IOException {
        format.print(value, out, rowIsEmpty);
        rowIsEmpty = false;
    }

    @Override
    public void close() throws IOException {
        out.close();
    }
}
