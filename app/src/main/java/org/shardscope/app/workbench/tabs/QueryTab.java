package org.shardscope.app.workbench.tabs;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.binding.Bindings;
import javafx.beans.binding.BooleanBinding;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.scene.control.IndexRange;
import org.shardscope.app.across.CrossQuery;
import org.shardscope.app.ui.Question;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.browse.TableBrowser;
import org.shardscope.app.workbench.edit.RowEdits;
import org.shardscope.app.workbench.guard.ProductionGuard;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.run.Exporter;
import org.shardscope.app.workbench.run.FetchedResult;
import org.shardscope.app.workbench.run.Paging;
import org.shardscope.app.workbench.run.Runner;
import org.shardscope.app.workbench.run.StatementOutcome;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.session.TabSession;
import org.shardscope.app.workbench.session.TargetParts;
import org.shardscope.app.workbench.store.SavedTab;
import org.shardscope.app.workbench.store.SqlFile;
import org.shardscope.app.workbench.text.ErrorPlace;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.engine.sql.Dialect;

/** One tab: its text, its file, its own session, and what its last run gave. */
public final class QueryTab implements EditorContext {
    private final WorkbenchServices workspace;
    private final SavedTab origin;
    private final ProductionGuard guard;
    private final TabSession session;
    private final Runner runner;
    private final Exporter exporter;
    private final StringProperty text;
    private final ObjectProperty<IndexRange> selection = new SimpleObjectProperty<>(new IndexRange(0, 0));
    private final ObjectProperty<Optional<SqlFile>> file;
    private final ReadOnlyObjectWrapper<Optional<ErrorPlace>> error = new ReadOnlyObjectWrapper<>(Optional.empty());
    private final BooleanBinding unsaved;
    private final ObservableList<TabSession> sideSessions = FXCollections.observableArrayList();
    private final BooleanBinding working;
    private final Optional<TableBrowser> browser;
    private final Map<FetchedResult, RowEdits> edits = new HashMap<>();

    private boolean rereading;
    private String written = "";

    QueryTab(WorkbenchServices workspace, SavedTab draft) {
        this.workspace = workspace;
        origin = draft;
        guard = ProductionGuard.asking(workspace.context());
        session = newSession(draft.target());
        runner = new Runner(session, workspace.surroundings());
        exporter = new Exporter(workspace.context(), workspace.schema());
        text = new SimpleStringProperty(draft.text());
        browser = Optional.ofNullable(draft.table())
                .map(table -> new TableBrowser(table, workspace.context(), workspace.schema(), new Pages()));
        file = new SimpleObjectProperty<>(Optional.ofNullable(draft.file()));
        unsaved = Bindings.createBooleanBinding(
                () -> file.get()
                        .map(saved -> !saved.holds(text.get()))
                        .orElse(browser.isEmpty() && !text.get().isBlank()),
                text,
                file);
        working = session.busyProperty().or(Bindings.isNotEmpty(sideSessions));
        text.subscribe((_, _) -> error.set(Optional.empty()));
        browser.ifPresent(table -> target().subscribe((_, _) -> table.first()));
    }

    private TabSession newSession(String target) {
        return new TabSession(
                new GuardedSession(workspace.context().connection(), guard, target),
                workspace.context().tasks());
    }

    /** Runs the selection, or without one the statement under the caret. */
    public void run() {
        run(chosen());
    }

    public void runScript() {
        run(SqlStatement.all(text.get(), dialect()));
    }

    private void run(List<SqlStatement> typed) {
        if (browser.isPresent()) {
            browser.get().refresh();
            return;
        }
        String ranFrom = text.get();
        error.set(Optional.empty());
        withValues(
                typed,
                statements -> start(statements, last -> {
                    if (last.status() == StatementOutcome.Status.FAILED
                            && text.get().equals(ranFrom)) {
                        error.set(Optional.of(ErrorPlace.of(typed.get(last.number() - 1), last.detail(), dialect())));
                    }
                }));
    }

    private void withValues(List<SqlStatement> typed, Consumer<List<SqlStatement>> then) {
        if (!typed.isEmpty() && !runner.runningProperty().get()) {
            String keyspace = TargetParts.parse(
                            target().getValue(),
                            workspace.context().connection().capabilities().sharded())
                    .keyspace();
            workspace.parameters().bind(typed, dialect(), keyspace, then);
        }
    }

    private void start(List<SqlStatement> statements, Consumer<StatementOutcome> onEnd) {
        if (mayRun()) {
            start(statements, Optional.empty(), onEnd);
        }
    }

    private void start(List<SqlStatement> statements, Optional<Paging> paging, Consumer<StatementOutcome> onEnd) {
        String note = written;
        written = "";
        rereading = paging.isPresent() || !note.isEmpty();
        edits.clear();
        runner.run(statements, paging, last -> {
            exporter.tell(note);
            onEnd.accept(last);
        });
    }

    /** A run takes the place of the results, and of the changes that wait in them. */
    private boolean mayRun() {
        if (runner.runningProperty().get()
                || edits.values().stream()
                        .anyMatch(each -> each.workingProperty().get())) {
            return false;
        }
        return waitingEdits().isEmpty()
                || workspace
                        .context()
                        .dialogs()
                        .confirm(new Question(
                                "Discard the changes in the grid?",
                                "They have not been committed: " + waitingEdits() + ".",
                                "Discard"));
    }

    private String waitingEdits() {
        return edits.values().stream()
                .map(RowEdits::summary)
                .filter(summary -> !summary.isEmpty())
                .collect(joining("; "));
    }

    /** The changes to one of the last run's results. */
    public RowEdits edits(FetchedResult result) {
        return edits.computeIfAbsent(
                result,
                _ -> new RowEdits(
                        result,
                        new RowEdits.Host(
                                workspace.context(), workspace.schema(), session, note -> reread(result, note))));
    }

    private void reread(FetchedResult result, String note) {
        exporter.tell(note);
        if (browser.isPresent()) {
            written = note;
            browser.get().refresh();
        } else if (mayRun()) {
            written = note;
            start(List.of(result.statement()), Optional.empty(), _ -> {});
        } else {
            edits(result).problemProperty().set("These are the rows from before the changes. Run the query again.");
        }
    }

    /** Whether the last run reads again what was on show, so that the user should keep their place. */
    public boolean rereading() {
        return rereading;
    }

    /** Present if the tab shows a table, and has no editor. */
    public Optional<TableBrowser> browser() {
        return browser;
    }

    /** The Plan page asks this tab's gateway, which knows no other connection. Returns whether the statement needed one. */
    public boolean explainAcross() {
        Optional<String> cross =
                statement().filter(sql -> CrossQuery.find(sql, dialect()).isPresent());
        cross.ifPresent(sql -> start(List.of(new SqlStatement("EXPLAIN " + sql, 0)), _ -> {}));
        return cross.isPresent();
    }

    public void runToFile(Format format) {
        browser.map(TableBrowser::wholeSql)
                .orElseGet(this::statement)
                .ifPresent(sql -> withValues(
                        List.of(new SqlStatement(sql, 0)),
                        bound -> exporter.runToFile(session, bound.getFirst().sql(), format)));
    }

    /** Sends BEGIN, COMMIT or ROLLBACK, whose outcome takes the place of the last run's. */
    public void transact(String sql) {
        start(
                List.of(new SqlStatement(sql, 0)),
                last -> browser.filter(_ -> last.status() == StatementOutcome.Status.DONE)
                        .ifPresent(TableBrowser::refresh));
    }

    /** Keeps the results that are on show. */
    public void retarget(String target) {
        session.retarget(
                target,
                failure -> workspace
                        .context()
                        .dialogs()
                        .error(
                                "The target is still "
                                        + (target().getValue().isEmpty() ? "unset" : target().getValue()),
                                failure));
    }

    public void cancel() {
        runner.cancel();
        sideSessions.forEach(side -> side.cancel(_ -> side.disconnect()));
    }

    private List<SqlStatement> chosen() {
        return SqlStatement.chosen(
                text.get(),
                dialect(),
                selection.get().getStart(),
                selection.get().getEnd());
    }

    public Dialect dialect() {
        return session.dialectProperty().get();
    }

    @Override
    public Optional<String> statement() {
        return browser.isPresent()
                ? browser.get().sql()
                : chosen().reversed().stream().findFirst().map(SqlStatement::sql);
    }

    @Override
    public ObservableValue<String> target() {
        return session.targetProperty();
    }

    @Override
    public ObservableValue<Boolean> busy() {
        return session.busyProperty();
    }

    /** Whether there is anything to cancel. */
    public BooleanBinding working() {
        return working;
    }

    @Override
    public <T> void onSession(Work<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        session.submit(work::run, onSuccess, onFailure);
    }

    @Override
    public <T> void onNewSession(String target, Work<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        TabSession side = newSession(target);
        Runnable close = () -> {
            sideSessions.remove(side);
            side.close();
        };
        sideSessions.add(side);
        side.submit(
                work::run,
                result -> {
                    close.run();
                    onSuccess.accept(result);
                },
                failure -> {
                    close.run();
                    onFailure.accept(failure);
                });
    }

    @Override
    public SqlOpener opener() {
        return workspace.opener();
    }

    /** What closing the app would lose, as sentences. Its text is not among that, since the tab comes back. */
    List<String> atRisk() {
        List<String> risks = new ArrayList<>();
        if (!waitingEdits().isEmpty()) {
            risks.add("“" + title() + "” has changes that are not committed: " + waitingEdits() + ".");
        }
        if (session.transactionProperty().get() == TabSession.Transaction.OPEN) {
            risks.add("“" + title() + "” has an open transaction, which would be rolled back.");
        }
        if (working.get() || exporter.exportingProperty().get()) {
            risks.add("“" + title() + "” is still running a statement or an export.");
        }
        return risks;
    }

    void close() {
        exporter.cancel();
        session.close();
        sideSessions.forEach(TabSession::close);
        runner.clear();
    }

    SavedTab draft() {
        return new SavedTab(
                origin.id(),
                origin.position(),
                origin.title(),
                target().getValue(),
                text.get(),
                file.get().orElse(null),
                browser.map(table -> table.viewProperty().get()).orElse(null));
    }

    public String title() {
        return file.get()
                .map(saved -> saved.location().getFileName().toString())
                .orElse(origin.title());
    }

    public TabSession session() {
        return session;
    }

    public Runner runner() {
        return runner;
    }

    public Exporter exporter() {
        return exporter;
    }

    /** The editor sets this and the selection. */
    public StringProperty textProperty() {
        return text;
    }

    public ObjectProperty<IndexRange> selectionProperty() {
        return selection;
    }

    public ObjectProperty<Optional<SqlFile>> fileProperty() {
        return file;
    }

    /** Whether the text is in no file of the user's. */
    public BooleanBinding unsaved() {
        return unsaved;
    }

    /** Where the last run failed, until the text changes. */
    public ReadOnlyObjectProperty<Optional<ErrorPlace>> errorProperty() {
        return error.getReadOnlyProperty();
    }

    private final class Pages implements TableBrowser.Host {
        @Override
        public TabSession session() {
            return session;
        }

        @Override
        public boolean mayRun() {
            return QueryTab.this.mayRun();
        }

        @Override
        public void runPage(String sql, Paging paging, Consumer<StatementOutcome> onEnd) {

            start(List.of(new SqlStatement(sql, 0)), Optional.of(paging), onEnd);
        }
    }
}
