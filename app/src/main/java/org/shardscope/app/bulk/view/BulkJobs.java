package org.shardscope.app.bulk.view;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.actions.Refusal;
import org.shardscope.app.actions.Stopped;
import org.shardscope.app.bulk.BulkTable;
import org.shardscope.app.bulk.ChunkedChange;
import org.shardscope.app.bulk.load.FileImport;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.support.JobControl;

/** Offers a screen's imports and changes in chunks. They run as its {@link Actions}. Call it on the JavaFX thread. */
public final class BulkJobs {
    private static final int LOGGED_CHARS = 4_000;

    private final ScreenContext context;
    private final Actions actions;
    /** The changes that have stopped part of the way, by keyspace and statement. */
    private final Map<List<String>, ChunkedChange> halted = new ConcurrentHashMap<>();

    private final Set<List<String>> running = ConcurrentHashMap.newKeySet();

    public BulkJobs(ScreenContext context, Actions actions) {
        this.context = context;
        this.actions = actions;
    }

    public void importInto(String keyspace, String table) {
        context.dialogs()
                .openFile("Import into " + table, "csv", "tsv", "txt", "jsonl", "ndjson", "json", "gz")
                .ifPresent(file -> context.tasks()
                        .run(
                                () -> new FileImport(context.connection().client(), keyspace, table, file),
                                work -> new ImportForm(work, context.tasks().foreground()).show(actions),
                                failure -> context.dialogs().error("Nothing can be imported into " + table, failure)));
    }

    public void runInChunks(String sql, String target) {
        FormModel form = new FormModel("Run a change in chunks", "Run");
        FormField.Text statement = form.sql("chunks-sql", "Statement", "UPDATE or DELETE");
        statement.set(sql);
        FormField.Text keyspace = form.text(
                "chunks-keyspace", context.connection().capabilities().sharded() ? "Keyspace" : "Database", target);
        FormField.Text size = form.text("chunks-rows", "Rows in a chunk", "1000");
        FormField.Choice<Boolean> goOn = form.choice(
                "chunks-resume",
                "It has stopped",
                List.of(true, false),
                further -> further ? "Go on from there" : "Start anew, also on the rows that are done");
        goOn.shownProperty().set(false);
        actions.proposeChecked(
                form,
                () -> {
                    statement.require(!statement.get().isBlank(), "");
                    List<String> key =
                            List.of(keyspace.get().strip(), statement.get().strip());
                    int rows = size.number(1, ChunkedChange.LARGEST_CHUNK);
                    InvalidEntry.unless(!running.contains(key), "This change is running already.");
                    goOn.shownProperty().set(halted.containsKey(key));
                    boolean further = goOn.chosen();
                    Optional<ChunkedChange> begun =
                            Optional.ofNullable(halted.get(key)).filter(_ -> further);
                    InvalidEntry.unless(
                            begun.filter(ChunkedChange::isInDoubt).isEmpty(),
                            "It cannot go on, as one chunk's outcome is unknown. Look at that chunk's rows, and narrow the WHERE to what is left.");
                    return () -> action(
                            key,
                            begun.isPresent()
                                    ? begun.get()
                                    : ChunkedChange.plan(context.connection().client(), key.getFirst(), key.getLast()),
                            rows);
                },
                _ -> {});
    }

    private Action action(List<String> key, ChunkedChange change, int rows) {
        BulkTable table = change.table();
        List<String> warnings = new ArrayList<>();
        if (change.reachesEveryRow()) {
            warnings.add("It has no WHERE that names a column, so it " + (change.deletes() ? "deletes" : "changes")
                    + " every row.");
        }
        if (!change.isPartlyDone()
                && halted.values().stream()
                        .anyMatch(other -> other.table().title().equals(table.title()))) {
            warnings.add("An earlier change of this table stopped part of the way. This one starts at the first row.");
        }
        table.unthrottled(context.connection().client()).ifPresent(warnings::add);
        JobControl control = new JobControl();
        return new Action(
                        (change.deletes() ? "Delete from " : "Update ") + table.title() + " in chunks",
                        change.describe(rows) + " Other clients see it part done, and what is done stays if it stops."
                                + (change.isPartlyDone() ? " It goes on from where it stopped." : ""),
                        change.isPartlyDone() ? "Go on" : "Run",
                        steps -> run(key, change, rows, control, steps))
                .withWarnings(warnings)
                .withDetails(Secrets.hideValues(key.getLast(), table.dialect(), LOGGED_CHARS))
                .withJob(control);
    }

    private String run(List<String> key, ChunkedChange change, int rows, JobControl control, Consumer<String> steps)
            throws Stopped, Refusal {
        if (!running.add(key)) {
            throw new Refusal("This change is running already.");
        }
        try {
            return change.run(rows, control, steps);
        } finally {
            halted.compute(key, (_, _) -> change.isPartlyDone() ? change : null);
            running.remove(key);
        }
    }
}
