package org.shardscope.app.workbench.plan;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.Parent;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyEvent;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.testing.Labels;
import org.shardscope.app.testing.ScreenWindow;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.testfx.util.WaitForAsyncUtils;

/** A Plan pane in a window, with this as its editor. It has no guard, so whatever is held back, the pane held back. */
final class PlanWindow implements EditorContext, AutoCloseable {
    final List<String> opened = new CopyOnWriteArrayList<>();

    private final ClusterConnection connection;
    private final String target;
    private final SqlSession session;
    private final BooleanProperty busy = new SimpleBooleanProperty();
    private final ScreenWindow window;
    private Tasks tasks;
    private PlanPane pane;
    private String statement = "";
    private int requests;

    PlanWindow(ClusterConnection connection, String target) throws SqlFailure, TimeoutException {
        this.connection = connection;
        this.target = target;
        session = connection.client().openSession(target);
        window = new ScreenWindow(connection, context -> {
            tasks = context.tasks();
            pane = new PlanPane(this, connection, tasks);
            return (Screen) pane::view;
        });
    }

    ScreenWindow window() {
        return window;
    }

    Labels labels() {
        return window.labels();
    }

    SqlSession session() {
        return session;
    }

    /** Returns once the plan has been reviewed, after which it is not drawn again. */
    void explain(String sql) {
        ask(sql, pane::explain);
        awaitAdvice();
    }

    void analyze(String sql) {
        ask(sql, pane::analyze);
    }

    void ask(String sql, Runnable request) {
        window.robot().interact(() -> {
            statement = sql;
            request.run();
        });
    }

    void explainOnly(String sql) {
        ask(sql, pane::explain);
    }

    void awaitAdvice() {
        press("#plan-advice-mode");
        labels().await(".advice-title", ".+");
        press("#plan-graph-mode");
    }

    void press(String query) {
        window.robot().interact(() -> this.<ButtonBase>find(query).fire());
        labels().settle();
    }

    @SuppressWarnings("TypeParameterUnusedInFormals") // as TestFX's own query
    <T extends Node> T find(String query) {
        return window.robot()
                .from(window.stage().getScene().getRoot())
                .lookup(query)
                .query();
    }

    <T> T read(Callable<T> reading) {
        return WaitForAsyncUtils.waitFor(WaitForAsyncUtils.asyncFx(reading));
    }

    /** Selects, with the keyboard, the card whose SQL has this text. */
    void select(String sql) {
        window.robot()
                .interact(() -> pane.view().lookupAll(".plan-sql").stream()
                        .filter(label -> ((Label) label).getText().contains(sql))
                        .findFirst()
                        .orElseThrow()
                        .getParent()
                        .fireEvent(
                                new KeyEvent(KeyEvent.KEY_PRESSED, "", "", KeyCode.ENTER, false, false, false, false)));
    }

    void locate(String vindex, String... values) {
        press("#plan-locate-mode");
        labels().await("#locate-key .list-cell", ".+ by .+");
        window.robot().interact(() -> {
            ComboBox<Object> keys = find("#locate-key");
            keys.setValue(keys.getItems().stream()
                    .filter(key -> key.toString().equals(vindex))
                    .findFirst()
                    .orElseThrow());
            List<Node> fields = this.<Parent>find(".locate-value").getParent().getChildrenUnmodifiable();
            for (int i = 0; i < values.length; i++) {
                ((TextField) fields.get(i)).setText(values[i]);
            }
        });
        press("#locate");
    }

    @Override
    public Optional<String> statement() {
        return Optional.of(statement).filter(text -> !text.isEmpty());
    }

    @Override
    public ObservableValue<String> target() {
        return new SimpleStringProperty(target);
    }

    @Override
    public ObservableValue<Boolean> busy() {
        return busy;
    }

    @Override
    public <T> void onSession(Work<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        count(1);
        tasks.run(
                () -> {
                    synchronized (session) {
                        return work.run(session);
                    }
                },
                onSuccess.andThen(_ -> count(-1)),
                onFailure.andThen(_ -> count(-1)));
    }

    private void count(int change) {
        requests += change;
        busy.set(requests > 0);
    }

    @Override
    public <T> void onNewSession(String other, Work<T> work, Consumer<T> onSuccess, Consumer<Exception> onFailure) {
        tasks.run(
                () -> {
                    try (SqlSession own = connection.client().openSession(other)) {
                        return work.run(own);
                    }
                },
                onSuccess,
                onFailure);
    }

    @Override
    public SqlOpener opener() {
        return (sql, on) -> opened.add(on + ": " + sql);
    }

    @Override
    public void close() {
        window.robot().interact(pane::close);
        window.close();
        session.close();
    }
}
