package org.shardscope.app.bulk.load;

import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import com.google.common.base.Strings;
import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javafx.scene.text.Text;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.apache.commons.csv.QuoteMode;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.CsvWriter;
import org.shardscope.app.ui.Words;

/** CSV or TSV, with its separator and its header found by the names of the table's columns. */
final class DelimitedFile implements RowFile {
    private static final int HEADER_WITHIN_ROWS = 20;
    private static final Pattern ESCAPE = Pattern.compile("\\\\([\\\\tnr0])");

    /** {@code rowsBefore} are above the header, such as a title. */
    record Layout(CSVFormat format, int rowsBefore, List<String> names, boolean marked) {
        /** The row of the first few that names the most columns, or else has the most cells, under any separator. */
        static Layout of(Text text, boolean marked, Predicate<String> isColumn) throws IOException {
            List<Layout> candidates = new ArrayList<>();
            for (char separator : ",;\t|".toCharArray()) {
                CSVFormat format = CSVFormat.RFC4180
                        .builder()
                        .setDelimiter(separator)
                        .setQuoteMode(QuoteMode.ALL_NON_NULL)
                        .get();
                try (CSVParser parser =
                        format.builder().setIgnoreSurroundingSpaces(false).get().parse(text.open())) {
                    parser.stream().limit(HEADER_WITHIN_ROWS).forEach(row -> candidates.add(of(format, row, marked)));
                } catch (UncheckedIOException _) {
                    // Quotes make no sense under this separator. If they do under none, reading the rows says where.
                }
            }
            return candidates.stream()
                    .filter(layout -> layout.names().stream().anyMatch(name -> !name.isEmpty()))
                    .max(Comparator.comparingLong((Layout layout) ->
                                    layout.names().stream().filter(isColumn).count())
                            .thenComparingLong(
                                    layout -> layout.names().stream().anyMatch(isColumn) ? -layout.rowsBefore() : 0)
                            .thenComparingLong(layout -> layout.names().stream()
                                    .filter(name -> !name.isEmpty())
                                    .count()))
                    .orElseThrow(() -> new IOException("The file has no header that names its columns."));
        }

        private static Layout of(CSVFormat format, CSVRecord header, boolean marked) {
            List<String> cells = header.stream().map(Strings::nullToEmpty).toList();
            boolean spaced = cells.size() > 1 && cells.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
            return new Layout(
                    format.builder().setIgnoreSurroundingSpaces(spaced).get(),
                    (int) header.getRecordNumber() - 1,
                    cells.stream()
                            .map(String::strip)
                            .map(name -> spaced ? CharMatcher.is('"').trimFrom(name) : name)
                            .toList(),
                    marked);
        }
    }

    private final Text text;
    private final Layout layout;
    private final List<CSVParser> parsers = new ArrayList<>();
    private final Iterator<CSVRecord> rows;
    /** A parser tells quoted from bare only for the one word that it takes for NULL, so each word has its own. */
    private final Map<String, PeekingIterator<CSVRecord>> byNullWord = new HashMap<>();

    private final long headerLine;
    private @Nullable String[] cells = new String[0];
    private long rowNumber;
    private long line;
    private long emptyRows;
    private boolean keepsRowsOfNulls;

    DelimitedFile(Text text, Layout layout) throws IOException {
        this.text = text;
        this.layout = layout;
        rows = parse(layout.format());
        Iterators.advance(rows, layout.rowsBefore());
        headerLine = parsers.getFirst().getCurrentLineNumber() + 1;
        Iterators.advance(rows, 1);
    }

    private Iterator<CSVRecord> parse(CSVFormat format) throws IOException {
        parsers.add(format.parse(text.open()));
        return parsers.getLast().iterator();
    }

    @Override
    public List<String> names() {
        return layout.names();
    }

    @Override
    public boolean pointIsUsual() {
        // A spreadsheet's Unicode text has tabs in every country.
        String separator = layout.format().getDelimiterString();
        return !separator.equals(";") && !(separator.equals("\t") && layout.marked());
    }

    /** A spreadsheet pads a sheet with such lines. It quotes no plain name, as an export does, where each line is a row. */
    @Override
    public void expectRowsOfNulls() throws IOException {
        try (BufferedReader start = text.open()) {
            keepsRowsOfNulls = layout.rowsBefore() == 0 && start.read() == '"';
        }
    }

    @Override
    public boolean next() throws IOException, BadValue {
        while (true) {
            line = parsers.getFirst().getCurrentLineNumber() + 1;
            try {
                if (!rows.hasNext()) {
                    return false;
                }
            } catch (UncheckedIOException e) {
                throw e.getCause() instanceof CSVException
                        ? new IOException(
                                "Line " + line + " has a quote that is not closed, or text after a closing quote.", e)
                        : requireNonNull(e.getCause());
            }
            CSVRecord row = rows.next();
            cells = row.values();
            rowNumber = row.getRecordNumber();
            if (!isEmptyRow() || (keepsRowsOfNulls && cells.length == names().size())) {
                checkShape();
                return true;
            }
            emptyRows++;
        }
    }

    private boolean isEmptyRow() {
        for (String cell : cells) {
            if (cell != null && !(cells.length == 1 && names().size() > 1 && cell.isBlank())) {
                return false;
            }
        }
        return true;
    }

    private void checkShape() throws BadValue {
        boolean repeatsHeader = true;
        for (int i = 0; i < Math.max(cells.length, names().size()); i++) {
            String name = i < names().size() ? names().get(i) : "";
            if (i < cells.length ? i >= names().size() && !written(i).isEmpty() : !name.isEmpty()) {
                throw new BadValue(
                        "has " + Words.count(cells.length, "value") + ", and the header has " + names().size());
            }
            repeatsHeader = repeatsHeader && written(i).equals(name);
        }
        BadValue.unless(!repeatsHeader || names().size() == 1, "repeats the header");
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public String written(int cell) {
        return cell < cells.length ? Strings.nullToEmpty(cells[cell]) : "";
    }

    @Override
    public String literal(int index, TargetColumn column, Interpretation readings) throws IOException, BadValue {
        String cell = index < cells.length ? cells[index] : null;
        if (cell == null) {
            return column.blank();
        }
        boolean free = column.holdsAnyText();
        if ((cell.equals("NULL") || cell.equals("\\N")) && isBare(index, cell)) {
            return column.literal(!free || readings.ask(Doubt.NULLS) ? null : cell);
        }
        if (cell.startsWith("'")
                && (!free
                        || (layout.marked()
                                && CsvWriter.inert(cell.substring(1)).equals(cell)
                                && !readings.ask(Doubt.APOSTROPHES)))) {
            return column.literal(cell.substring(1));
        }
        if (cell.indexOf('\\') >= 0
                && layout.format().getDelimiterString().equals("\t")
                && ESCAPE.matcher(cell).find()
                && !readings.ask(Doubt.BACKSLASHES)) {
            return column.literal(ESCAPE.matcher(cell)
                    .replaceAll(found -> Matcher.quoteReplacement(found.group().translateEscapes())));
        }
        return column.literal(cell);
    }

    private boolean isBare(int index, String word) throws IOException {
        PeekingIterator<CSVRecord> twin = byNullWord.get(word);
        if (twin == null) {
            twin = Iterators.peekingIterator(
                    parse(layout.format().builder().setNullString(word).get()));
            byNullWord.put(word, twin);
        }
        while (twin.peek().getRecordNumber() < rowNumber) {
            twin.next();
        }
        return twin.peek().get(index) == null;
    }

    @Override
    public List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (headerLine > 1) {
            notes.add("The header is line " + headerLine + ", and what is above it is left out.");
        }
        if (emptyRows > 0) {
            notes.add(Words.count(emptyRows, "empty line") + " left out.");
        }
        return notes;
    }

    @Override
    public void close() throws IOException {
        for (CSVParser parser : parsers) {
            parser.close();
        }
    }
}
