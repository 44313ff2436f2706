package org.shardscope.app.ui;

import java.io.Closeable;
import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;

/** Streams CSV in which a spreadsheet runs no text and rewrites none as a number. Text is always quoted, so NULL differs from the empty string. */
public final class CsvWriter implements Closeable {
    private static final CSVFormat QUOTED =
            CSVFormat.RFC4180.builder().setQuoteMode(QuoteMode.ALL_NON_NULL).get();
    private static final Pattern FORMULA_START = Pattern.compile("[\t\r\n]|\\s*[=+\\-@＝＋－＠]");
    private static final Pattern NUMBER = Pattern.compile("-?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?");

    /** Such as 007, 1.10, 12E5, a card's number, and 1/2, which would become a date. */
    private static final Pattern REWRITTEN =
            Pattern.compile(" *(0\\d[\\d.]*|\\d*\\.\\d*0|\\d[\\d.]*[eE][-+]?\\d+|\\d{12,}|\\d{1,2}[-/]\\d{1,2}) *");

    /** A spreadsheet keeps 15 digits, and would make another id of a longer one. */
    private static final Pattern LONG_INTEGER = Pattern.compile("-?\\d{16,}");

    private final Writer out;
    private final boolean forSpreadsheet;
    private boolean rowIsEmpty = true;

    /** Writes a byte order mark, without which Excel misreads UTF-8, and the header. */
    public CsvWriter(Writer out, List<String> header) throws IOException {
        this(out, header, true);
    }

    private CsvWriter(Writer out, List<String> header, boolean forSpreadsheet) throws IOException {
        this.out = out;
        this.forSpreadsheet = forSpreadsheet;
        if (forSpreadsheet) {
            out.write('\uFEFF');
        }
        for (String name : header) {
            text(name);
        }
        endRow();
    }

    /** For a program to load: every value is as it was given, and there is no byte order mark. */
    public static CsvWriter exact(Writer out, List<String> header) throws IOException {
        return new CsvWriter(out, header, false);
    }

    /** A number whose last digits a spreadsheet would drop gets an apostrophe before it. */
    public static String whole(String digits) {
        return LONG_INTEGER.matcher(digits).matches() ? "'" + digits : digits;
    }

    /** Text that a spreadsheet would run or rewrite gets an apostrophe before it. */
    public static String inert(String text) {
        return FORMULA_START.matcher(text).lookingAt()
                        || REWRITTEN.matcher(text).matches()
                ? "'" + text
                : text;
    }

    public void text(@Nullable String text) throws IOException {
        cell(QUOTED, text != null && forSpreadsheet ? inert(text) : text);
    }

    /** Keeps the digits as they are. What is not a number is written as text. */
    public void number(@Nullable String digits) throws IOException {
        if (digits != null && NUMBER.matcher(digits).matches()) {
            cell(CSVFormat.RFC4180, forSpreadsheet ? whole(digits) : digits);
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
