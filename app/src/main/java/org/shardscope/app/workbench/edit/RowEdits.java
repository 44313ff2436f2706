package org.shardscope.app.workbench.edit;

import com.google.common.base.Utf8;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Predicate;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.ui.form.Prompt;
import org.shardscope.app.ui.form.Proposal;
import org.shardscope.app.workbench.rows.RowSource;
import org.shardscope.app.workbench.run.FetchedResult;
import org.shardscope.app.workbench.schema.ResultTable;
import org.shardscope.app.workbench.schema.SchemaCatalog;
import org.shardscope.app.workbench.schema.WholeValues;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.session.TabSession;
import org.shardscope.app.workbench.session.TargetParts;
import org.shardscope.client.ClusterException;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.sql.ResultColumn;

/**
 * The changes to one result that wait to be committed. A row is named by its place in the server's order, and new rows
 * count on from there. Call it on the JavaFX thread.
 */
public final class RowEdits {
    /** Each takes two statements, and Vitess ends a transaction after 30 s. */
    public static final int MOST_ROWS = 1000;

    private static final int MOST_UNDONE = 200;

    /**
     * What the tab gives its edits.
     *
     * @param onWritten shows the rows as they now are, and the sentence that it is given
     */
    public record Host(ScreenContext context, SchemaCatalog catalog, TabSession session, Consumer<String> onWritten) {}

    private interface Edit {
        void apply(EditableTable table, SortedMap<Integer, PendingRow> changes) throws InvalidEntry;
    }

    private final FetchedResult result;
    private final Host host;
    private final ReadOnlyObjectWrapper<Optional<ResultTable>> table = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final ReadOnlyObjectWrapper<SortedMap<Integer, PendingRow>> changes =
            new ReadOnlyObjectWrapper<>(new TreeMap<>());
    private final Deque<SortedMap<Integer, PendingRow>> earlier = new ArrayDeque<>();
    private final ReadOnlyStringWrapper obstacle = new ReadOnlyStringWrapper("Its rows are still arriving.");
    private final ReadOnlyBooleanWrapper working = new ReadOnlyBooleanWrapper();
    private final StringProperty problem = new SimpleStringProperty("");
    private Optional<EditableTable> editable = Optional.empty();
    private int added;

    public RowEdits(FetchedResult result, Host host) {
        this.result = result;
        this.host = host;
        result.endingProperty().subscribe(ending -> ending.ifPresent(_ -> describe()));
    }

    private void describe() {
        ClusterConnection connection = host.context().connection();
        String keyspace = TargetParts.parse(
                        result.target(), connection.capabilities().sharded())
                .keyspace();
        obstacle.set("Its table is still being read.");
        record Described(ResultTable table, Optional<EditableTable> editable, String obstacle) {}
        host.context()
                .tasks()
                .run(
                        () -> {
                            ResultTable found = ResultTable.of(
                                    host.catalog(),
                                    ParsedSql.of(result.statement().sql(), result.dialect()),
                                    keyspace,
                                    result.rows().columns());
                            try {
                                return new Described(
                                        found, Optional.of(EditableTable.of(found, result, connection)), "");
                            } catch (InvalidEntry e) {
                                return new Described(found, Optional.empty(), Words.reason(e));
                            }
                        },
                        found -> {
                            editable = found.editable();
                            table.set(Optional.of(found.table()));
                            obstacle.set(found.obstacle());
                        },
                        failure -> obstacle.set(Words.reason(failure)));
    }

    private EditableTable editable() throws InvalidEntry {
        EditableTable known =
                editable.orElseThrow(() -> new InvalidEntry("This result cannot be edited. " + obstacle.get()));
        InvalidEntry.unless(
                !host.context().connection().readOnly(), "This connection is read-only. Allow changes on it first.");
        InvalidEntry.unless(!working.get(), "Wait until the changes have been sent.");
        return known;
    }

    /** Why that cell cannot be given a value, if it cannot. */
    public Optional<String> refusal(int row, int column) {
        try {
            editable().writable(column, isNew(row));
            return Optional.empty();
        } catch (InvalidEntry e) {
            return Optional.of(Words.reason(e));
        }
    }

    private boolean isNew(int row) {
        return row >= result.rows().size();
    }

    /** Does all of the edit, or else says why not. */
    private boolean attempt(Edit edit) {
        try {
            SortedMap<Integer, PendingRow> next = new TreeMap<>(changes.get());
            edit.apply(editable(), next);
            requireFew(next.size());
            replace(next);
            return true;
        } catch (InvalidEntry e) {
            problem.set(Words.reason(e));
            return false;
        }
    }

    private static void requireFew(int rows) throws InvalidEntry {
        InvalidEntry.unless(
                rows <= MOST_ROWS,
                "The grid changes up to " + Words.count(MOST_ROWS, "row") + " at once. For more, write a statement.");
    }

    private void replace(SortedMap<Integer, PendingRow> next) {
        earlier.push(changes.get());
        if (earlier.size() > MOST_UNDONE) {
            earlier.removeLast();
        }
        problem.set("");
        changes.set(next);
    }

    /** Gives each of these cells the value that the text stands for. Returns whether it did. */
    public boolean type(List<Integer> rows, List<Integer> columns, String text) {
        return assign(rows, columns, (column, shown) -> CellValue.typed(column, shown, text));
    }

    /** Gives the cell these bytes, which for text must be UTF-8. */
    public boolean load(int row, int index, byte[] bytes) {
        return assign(List.of(row), List.of(index), (column, shown) -> {
            InvalidEntry.unless(
                    shown.kind() == ResultColumn.Kind.BINARY || Utf8.isWellFormed(bytes),
                    column.name() + " takes text, and the file is not UTF-8.");
            return CellValue.typed(column, shown, shown.text(bytes));
        });
    }

    /** For {@link CellValue#NULL} and {@link CellValue#DEFAULT}. */
    public boolean set(List<Integer> rows, List<Integer> columns, CellValue value) {
        return assign(rows, columns, (column, _) -> {
            InvalidEntry.unless(column.nullable() || !value.equals(CellValue.NULL), column.name() + " cannot be NULL.");
            return value;
        });
    }

    private interface Valuation {
        CellValue of(TableStructure.Column column, ResultColumn shown) throws InvalidEntry;
    }

    private boolean assign(List<Integer> rows, List<Integer> columns, Valuation valuation) {
        return attempt((target, next) -> {
            requireFew(rows.size());
            for (int column : columns) {
                CellValue value = valuation.of(
                        target.writable(column, rows.stream().allMatch(this::isNew)), target.shown(column));
                rows.forEach(row -> next.put(
                        row,
                        next.getOrDefault(row, new PendingRow(PendingRow.Kind.UPDATE, Map.of()))
                                .with(column, value)));
            }
        });
    }

    public boolean add() {
        return add(List.of(new PendingRow(PendingRow.Kind.INSERT, Map.of())));
    }

    private boolean add(List<PendingRow> rows) {
        return attempt((_, next) -> rows.forEach(row -> next.put(result.rows().size() + added++, row)));
    }

    /** The copies leave a key of one column, and an AUTO_INCREMENT one, at DEFAULT. */
    public void duplicate(List<Integer> rows, Runnable onAdded) {
        Map<Integer, PendingRow> now = changes.get();
        onSession(
                rows.size(),
                (target, session) -> {
                    List<PendingRow> copies = new ArrayList<>();
                    for (int row : rows) {
                        Map<Integer, CellValue> changed = Optional.ofNullable(now.get(row))
                                .map(PendingRow::cells)
                                .orElse(Map.of());
                        copies.add(
                                isNew(row)
                                        ? new PendingRow(PendingRow.Kind.INSERT, changed)
                                        : target.copy(session, result.rows().row(row), changed));
                    }
                    return copies;
                },
                copies -> {
                    if (add(copies)) {
                        onAdded.run();
                    }
                });
    }

    public void delete(List<Integer> rows) {
        attempt((_, next) -> {
            requireFew(rows.size());
            rows.forEach(row ->
                    next.compute(row, (_, _) -> isNew(row) ? null : new PendingRow(PendingRow.Kind.DELETE, Map.of())));
        });
    }

    public void revert(Predicate<Integer> rows) {
        if (!working.get()) {
            SortedMap<Integer, PendingRow> next = new TreeMap<>(changes.get());
            next.keySet().removeIf(rows);
            replace(next);
        }
    }

    public void undo() {
        if (!working.get() && !earlier.isEmpty()) {
            problem.set("");
            changes.set(earlier.pop());
        }
    }

    /** Shows the statements, and runs them if the user agrees. */
    public void review() {
        Map<Integer, PendingRow> reviewed = changes.get();
        record Prepared(EditScript script, String sql, Optional<String> warning, boolean nested) {}
        onSession(
                reviewed.size(),
                (target, session) -> {
                    EditScript script = new EditScript(target, reviewed, new WholeValues(host.catalog()));
                    return new Prepared(script, script.review(), script.notAtomic(session), session.inTransaction());
                },
                prepared -> {
                    ClusterConnection connection = host.context().connection();
                    String verb = prepared.nested() ? "Apply" : "Commit";
                    String what = summary();
                    Proposal.Preview preview = new Proposal.Preview(
                            verb,
                            (prepared.nested()
                                            ? "These run inside your open transaction, which you then commit or roll back."
                                            : "These run as one transaction.")
                                    + " Each row is first locked and compared with what you read. If one has changed, nothing is written.",
                            prepared.warning().stream().toList(),
                            prepared.sql());
                    FormModel form = new FormModel(
                            verb + " the changes to "
                                    + table.get().orElseThrow().name() + "?",
                            verb);
                    Question question = connection.question("", "", verb);
                    String done = (prepared.nested() ? "Not yet committed: " : "Committed: ") + what;
                    host.context()
                            .dialogs()
                            .propose(new Prompt(
                                    connection.production() ? form : form.harmless(),
                                    () -> new Prompt.Answer(preview, () -> write(prepared.script(), done)),
                                    question.detail().strip(),
                                    question.typedName()));
                });
    }

    private void write(EditScript script, String done) {
        onSession(
                0,
                (_, session) -> {
                    script.run(session);
                    return done;
                },
                said -> {
                    earlier.clear();
                    changes.set(new TreeMap<>());
                    host.onWritten().accept(said);
                });
    }

    private interface Job<T> {
        T run(EditableTable table, GuardedSession session) throws ClusterException, IOException;
    }

    private <T> void onSession(int rows, Job<T> job, Consumer<T> onSuccess) {
        try {
            EditableTable target = editable();
            requireFew(rows);
            problem.set("");
            working.set(true);
            host.session()
                    .submit(
                            session -> job.run(target, session),
                            value -> {
                                working.set(false);
                                onSuccess.accept(value);
                            },
                            failure -> {
                                working.set(false);
                                host.catalog()
                                        .forget(
                                                target.table().keyspace(),
                                                target.table().name());
                                problem.set(Words.reason(failure));
                                if (failure instanceof EditScript.Doubt) {
                                    // A second attempt could add the new rows twice.
                                    editable = Optional.empty();
                                    obstacle.set(problem.get());
                                }
                            });
        } catch (InvalidEntry e) {
            problem.set(Words.reason(e));
        }
    }

    /** Such as "2 rows changed, 1 added". */
    public String summary() {
        List<String> parts = new ArrayList<>();
        for (var kind : List.of(
                Map.entry(PendingRow.Kind.UPDATE, " changed"),
                Map.entry(PendingRow.Kind.INSERT, " added"),
                Map.entry(PendingRow.Kind.DELETE, " deleted"))) {
            long count = changes.get().values().stream()
                    .filter(change -> change.kind() == kind.getKey())
                    .count();
            if (count > 0) {
                parts.add((parts.isEmpty() ? Words.count(count, "row") : Words.whole(count)) + kind.getValue());
            }
        }
        return String.join(", ", parts);
    }

    /** These rows as they would be after the changes so far, and then the new ones. */
    public RowSource over(RowSource rows) {
        SortedMap<Integer, PendingRow> now = changes.get();
        List<Integer> fresh = List.copyOf(now.tailMap(result.rows().size()).keySet());
        return now.isEmpty()
                ? rows
                : new RowSource() {
                    @Override
                    public List<ResultColumn> columns() {
                        return rows.columns();
                    }

                    @Override
                    public int size() {
                        return rows.size() + fresh.size();
                    }

                    @Override
                    public int original(int row) {
                        return row < rows.size() ? rows.original(row) : fresh.get(row - rows.size());
                    }

                    @Override
                    public RowSource.Page page(int row) throws IOException {
                        RowSource.Page read = row < rows.size()
                                ? rows.page(row)
                                : new RowSource.Page(
                                        row,
                                        Collections.singletonList(
                                                new byte[columns().size()][]));
                        List<byte[] @Nullable []> changed = new ArrayList<>();
                        for (byte[] @Nullable [] values : read.rows()) {
                            byte[] @Nullable [] copy = values.clone();
                            Optional.ofNullable(now.get(original(read.first() + changed.size())))
                                    .ifPresent(change -> change.cells()
                                            .forEach((column, value) ->
                                                    copy[column] = value.shown().orElse(null)));
                            changed.add(copy);
                        }
                        return new RowSource.Page(read.first(), changed);
                    }
                };
    }

    /** Each value stays as it is. */
    public ReadOnlyObjectProperty<SortedMap<Integer, PendingRow>> changesProperty() {
        return changes.getReadOnlyProperty();
    }

    public ReadOnlyObjectProperty<Optional<ResultTable>> tableProperty() {
        return table.getReadOnlyProperty();
    }

    /** Why the result cannot be edited; otherwise empty. */
    public ReadOnlyStringProperty obstacleProperty() {
        return obstacle.getReadOnlyProperty();
    }

    public ReadOnlyBooleanProperty workingProperty() {
        return working.getReadOnlyProperty();
    }

    /** Why the last thing asked for was not done; otherwise empty. */
    public StringProperty problemProperty() {
        return problem;
    }
}
