package org.shardscope.app.actions;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.util.Subscription;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.ui.form.Proposal;
import org.shardscope.app.ui.form.Proposal.Phase;
import org.shardscope.client.admin.schema.Migration.State;

/** Turns a form's entries into an action after each change, and runs the one that the user has read about. */
final class ActionProposal implements Proposal {
    private final Actions actions;
    private final ClusterConnection connection;
    private final Tasks tasks;
    private final FormModel form;
    private final Actions.Entries<Callable<Action>> entries;
    private final Consumer<Outcome> onEnd;
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>();
    private Subscription watching = Subscription.EMPTY;
    private Optional<Action> ready = Optional.empty();
    private String failure = "";
    private boolean open;
    private boolean running;
    private boolean checking;
    private boolean changedMeanwhile;

    /** What {@code entries} returns is called through {@code tasks}. */
    ActionProposal(
            Actions actions,
            ClusterConnection connection,
            Tasks tasks,
            FormModel form,
            Actions.Entries<Callable<Action>> entries,
            Consumer<Outcome> onEnd) {
        this.actions = actions;
        this.connection = connection;
        this.tasks = tasks;
        this.form = form;
        this.entries = entries;
        this.onEnd = onEnd;
    }

    void open() {
        open = true;
        watching = connection.readOnlyProperty().subscribe((_, _) -> refresh());
        for (FormField<?> field : form.fields()) {
            watching = watching.and(field.valueProperty().subscribe((_, _) -> refresh()));
        }
        refresh();
    }

    @Override
    public void dismiss() {
        open = false;
        ready = Optional.empty();
        watching.unsubscribe();
    }

    /** One check runs at a time, so typing does not flood the cluster, and the last check is of the last entries. */
    @Override
    public void refresh() {
        if (!open || running) {
            return;
        }
        ready = Optional.empty();
        changedMeanwhile = checking;
        Callable<Action> check;
        try {
            check = entries.read();
        } catch (InvalidEntry e) {
            showProblem(Phase.INCOMPLETE, e);
            return;
        }
        if (!checking) {
            checking = true;
            tasks.run(
                    check,
                    action -> checked(() -> showReady(action)),
                    e -> checked(() -> showProblem(Phase.CHECK_FAILED, e)));
        }
        if (checking) {
            state.set(new State(Phase.CHECKING, hint(), "", "", "Checking…", failure));
        }
    }

    private void checked(Runnable show) {
        checking = false;
        if (changedMeanwhile) {
            refresh();
        } else if (open) {
            show.run();
        }
    }

    private void showReady(Action action) {
        boolean locked = connection.readOnly();
        ready = Optional.of(action).filter(_ -> !locked);
        state.set(new State(
                locked ? Phase.INCOMPLETE : Phase.READY,
                preview(action),
                locked ? Actions.READ_ONLY : "",
                "",
                "",
                failure));
    }

    private void showProblem(Phase phase, Exception problem) {
        String field = problem instanceof InvalidEntry invalid ? invalid.fieldId() : "";
        String reason = problem instanceof InvalidEntry && "".equals(problem.getMessage()) ? "" : Words.reason(problem);
        state.set(new State(
                phase,
                hint(),
                reason.isEmpty() && connection.readOnly() ? Actions.READ_ONLY : reason,
                field,
                "",
                failure));
    }

    private Preview hint() {
        return new Preview(form.verb(), form.hint(), List.of(), "");
    }

    private static Preview preview(Action action) {
        return new Preview(action.verb(), action.consequence(), action.warnings(), action.details());
    }

    @Override
    public void proceed(String typedName) {
        if (ready.isEmpty() || !nameToType().stream().allMatch(typedName.strip()::equals)) {
            return;
        }
        Action action = ready.get();
        ready = Optional.empty();
        running = true;
        Consumer<String> report = step -> state.set(new State(Phase.RUNNING, preview(action), "", "", step, ""));
        report.accept("Running…");
        if (action.job().isPresent()) {
            state.set(new State(Phase.DONE, preview(action), "", "", "", ""));
            dismiss();
        }
        actions.start(
                action, report, Optional.of(this).filter(_ -> !form.fields().isEmpty()), outcome -> {
                    running = false;
                    if (outcome.done()) {
                        state.set(new State(Phase.DONE, preview(action), "", "", "", ""));
                        dismiss();
                    } else {
                        failure = outcome.kind().label() + ": " + outcome.message();
                        refresh();
                    }
                    onEnd.accept(outcome);
                });
    }

    @Override
    public FormModel form() {
        return form;
    }

    @Override
    public ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    @Override
    public String target() {
        return "Connection: " + connection.name() + (connection.production() ? " (production)" : "");
    }

    @Override
    public Optional<String> nameToType() {
        return Optional.of(connection.name()).filter(_ -> connection.production());
    }
}
