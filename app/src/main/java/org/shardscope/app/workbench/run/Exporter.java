package org.shardscope.app.workbench.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.ReadOnlyRule;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.CellRange;
import org.shardscope.app.workbench.rows.ClipboardText;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.rows.RowSource;
import org.shardscope.app.workbench.rows.RowWriter;
import org.shardscope.app.workbench.rows.Spool;
import org.shardscope.app.workbench.schema.SchemaCatalog;
import org.shardscope.app.workbench.schema.WholeValues;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.session.TabSession;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.support.AtomicFile;
import org.shardscope.engine.sql.Query;

/** Takes a tab's rows to a file or the clipboard. It reads what the statement gave, and never runs it again. */
public final class Exporter {
    private final ScreenContext context;
    private final SchemaCatalog catalog;
    private final ReadOnlyStringWrapper status = new ReadOnlyStringWrapper("");
    private final ReadOnlyBooleanWrapper exporting = new ReadOnlyBooleanWrapper();
    private Runnable stop = () -> {};

    public Exporter(ScreenContext context, SchemaCatalog catalog) {
        this.context = context;
        this.catalog = catalog;
    }

    /** {@code rows} are the result's, as the user has sorted and searched them. */
    public void export(FetchedResult result, RowSource rows, Format format) {
        Optional<FetchedResult.Ending> ending = result.endingProperty().get();
        Spool spool = result.rows().spool();
        if (exporting.get() || ending.isEmpty() || !acceptsCut(ending.get().cut(), rows)) {
            return;
        }
        choose(format).ifPresent(file -> {
            AtomicBoolean stopped = new AtomicBoolean();
            begin(file, () -> stopped.set(true));
            spool.retain();
            context.tasks()
                    .run(
                            () -> {
                                try {
                                    AtomicFile.write(file, out -> {
                                        RowWriter writer = format.open(out, rows.columns(), catalog);
                                        rows.forEach(0, rows.size(), row -> {
                                            if (stopped.get()) {
                                                throw new CancellationException();
                                            }
                                            writer.row(row);
                                        });
                                        writer.finish();
                                    });
                                    return (long) rows.size();
                                } finally {
                                    spool.release();
                                }
                            },
                            count -> wrote(count, file),
                            failure -> failed(failure, file));
        });
    }

    /** Runs a query and streams its rows straight to a file, however many there are. */
    public void runToFile(TabSession session, String sql, Format format) {
        if (exporting.get()) {
            return;
        }
        choose(format).ifPresent(file -> {
            begin(file, () -> session.cancel(status::set));
            session.submit(
                    guarded -> {
                        guarded.connect(sql);
                        ParsedSql statement = ParsedSql.of(sql, guarded.dialect());
                        if (!statement.is(Query.class)
                                || ReadOnlyRule.objection(statement).isPresent()) {
                            throw new NotSent("Only a query that changes nothing can be run to a file.");
                        }
                        return stream(guarded, sql, format, file);
                    },
                    count -> wrote(count, file),
                    failure -> failed(failure, file));
        });
    }

    private long stream(GuardedSession session, String sql, Format format, Path file) throws IOException, SqlFailure {
        AtomicLong count = new AtomicLong();
        AtomicFile.write(file, out -> {
            FileSink sink = new FileSink(columns -> format.open(out, columns, catalog));
            try {
                new WholeValues(catalog).runAfresh(session, sql, sink);
            } catch (SqlFailure e) {
                if (!session.halted()) {
                    throw e;
                }
            } catch (UncheckedIOException e) {
                throw new IOException(
                        Words.reason(requireNonNull(e.getCause())) + " The tab's connection was closed.", e);
            }
            if (session.halted()) {
                throw new CancellationException();
            }
            count.set(sink.finish());
        });
        return count.get();
    }

    public void copy(FetchedResult result, RowSource rows, CellRange range, boolean withHeader) {
        copy(result, range, () -> ClipboardText.of(rows, range, withHeader));
    }

    public void copyAs(FetchedResult result, RowSource rows, CellRange range, Format format) {
        copy(result, range, () -> ClipboardText.as(format, rows, range, catalog));
    }

    private void copy(FetchedResult result, CellRange range, Callable<String> text) {
        boolean partial = result.endingProperty()
                .get()
                .filter(ending -> ending.cut().isEmpty())
                .isEmpty();
        context.tasks()
                .run(
                        text,
                        copied -> {
                            Widgets.copyToClipboard(copied);
                            tell("Copied " + Words.count(range.bottom() - range.top() + 1, "row")
                                    + (partial ? " of an incomplete result" : ""));
                        },
                        failure -> context.dialogs().error("Nothing was copied", failure));
    }

    /** Saves one value as the bytes that the server sent. */
    public void saveValue(byte[] value, String name) {
        context.dialogs()
                .saveFile("Save the value", name)
                .ifPresent(file -> context.tasks()
                        .run(
                                () -> {
                                    AtomicFile.writeBytes(file, out -> out.write(value));
                                    return file;
                                },
                                _ -> tell("Saved " + file.getFileName()),
                                failure -> context.dialogs().error("The value was not saved", failure)));
    }

    public void cancel() {
        stop.run();
    }

    /** Takes back what was said of an earlier result. */
    public void forget() {
        tell("");
    }

    public void tell(String text) {
        if (!exporting.get()) {
            status.set(text);
        }
    }

    private boolean acceptsCut(Optional<String> cut, RowSource rows) {
        return cut.isEmpty()
                || context.dialogs()
                        .confirm(new Question(
                                "Export an incomplete result?",
                                "The file would hold only the first " + Words.count(rows.size(), "row") + ". "
                                        + cut.get(),
                                "Export these rows"));
    }

    private Optional<Path> choose(Format format) {
        return context.dialogs().saveFile("Export as " + format.label(), "result." + format.extension());
    }

    private void begin(Path file, Runnable canceller) {
        stop = canceller;
        status.set("Writing " + file.getFileName() + "…");
        exporting.set(true);
    }

    private void end(String outcome) {
        stop = () -> {};
        exporting.set(false);
        status.set(outcome);
    }

    private void wrote(long rows, Path file) {
        end("Wrote " + Words.count(rows, "row") + " to " + file.getFileName());
    }

    private void failed(Exception failure, Path file) {
        end(file.getFileName() + " was not written");
        if (!(failure instanceof CancellationException)) {
            context.dialogs().error(file.getFileName() + " was not written", failure);
        }
    }

    public ReadOnlyStringProperty statusProperty() {
        return status.getReadOnlyProperty();
    }

    public ReadOnlyBooleanProperty exportingProperty() {
        return exporting.getReadOnlyProperty();
    }
}
