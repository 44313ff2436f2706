package org.shardscope.app.workbench.history;

import java.util.List;
import java.util.concurrent.Callable;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.store.StatementHistory;

/** The entries of the history that match a search. */
public final class HistoryViewModel {
    private final StatementHistory history;
    private final ScreenContext context;
    private final BackgroundTask searching;
    private final StringProperty query = new SimpleStringProperty("");
    private final ObservableList<StatementHistory.Entry> entries = FXCollections.observableArrayList();
    private final ReadOnlyStringWrapper whyEmpty = new ReadOnlyStringWrapper("");
    private boolean shown;

    public HistoryViewModel(StatementHistory history, ScreenContext context) {
        this.history = history;
        this.context = context;
        searching = context.tasks().newTask();
        query.subscribe((_, _) -> search());
    }

    public void add(List<StatementHistory.Entry> added) {
        change(() -> {
            history.add(added);
            return added;
        });
    }

    /** It is read only while it is on show. */
    public void setShown(boolean isShown) {
        shown = isShown;
        search();
    }

    void clear() {
        if (context.dialogs()
                .confirm(new Question(
                        "Clear the history?",
                        "All statements kept for " + context.connection().name() + " will be forgotten.",
                        "Clear"))) {
            change(() -> {
                history.clear();
                return history;
            });
        }
    }

    private void change(Callable<?> work) {
        context.tasks().run(work, _ -> search(), this::failed);
    }

    private void search() {
        String words = query.get();
        if (shown) {
            searching.run(
                    () -> history.search(words),
                    found -> {
                        whyEmpty.set(
                                words.isBlank()
                                        ? "Statements appear here once you have run them."
                                        : "No statement matches.");
                        if (!found.equals(entries)) {
                            entries.setAll(found); // Which drops the selection.
                        }
                    },
                    this::failed);
        }
    }

    private void failed(Exception failure) {
        entries.clear();
        whyEmpty.set(Words.reason(failure));
    }

    StringProperty queryProperty() {
        return query;
    }

    ObservableList<StatementHistory.Entry> entries() {
        return entries;
    }

    ReadOnlyStringProperty whyEmptyProperty() {
        return whyEmpty.getReadOnlyProperty();
    }
}
