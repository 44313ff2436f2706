package org.shardscope.app.bulk.load;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.actions.Stopped;
import org.shardscope.app.bulk.BulkTable;
import org.shardscope.app.bulk.JobProgress;
import org.shardscope.app.bulk.StepSession;
import org.shardscope.app.sqltext.ErrorTexts;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.ServerZone;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.client.support.JobControl;
import org.shardscope.client.throttler.ThrottleGate;

/** Loads a file into a table: it checks every row, and only then writes them, in order and in short transactions. */
public final class FileImport {
    /** The name that the throttler's rules know it by. */
    public static final String THROTTLER_APP = "import";

    /** As in a dump, so that zero dates and an id of 0 are stored as they are. */
    private static final String MODE = "SET sql_mode = 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'";

    private static final int PREVIEW_ROWS = 1_000;
    private static final int BATCH_ROWS = 5_000;
    private static final int BATCH_CHARS = 1 << 20;
    private static final int MARIADB_WITH_LONG_STAMPS = 110500;

    private static final int LOCK_WAIT_TIMEOUT = 1205;

    private record Row(long line, String values, boolean inUtc) {}

    private final ClusterClient client;
    private final String keyspace;
    private final String name;
    private final BulkTable table;
    private final Path path;
    private final ImportPass.Limits limits;
    private @Nullable ImportSource source;
    /** Each batch ends before the next begins, and before the run does. */
    private long loaded;

    /** Only reads. */
    public FileImport(ClusterClient client, String keyspace, String name, Path path) throws ClusterException {
        this.client = client;
        this.keyspace = keyspace;
        this.name = name;
        this.path = path;
        table = BulkTable.read(client, keyspace, name);
        long lastSecond = table.dialect().isMariaDb() && table.dialect().version() >= MARIADB_WITH_LONG_STAMPS
                ? 0xFFFF_FFFFL
                : Integer.MAX_VALUE;
        try (SqlSession session = client.openSession(table.keyspace())) {
            // The table has a server answer, and not vtgate.
            String packet = TextRows.read(
                            session, "SELECT @@max_allowed_packet FROM information_schema.CHARACTER_SETS LIMIT 1")
                    .getFirst()
                    .getFirst();
            boolean stamped = table.structure().columns().stream()
                    .anyMatch(column -> column.type().equals("timestamp"));
            limits = new ImportPass.Limits(
                    new TimeCells.StampRange(new ServerZone(session, stamped ? lastSecond : 1), lastSecond),
                    Math.min(
                            Long.parseLong(packet),
                            client.capabilities().hasVitessLimits() ? 16 << 20 : Long.MAX_VALUE),
                    client.capabilities().hasVitessLimits(),
                    table.vschema().isEmpty() && client.capabilities().sharded());
        }
    }

    public String title() {
        return "Import into " + table.title();
    }

    public Path file() {
        return path;
    }

    /** Those that a file can fill. */
    public List<String> columns() {
        return table.structure().columns().stream()
                .filter(column -> column.generation().isEmpty())
                .map(TableStructure.Column::name)
                .toList();
    }

    public Optional<String> unthrottled() {
        return table.unthrottled(client);
    }

    /** How many rows the last run has surely loaded. */
    public long loaded() {
        return loaded;
    }

    /** Checks the first rows. */
    public ImportCheck preview(ImportOptions options) throws IOException {
        return check(options, rows -> rows < PREVIEW_ROWS).result();
    }

    private synchronized ImportSource source(Charset encoding) throws IOException {
        if (source == null || !source.encoding().equals(encoding) || !source.isUnchanged()) {
            source = new ImportSource(
                    path, encoding, cell -> ImportPass.columnSpelt(table, cell).isPresent());
        }
        return source;
    }

    private record Checked(ImportCheck result, ImportSource source, Interpretation readings) {}

    private Checked check(ImportOptions options, LongPredicate goOn) throws IOException {
        ImportSource file = source(options.encoding());
        for (Interpretation readings = new Interpretation(options.answers()); ; readings = readings.settled()) {
            try (ImportPass pass = new ImportPass(file, table, limits, options, readings)) {
                // With columns that go nowhere, the first rows are enough to help the user.
                long most = pass.isSound() ? Long.MAX_VALUE : PREVIEW_ROWS;
                while (pass.rows() < most && !readings.cameLate() && goOn.test(pass.rows()) && pass.next()) {}
                if (!readings.cameLate()) {
                    return new Checked(pass.result(), file, readings.settled());
                }
            }
        }
    }

    /**
     * Returns what was loaded and left out, as sentences.
     *
     * @param refusing words why a file that fails its check is not loaded
     */
    public String run(
            ImportOptions options,
            JobControl control,
            Consumer<String> listener,
            Function<ImportCheck, String> refusing)
            throws Stopped {
        loaded = 0;
        JobProgress progress =
                new JobProgress(control, new ThrottleGate(client, table.keyspace(), THROTTLER_APP), listener);
        Checked checked;
        try {
            checked = check(
                    options,
                    rows -> rows % BATCH_ROWS != 0
                            || progress.mayRead("Checking: " + Words.count(rows, "row") + " read."));
        } catch (IOException e) {
            throw new Stopped(Outcome.Kind.REFUSED, "Nothing was loaded, as the file cannot be read.", Words.reason(e));
        }
        ImportCheck result = checked.result();
        if (control.isCancelled()) {
            throw new Stopped(Outcome.Kind.STOPPED, "It was stopped. Nothing was loaded.", "");
        }
        if (!result.passed()) {
            throw new Stopped(Outcome.Kind.REFUSED, "Nothing was loaded.", refusing.apply(result));
        }
        try (ImportPass pass = new ImportPass(checked.source(), table, limits, options, checked.readings());
                StepSession session = new StepSession(client, keyspace, MODE);
                StepSession inUtc = new StepSession(client, keyspace, MODE, "SET time_zone = '+00:00'");
                ExecutorService sender = Executors.newSingleThreadExecutor()) {
            load(pass, checked, new Batches(session, inUtc, pass.targetNames(), options.skip()), sender, progress);
        } catch (IOException e) {
            throw new Stopped(
                    Outcome.Kind.FAILED,
                    "The file could no longer be read. " + standing(options.skip()),
                    Words.reason(e));
        }
        return String.join(
                " ",
                Stream.concat(
                                Stream.of(Words.count(loaded, "row") + " loaded into " + table.title() + "."),
                                result.notes().stream())
                        .toList());
    }

    /** Reads the next batch while the server takes the last. */
    private void load(ImportPass pass, Checked checked, Batches batches, Executor sender, JobProgress progress)
            throws IOException, Stopped {
        CompletableFuture<Optional<Stopped>> sending = CompletableFuture.completedFuture(Optional.empty());
        while (true) {
            List<Row> batch = new ArrayList<>();
            IOException unreadable = null;
            try {
                for (long chars = 0;
                        batch.size() < BATCH_ROWS && chars < BATCH_CHARS && pass.next();
                        chars += pass.values().length()) {
                    batch.add(new Row(pass.line(), pass.values().toString(), pass.isInUtc()));
                }
            } catch (IOException e) {
                unreadable = e;
            }
            Optional<Stopped> stopped = sending.join();
            if (stopped.isPresent()) {
                throw stopped.get();
            }
            if (unreadable != null) {
                throw unreadable;
            }
            if (batch.isEmpty() && loaded == checked.result().rows()) {
                return;
            }
            if (batch.isEmpty() || !pass.isSound() || !checked.source().isUnchanged()) {
                throw new IOException("It has changed since it was checked.");
            }
            if (!progress.mayWrite(
                    ThrottleGate.EVERY_SHARD,
                    "%s of %s loaded."
                            .formatted(
                                    Words.whole(loaded),
                                    Words.count(checked.result().rows(), "row")))) {
                throw batches.stopped(
                        Outcome.Kind.STOPPED,
                        "It was stopped before line " + batch.getFirst().line() + ".",
                        "");
            }
            sending = CompletableFuture.supplyAsync(() -> batches.send(batch), sender);
        }
    }

    private String standing(long skipped) {
        return loaded == 0
                ? "Nothing was loaded."
                : "The %s before that %s loaded. To go on, skip the first %s."
                        .formatted(Words.count(loaded, "row"), loaded == 1 ? "is" : "are", skipped + loaded);
    }

    private final class Batches {
        private final StepSession session;
        private final StepSession inUtc;
        private final String head;
        private final long skipped;

        Batches(StepSession session, StepSession inUtc, List<String> columns, long skipped) {
            this.inUtc = inUtc;
            this.session = session;
            this.skipped = skipped;
            head = columns.stream()
                    .map(SqlSession::quoteName)
                    .collect(joining(", ", "INSERT INTO " + SqlSession.quoteName(name) + " (", ") VALUES ("));
        }

        /** Each run of rows goes to the session of its time zone. */
        Optional<Stopped> send(List<Row> rows) {
            Optional<Stopped> stopped = Optional.empty();
            for (int from = 0, to = 1; to <= rows.size() && stopped.isEmpty(); to++) {
                if (to == rows.size() || rows.get(to).inUtc() != rows.get(from).inUtc()) {
                    stopped = insert(rows.subList(from, to));
                    from = to;
                }
            }
            return stopped;
        }

        /** Rows that the server refuses are sent in halves, so that all before the bad one are loaded and that one is known. */
        private Optional<Stopped> insert(List<Row> rows) {
            try {
                var _ = (rows.getFirst().inUtc() ? inUtc : session)
                        .commit(rows.stream().map(Row::values).collect(joining("),(", head, ")")));
                loaded += rows.size();
                return Optional.empty();
            } catch (StepSession.InDoubt e) {
                return Optional.of(new Stopped(
                        Outcome.Kind.UNKNOWN,
                        "The COMMIT of the %s from line %s to line %s failed, so any of them may be loaded. The %s before them are."
                                .formatted(
                                        Words.count(rows.size(), "row"),
                                        rows.getFirst().line(),
                                        rows.getLast().line(),
                                        Words.count(loaded, "row")),
                        Words.reason(e)));
            } catch (SqlFailure e) {
                // Each half would wait for a lock anew, for half an hour in all.
                if (rows.size() == 1 || e.code() == 0 || e.code() == LOCK_WAIT_TIMEOUT || e.connectionLost()) {
                    return Optional.of(stopped(
                            Outcome.Kind.FAILED,
                            "Line " + rows.getFirst().line() + " was not loaded"
                                    + (e.code() == 0 ? "." : ": error " + e.code() + "."),
                            ErrorTexts.withoutStatement(Words.reason(e))));
                }
                int half = rows.size() / 2;
                return insert(rows.subList(0, half)).or(() -> insert(rows.subList(half, rows.size())));
            }
        }

        Stopped stopped(Outcome.Kind kind, String why, String cause) {
            return new Stopped(kind, why + " " + standing(skipped), cause);
        }
    }
}
