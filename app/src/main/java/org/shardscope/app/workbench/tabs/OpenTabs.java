package org.shardscope.app.workbench.tabs;

import java.io.IOException;
import java.lang.System.Logger.Level;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.store.BrowsedTable;
import org.shardscope.app.workbench.store.SavedQueries;
import org.shardscope.app.workbench.store.SavedTab;
import org.shardscope.app.workbench.store.SavedTabs;
import org.shardscope.app.workbench.store.SqlFile;

/** The open tabs: making and closing them, their files, and keeping them on disk as they change. */
public final class OpenTabs {
    private static final System.Logger LOG = System.getLogger(OpenTabs.class.getName());

    private final WorkbenchServices workspace;
    private final Tasks tasks;
    private final Dialogs dialogs;
    private final SavedTabs drafts;
    private final String defaultTarget;
    private final ObservableList<QueryTab> tabs = FXCollections.observableArrayList();
    private final ObjectProperty<QueryTab> current = new SimpleObjectProperty<>();
    private final StringProperty problem = new SimpleStringProperty("");

    /** Tabs that hold only what the app put there, such as a table's first rows. They close without a question. */
    private final Set<QueryTab> untouched = new HashSet<>();

    private boolean flushing;
    private boolean changedSinceFlush;
    private boolean flushFailed;
    private boolean closed;
    private long lastPosition;

    public OpenTabs(WorkbenchServices workspace, SavedTabs drafts, String defaultTarget) {
        this.workspace = workspace;
        this.drafts = drafts;
        this.defaultTarget = defaultTarget;
        tasks = workspace.context().tasks();
        dialogs = workspace.context().dialogs();
    }

    /** Brings back the tabs of the last run of the app, or else opens one with this text. */
    public void restore(String firstText) {
        Consumer<SavedTabs.Restored> show = restored -> {
            if (closed) {
                return;
            }
            Set<String> open = tabs.stream().map(tab -> tab.draft().id()).collect(Collectors.toSet());
            tabs.addAll(
                    0,
                    restored.drafts().stream()
                            .filter(draft -> !open.contains(draft.id()))
                            .map(this::watched)
                            .toList());
            problem.set(String.join(" ", restored.problems()));
            if (tabs.isEmpty()) {
                open(firstText, "");
            } else if (open.isEmpty()) {
                current.set(tabs.getLast());
            }
        };
        tasks.run(
                drafts::read,
                show,
                failure -> show.accept(new SavedTabs.Restored(
                        List.of(), List.of("The tabs could not be restored: " + Words.reason(failure)))));
    }

    /** An empty target stands for the current tab's. */
    public QueryTab open(String text, String target) {
        Set<String> taken = tabs.stream().map(QueryTab::title).collect(Collectors.toSet());
        String title = Stream.iterate(1, number -> number + 1)
                .map(number -> "Query " + number)
                .filter(name -> !taken.contains(name))
                .findFirst()
                .orElseThrow();
        return add(title, text.replace("\r\n", "\n").replace('\r', '\n'), target, null, null);
    }

    public QueryTab open(SavedQueries.Named query) {
        return add(query.name(), query.text(), query.target(), null, null);
    }

    /** Turns to a tab that shows just this, or else opens one. */
    public void browse(BrowsedTable table, String target) {
        tabs.stream()
                .filter(tab -> table.equals(tab.draft().table())
                        && tab.target().getValue().equals(target))
                .findFirst()
                .ifPresentOrElse(
                        current::set,
                        () -> add(table.table(), "", target, null, table).runScript());
    }

    private QueryTab add(
            String title, String text, String target, @Nullable SqlFile file, @Nullable BrowsedTable table) {
        lastPosition = Math.max(lastPosition + 1, System.currentTimeMillis());
        String inherited = current().map(tab -> tab.target().getValue()).orElse(defaultTarget);
        QueryTab tab = watched(new SavedTab(
                UUID.randomUUID().toString(),
                lastPosition,
                title,
                target.isEmpty() ? inherited : target,
                text,
                file,
                table));
        untouched.add(tab);
        tab.textProperty().subscribe((_, _) -> untouched.remove(tab));
        tabs.add(tab);
        current.set(tab);
        keep(tab);
        return tab;
    }

    private QueryTab watched(SavedTab draft) {
        QueryTab tab = new QueryTab(workspace, draft);
        Stream.of(tab.textProperty(), tab.fileProperty(), tab.target())
                .forEach(value -> value.subscribe((_, _) -> keep(tab)));
        tab.browser().ifPresent(table -> table.viewProperty().subscribe((_, _) -> keep(tab)));
        return tab;
    }

    /** Asks first if anything would be lost. There is always a tab left. */
    public void close(QueryTab tab) {
        List<String> risks = new ArrayList<>(tab.atRisk());
        if (tab.unsaved().get() && !untouched.contains(tab)) {
            risks.add("Its text has not been saved to a file, and would be lost.");
        }
        if (!risks.isEmpty()
                && !dialogs.confirm(
                        new Question("Close “" + tab.title() + "”?", String.join(" ", risks), "Close the tab"))) {
            return;
        }
        if (tabs.size() == 1) {
            open("", "");
        } else if (tab.equals(current.get())) {
            step(tab.equals(tabs.getLast()) ? -1 : 1);
        }
        tabs.remove(tab);
        untouched.remove(tab);
        tab.close();
        drafts.remove(tab.draft().id());
        flush();
    }

    /** Turns to the next tab, or with -1 the previous. */
    public void step(int direction) {
        current().ifPresent(tab -> current.set(tabs.get(Math.floorMod(tabs.indexOf(tab) + direction, tabs.size()))));
    }

    public void openFile() {
        dialogs.openFile("Open SQL")
                .ifPresent(path -> tasks.run(
                        () -> SqlFile.read(path),
                        opened -> tabs.stream()
                                .filter(tab -> tab.fileProperty()
                                        .get()
                                        .filter(opened.file()::equals)
                                        .isPresent())
                                .findFirst()
                                .ifPresentOrElse(
                                        current::set,
                                        () -> add(
                                                path.getFileName().toString(), opened.text(), "", opened.file(), null)),
                        failure -> dialogs.error("The file was not opened", failure)));
    }

    public void save(QueryTab tab) {
        tab.fileProperty()
                .get()
                .ifPresentOrElse(
                        file -> tasks.run(
                                file::changedOnDisk,
                                changed -> {
                                    if (!changed
                                            || dialogs.confirm(new Question(
                                                    "Overwrite “" + tab.title() + "”?",
                                                    "Another program has changed the file since it was opened, and those changes would be lost.",
                                                    "Overwrite"))) {
                                        write(tab, file.location());
                                    }
                                },
                                failure -> dialogs.error("The file was not saved", failure)),
                        () -> saveAs(tab));
    }

    public void saveAs(QueryTab tab) {
        dialogs.saveFile("Save SQL", tab.title().endsWith(".sql") ? tab.title() : tab.title() + ".sql")
                .ifPresent(path -> write(tab, path));
    }

    private void write(QueryTab tab, Path path) {
        String text = tab.textProperty().get();
        Optional<SqlFile> origin = tab.fileProperty().get();
        tasks.run(
                () -> SqlFile.write(path, text, origin),
                saved -> tab.fileProperty().set(Optional.of(saved)),
                failure -> dialogs.error("The file was not saved", failure));
    }

    private void keep(QueryTab tab) {
        if (tabs.contains(tab)) {
            drafts.put(tab.draft());
            flush();
        }
    }

    /** One write at a time, which takes all that was typed during the one before. */
    private void flush() {
        changedSinceFlush = flushing;
        if (flushing || closed) {
            return;
        }
        flushing = true;
        tasks.run(
                () -> {
                    drafts.flush();
                    return "";
                },
                this::flushed,
                failure -> flushed("The tabs cannot be kept on disk, so save what matters. " + Words.reason(failure)));
    }

    private void flushed(String failure) {
        if (flushFailed || !failure.isEmpty()) {
            problem.set(failure);
        }
        flushFailed = !failure.isEmpty();
        flushing = false;
        if (changedSinceFlush) {
            flush();
        }
    }

    /** What closing the app would lose, as sentences. */
    public List<String> atRisk() {
        List<String> risks = new ArrayList<>();
        for (QueryTab tab : tabs) {
            risks.addAll(tab.atRisk());
            String text = tab.textProperty().get();
            if (tab.unsaved().get() && flushFailed) {
                risks.add("“" + tab.title() + "” has not been saved, and cannot be kept.");
            } else if (tab.unsaved().get() && !Secrets.hidePasswords(text).equals(text)) {
                risks.add("“" + tab.title() + "” would come back without the passwords in it.");
            }
        }
        return risks;
    }

    /** Writes the last keystrokes at once, as the app may be about to exit. */
    public void closeAll() {
        closed = true;
        tabs.forEach(QueryTab::close);
        try {
            drafts.flush();
        } catch (IOException e) {
            LOG.log(Level.WARNING, "The Workbench's tabs could not be kept", e);
        }
    }

    public ObservableList<QueryTab> all() {
        return tabs;
    }

    /** Empty only until the tabs have been restored. */
    public Optional<QueryTab> current() {
        return Optional.ofNullable(current.get());
    }

    public ObjectProperty<QueryTab> currentProperty() {
        return current;
    }

    /** What has gone wrong with keeping the tabs; otherwise empty. */
    public StringProperty problemProperty() {
        return problem;
    }
}
