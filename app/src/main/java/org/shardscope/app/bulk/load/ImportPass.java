package org.shardscope.app.bulk.load;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.bulk.BulkTable;
import org.shardscope.app.ui.Words;
import org.shardscope.client.schema.TableStructure.Column;

/** One reading of a file, which gives each row as SQL and collects what is wrong with it. */
final class ImportPass implements Closeable {
    private static final int PROBLEMS_KEPT = 10;
    private static final int VALUES_SHOWN = 4;
    private static final int CHARS_SHOWN = 40;

    /** What a pass must know of the cluster. Where {@code zeroAsksSequence}, the gateway gives an id of 0 the next id. */
    record Limits(TimeCells.StampRange stamps, long packetBytes, boolean zeroAsksSequence, boolean sequencesUnknown) {}

    private final RowFile file;
    private final Interpretation readings;
    private final Limits limits;
    private final TimeCells times;
    private final List<ImportCheck.FileColumn> columns = new ArrayList<>();
    /** For each of the file's columns, unless it is skipped. */
    private final List<Optional<TargetColumn>> targets = new ArrayList<>();

    private final List<String> problems = new ArrayList<>();
    private final List<String> notes = new ArrayList<>();
    private final StringBuilder values = new StringBuilder();
    private long toSkip;
    private long problemCount;
    private long rows;
    private int cell;
    private boolean ended;

    ImportPass(ImportSource source, BulkTable table, Limits limits, ImportOptions options, Interpretation readings)
            throws IOException {
        file = source.rows();
        this.readings = readings;
        this.limits = limits;
        toSkip = options.skip();
        readings.locateBy(this::place);
        NumberCells numbers = new NumberCells(readings, file.pointIsUsual());
        times = new TimeCells(readings, limits.stamps());
        for (String name : file.names()) {
            String shown = name.isEmpty() ? "column " + (columns.size() + 1) : name;
            String said = options.mapping().get(shown);
            Optional<Column> named =
                    said == null ? columnSpelt(table, name) : table.structure().column(said);
            Optional<Column> filled = named.filter(column -> column.generation().isEmpty());
            if (named.isPresent() && filled.isEmpty()) {
                notes.add(shown + " is left out, as the server computes it.");
            } else if (named.isEmpty() && (said == null ? !name.isEmpty() : !said.isEmpty())) {
                problem("%s has no column %s. Say where it goes, or skip it."
                        .formatted(table.name(), requireNonNullElse(said, name)));
            } else if (filled.isPresent() && targetNames().contains(filled.get().name())) {
                problem("Two of the file's columns go to " + filled.get().name() + ".");
            }
            columns.add(new ImportCheck.FileColumn(
                    shown,
                    filled.map(Column::name)
                            .or(() -> Optional.of("").filter(_ -> named.isPresent() || "".equals(said))),
                    new ArrayList<>()));
            targets.add(filled.map(column -> new TargetColumn(table, column, numbers, times, limits)));
        }
        options.mapping().keySet().stream()
                .filter(name ->
                        columns.stream().noneMatch(column -> column.name().equals(name)))
                .forEach(name -> notes.add("The file has no column " + name + "."));
        checkMissing(table);
        if (targets.stream().flatMap(Optional::stream).allMatch(TargetColumn::isNullable)) {
            file.expectRowsOfNulls();
        }
    }

    /** Spreadsheets have "Order date" for order_date. */
    static Optional<Column> columnSpelt(BulkTable table, String name) {
        return table.structure()
                .column(name)
                .or(() -> table.structure().column(CharMatcher.anyOf(" -").replaceFrom(name, '_')));
    }

    private void checkMissing(BulkTable table) {
        List<String> given = targetNames();
        List<String> missing = table.structure().columns().stream()
                .filter(column -> !given.contains(column.name()) && TargetColumn.isRequired(table, column, limits))
                .map(Column::name)
                .toList();
        if (!missing.isEmpty() && !columns.isEmpty()) {
            problem("Nothing goes to %s, which %s no default."
                    .formatted(Words.list(missing), missing.size() == 1 ? "has" : "have"));
        } else if (given.isEmpty() && !columns.isEmpty()) {
            problem("None of the file's columns goes to " + table.name() + ".");
        }
        if (limits.zeroAsksSequence()) {
            table.structure().columns().stream()
                    .filter(column -> given.contains(column.name())
                            && table.vschema().isPresent()
                            && TargetColumn.isSequenced(table, column, limits))
                    .forEach(column -> notes.add(
                            "The sequence of %s does not move past the file's ids, and may hand them out again."
                                    .formatted(column.name())));
        }
    }

    List<String> targetNames() {
        return targets.stream()
                .flatMap(Optional::stream)
                .map(TargetColumn::name)
                .toList();
    }

    /** Reads a row, good or bad. False at the end. */
    boolean next() throws IOException {
        try {
            boolean skipped;
            do {
                skipped = toSkip-- > 0;
                ended = !file.next();
            } while (skipped && !ended);
            if (ended) {
                return false;
            }
            readCells(false);
            if (times.needsUtc() && isSound()) {
                readCells(true);
            }
            // The margin is for the rest of the statement.
            BadValue.unless(
                    values.length() * 3L < limits.packetBytes()
                            || Utf8.encodedLength(values) < limits.packetBytes() - 10_000,
                    "is larger than the server's max_allowed_packet");
        } catch (BadValue bad) {
            problem("Line " + line() + " " + bad.getMessage() + ".");
        }
        rows++;
        return true;
    }

    private void readCells(boolean inUtc) throws IOException {
        values.setLength(0);
        times.beginRow(inUtc);
        for (cell = 0; cell < targets.size(); cell++) {
            readCell();
        }
    }

    private void readCell() throws IOException {
        Optional<TargetColumn> target = targets.get(cell);
        ImportCheck.FileColumn column = columns.get(cell);
        String literal = "";
        long unanswered = readings.unanswered();
        try {
            if (target.isPresent()) {
                literal = file.literal(cell, target.get(), readings);
                (values.isEmpty() ? values : values.append(',')).append(literal);
            } else if (column.target().isEmpty() && file.names().get(cell).isEmpty()) {
                BadValue.unless(
                        file.written(cell).isEmpty(), "has no name in the header. Say where it goes, or skip it");
            }
        } catch (BadValue bad) {
            if (readings.unanswered() == unanswered) {
                problem(place() + " " + bad.getMessage() + ".");
            }
        }
        if (rows < VALUES_SHOWN && column.firstValues().size() <= rows) {
            column.firstValues()
                    .add(shortened(
                            literal.isEmpty() || literal.startsWith("_") || readings.unanswered() > unanswered
                                    ? file.written(cell)
                                    : literal));
        }
    }

    private String place() {
        String written = file.written(cell);
        return "Line %s, %s%s"
                .formatted(line(), columns.get(cell).name(), written.isEmpty() ? "" : ": “" + shortened(written) + "”");
    }

    private static String shortened(String text) {
        return text.codePoints()
                        .limit(CHARS_SHOWN)
                        .mapToObj(code -> Character.getType(code) == Character.SURROGATE
                                ? "�"
                                : code < ' ' ? Character.toString('␀' + code) : Character.toString(code))
                        .collect(joining())
                + (text.codePointCount(0, text.length()) > CHARS_SHOWN ? "…" : "");
    }

    private void problem(String sentence) {
        if (problemCount++ < PROBLEMS_KEPT) {
            problems.add(sentence);
        }
    }

    /** The row's literals, with commas between them. */
    CharSequence values() {
        return values;
    }

    /** Whether those are for a session whose time zone is UTC. */
    boolean isInUtc() {
        return times.needsUtc();
    }

    long line() {
        return file.line();
    }

    long rows() {
        return rows;
    }

    boolean isSound() {
        return problemCount == 0 && readings.open().isEmpty();
    }

    ImportCheck result() {
        return new ImportCheck(
                columns,
                rows,
                ended,
                problems,
                problemCount,
                readings.open(),
                Stream.concat(notes.stream(), file.notes().stream()).toList());
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
