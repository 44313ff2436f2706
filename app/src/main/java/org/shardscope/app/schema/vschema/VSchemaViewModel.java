package org.shardscope.app.schema.vschema;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.beans.value.ObservableValue;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.DiffLine;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.VSchemaText;
import org.shardscope.engine.value.SqlError;
import vschema.Vschema;

/** One keyspace's VSchema as it is being edited, and as the cluster has it. */
final class VSchemaViewModel {
    private static final Duration TYPING_PAUSE = Duration.ofMillis(250);
    private static final Duration QUERIES_KEPT = Duration.ofSeconds(20);

    /** The cluster's VSchema that the edit started from. */
    private record Original(Vschema.Keyspace vschema, String text) {}

    private record Baseline(PlanPreview preview, Vschema.Keyspace vschema, long readAt) {}

    private final AdminWorkspace workspace;
    private final String keyspace;
    private final Polled<Original> live;
    private final BackgroundTask checking;
    private final Polled<PlanPreview.Result> preview;
    private final StringProperty text = new SimpleStringProperty("");
    private final ReadOnlyObjectWrapper<VSchemaDraft> draft = new ReadOnlyObjectWrapper<>(VSchemaDraft.NONE);
    private final ReadOnlyBooleanWrapper loaded = new ReadOnlyBooleanWrapper();
    private final ReadOnlyBooleanWrapper overtaken = new ReadOnlyBooleanWrapper();
    private final ReadOnlyStringWrapper mergeNote = new ReadOnlyStringWrapper("");
    private Original original = new Original(Vschema.Keyspace.getDefaultInstance(), "");
    private @Nullable Baseline baseline;
    private int edits;

    VSchemaViewModel(AdminWorkspace workspace, String keyspace) {
        this.workspace = workspace;
        this.keyspace = keyspace;
        checking = workspace.tasks().newTask();
        preview = new Polled<>(workspace.tasks());
        live = new Polled<>(workspace.tasks());
        live.stateProperty().subscribe(state -> state.value().ifPresent(this::adopt));
        live.readFrom(this::read);
        text.subscribe((_, _) -> checkSoon());
    }

    private Original read() throws ClusterException {
        Vschema.Keyspace vschema = workspace.admin().vschemas().get(keyspace);
        return new Original(vschema, VSchemaText.write(vschema) + "\n");
    }

    StringProperty textProperty() {
        return text;
    }

    ReadOnlyObjectProperty<VSchemaDraft> draftProperty() {
        return draft.getReadOnlyProperty();
    }

    /** Has a source only while the draft changes something. */
    Polled<PlanPreview.Result> preview() {
        return preview;
    }

    ReadOnlyBooleanProperty loadedProperty() {
        return loaded.getReadOnlyProperty();
    }

    /** Why the cluster's VSchema cannot be read at present, or nothing. */
    ObservableValue<String> failure() {
        return live.stateProperty().map(state -> state.failure().orElse(""));
    }

    /** Whether someone has changed the cluster's VSchema since this edit began. */
    ReadOnlyBooleanProperty overtakenProperty() {
        return overtaken.getReadOnlyProperty();
    }

    ReadOnlyStringProperty mergeNoteProperty() {
        return mergeNote.getReadOnlyProperty();
    }

    boolean edited() {
        return !text.get().equals(original.text());
    }

    void tick() {
        live.tick();
    }

    private void adopt(Original current) {
        if (!loaded.get() || (!edited() && !current.equals(original))) {
            startFrom(current, current.text());
        }
        overtaken.set(!current.equals(original));
    }

    private void startFrom(Original current, String newText) {
        original = current;
        text.set(newText);
        loaded.set(true);
        overtaken.set(false);
        mergeNote.set("");
        checkSoon();
    }

    private void checkSoon() {
        int edit = ++edits;
        checking.cancel();
        CompletableFuture.delayedExecutor(
                        TYPING_PAUSE.toMillis(),
                        TimeUnit.MILLISECONDS,
                        workspace.tasks().foreground())
                .execute(() -> {
                    if (edit == edits) {
                        check();
                    }
                });
    }

    private void check() {
        String entered = text.get();
        Vschema.Keyspace from = original.vschema();
        checking.run(
                () -> VSchemaDraft.of(entered, from, workspace.capabilities().plansBeyondVitess()),
                checked -> {
                    draft.set(checked);
                    if (checked.changes().isEmpty()) {
                        preview.clear();
                    } else {
                        preview.readFrom(() -> effects(from, checked.vschema().orElseThrow()));
                    }
                },
                failure -> draft.set(
                        new VSchemaDraft(Optional.empty(), Optional.of(Words.reason(failure)), VSchemaChanges.NONE)));
    }

    private synchronized PlanPreview.Result effects(Vschema.Keyspace from, Vschema.Keyspace edited)
            throws ClusterException, InterruptedException {
        if (baseline == null
                || !baseline.vschema().equals(from)
                || System.nanoTime() - baseline.readAt() > QUERIES_KEPT.toNanos()) {
            baseline = new Baseline(
                    PlanPreview.read(
                            workspace.admin().client(), workspace.capabilities().plansBeyondVitess()),
                    from,
                    System.nanoTime());
        }
        return baseline.preview().under(keyspace, edited);
    }

    void discard() {
        Question question = new Question(
                "Discard your edits?", "The editor goes back to the VSchema that the cluster has.", "Discard");
        if (!edited() || workspace.context().dialogs().confirm(question)) {
            Original current = live.value().orElse(original);
            startFrom(current, current.text());
        }
    }

    /** Puts the edit on top of what the cluster has now. */
    void merge() {
        String entered = text.get();
        Vschema.Keyspace from = original.vschema();
        record Merged(Original theirs, String text, List<String> contested) {}
        workspace.prepare(
                () -> {
                    Original theirs = read();
                    VSchemaMerge merge = VSchemaMerge.of(from, VSchemaText.read(entered), theirs.vschema());
                    return new Merged(theirs, VSchemaText.write(merge.result()) + "\n", merge.contested());
                },
                merged -> {
                    if (entered.equals(text.get())) {
                        startFrom(merged.theirs(), merged.text());
                        live.refresh();
                        if (!merged.contested().isEmpty()) {
                            mergeNote.set("You both changed " + Words.list(merged.contested())
                                    + ". Applying replaces their version with yours, as the changes show.");
                        }
                    }
                });
    }

    /** Has the cluster check the text as it is now, and asks. */
    void apply() {
        String entered = text.get();
        Vschema.Keyspace from = original.vschema();
        String merged = mergeNote.get();
        workspace
                .actions()
                .proposeChecked(
                        new FormModel("Apply the VSchema of " + keyspace + "?", "Apply VSchema"),
                        () -> () -> action(
                                VSchemaDraft.of(
                                        entered, from, workspace.capabilities().plansBeyondVitess()),
                                from,
                                merged),
                        outcome -> {
                            if (outcome.done()) {
                                // What was typed meanwhile counts as an edit; else the next read replaces the text.
                                original = new Original(from, entered);
                            }
                            live.refresh();
                        });
    }

    private Action action(VSchemaDraft checked, Vschema.Keyspace from, String merged)
            throws ClusterException, InterruptedException {
        Vschema.Keyspace edited = checked.vschema()
                .orElseThrow(() -> new ClusterException(checked.mistake().orElse("")));
        List<String> warnings = new ArrayList<>(checked.changes().dangers());
        if (!merged.isEmpty()) {
            warnings.add(merged);
        }
        warnings.addAll(workspace.admin().vschemas().check(keyspace, edited));
        checked.mistake()
                .ifPresent(mistake -> warnings.add("The cluster accepts it, but Shardscope finds: " + mistake));
        String effect;
        try {
            PlanPreview.Result result = effects(from, edited);
            warnings.addAll(result.findings());
            effect = result.summary();
        } catch (ClusterException | IllegalArgumentException | SqlError _) {
            effect = "Its effect on recent queries could not be worked out.";
        }
        return new Action(
                        "Apply the VSchema of " + keyspace,
                        "Every gateway routes by it at once: "
                                + Words.list(checked.changes().headings()) + ". " + effect,
                        "Apply VSchema",
                        Action.doing(
                                () -> workspace.admin().vschemas().replace(keyspace, from, edited),
                                "Every gateway routes by it: "
                                        + Words.list(checked.changes().headings()) + "."))
                .withWarnings(warnings)
                .withDetails(
                        checked.changes().lines().stream().map(DiffLine::marked).collect(Collectors.joining("\n")));
    }
}
