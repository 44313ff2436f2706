package org.shardscope.app.workbench.tabs;

import java.util.ArrayList;
import java.util.List;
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
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.guard.ProductionGuard;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.run.Exporter;
import org.shardscope.app.workbench.run.Runner;
import org.shardscope.app.workbench.run.StatementOutcome;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.session.TabSession;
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

    QueryTab(WorkbenchServices workspace, SavedTab draft) {
        this.workspace = workspace;
        origin = draft;
        guard = ProductionGuard.asking(workspace.context());
        session = newSession(draft.target());
        runner = new Runner(session, workspace.surroundings());
        exporter = new Exporter(workspace.context(), workspace.schema());
        text = new SimpleStringProperty(draft.text());
        file = new SimpleObjectProperty<>(Optional.ofNullable(draft.file()));
        unsaved = Bindings.createBooleanBinding(
                () -> file.get()
                        .map(saved -> !saved.holds(text.get()))
                        .orElse(!text.get().isBlank()),
                text,
                file);
        working = session.busyProperty().or(Bindings.isNotEmpty(sideSessions));
        text.subscribe((_, _) -> error.set(Optional.empty()));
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

    private void run(List<SqlStatement> statements) {
        String ranFrom = text.get();
        error.set(Optional.empty());
        runner.run(statements, last -> {
            if (last.status() == StatementOutcome.Status.FAILED && text.get().equals(ranFrom)) {
                error.set(Optional.of(ErrorPlace.of(last.statement(), last.detail(), dialect())));
            }
        });
    }

    /** The Plan page asks this tab's gateway, which knows no other connection. Returns whether the statement needed one. */
    public boolean explainAcross() {
        Optional<String> cross =
                statement().filter(sql -> CrossQuery.find(sql, dialect()).isPresent());
        cross.ifPresent(sql -> runner.run(List.of(new SqlStatement("EXPLAIN " + sql, 0)), _ -> {}));
        return cross.isPresent();
    }

    public void runToFile(Format format) {
        statement().ifPresent(sql -> exporter.runToFile(session, sql, format));
    }

    /** Sends BEGIN, COMMIT or ROLLBACK, whose outcome takes the place of the last run's. */
    public void transact(String sql) {
        runner.run(List.of(new SqlStatement(sql, 0)), _ -> {});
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
        return chosen().reversed().stream().findFirst().map(SqlStatement::sql);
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
                file.get().orElse(null));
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
}
