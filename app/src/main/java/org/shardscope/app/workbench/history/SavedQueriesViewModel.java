package org.shardscope.app.workbench.history;

import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.collections.transformation.FilteredList;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.ui.form.Prompt;
import org.shardscope.app.ui.form.Proposal;
import org.shardscope.app.workbench.store.SavedQueries;
import org.shardscope.app.workbench.text.SqlStatement;

/** The saved queries that match a search. */
public final class SavedQueriesViewModel {
    private final SavedQueries store;
    private final ScreenContext context;
    private final ObservableList<SavedQueries.Named> all = FXCollections.observableArrayList();
    private final FilteredList<SavedQueries.Named> matches = new FilteredList<>(all);
    private final StringProperty search = new SimpleStringProperty("");
    private final ReadOnlyStringWrapper problem = new ReadOnlyStringWrapper("");

    public SavedQueriesViewModel(SavedQueries store, ScreenContext context) {
        this.store = store;
        this.context = context;
        search.subscribe(text -> matches.setPredicate(
                query -> Stream.of(text.toLowerCase(Locale.ROOT).split(" ", -1))
                        .allMatch((query.name() + " " + query.text()).toLowerCase(Locale.ROOT)::contains)));
        context.tasks().run(store::read, all::setAll, failure -> problem.set(Words.reason(failure)));
    }

    /** Asks for the name. */
    public void save(String suggested, String text, String target, Runnable onSaved) {
        FormModel form = new FormModel("Save the query", "Save").harmless();
        FormField.Text name = form.text("query-name", "Name", suggested);
        context.dialogs().propose(new Prompt(form, () -> {
            String chosen = name.get().strip();
            InvalidEntry.unless(!text.isBlank(), "The tab holds no SQL.");
            name.require(!chosen.isEmpty(), "");
            boolean taken = all.stream().anyMatch(query -> query.name().equals(chosen));
            return new Prompt.Answer(
                    new Proposal.Preview(
                            taken ? "Replace" : "Save",
                            "",
                            taken ? List.of("A query of this name will be replaced.") : List.of(),
                            Secrets.hidePasswords(text)),
                    () -> change(() -> store.put(new SavedQueries.Named(chosen, target, text)), onSaved));
        }));
    }

    void delete(SavedQueries.Named query) {
        if (context.dialogs()
                .confirm(new Question(
                        "Delete “" + query.name() + "”?", SqlStatement.summary(query.text(), 300), "Delete"))) {
            change(() -> store.remove(query.name()), () -> {});
        }
    }

    private void change(Callable<List<SavedQueries.Named>> work, Runnable onChanged) {
        context.tasks()
                .run(
                        work,
                        queries -> {
                            all.setAll(queries);
                            onChanged.run();
                        },
                        failure -> context.dialogs().error("The saved queries were not changed", failure));
    }

    ObservableList<SavedQueries.Named> matches() {
        return matches;
    }

    StringProperty searchProperty() {
        return search;
    }

    ObservableValue<String> whyEmpty() {
        return Bindings.createStringBinding(
                () -> !problem.get().isEmpty()
                        ? problem.get()
                        : all.isEmpty() ? "The star keeps the editor's SQL here under a name." : "No query matches.",
                problem,
                all);
    }
}
