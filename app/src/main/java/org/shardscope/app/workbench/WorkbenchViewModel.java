package org.shardscope.app.workbench;

import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Optional;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.editor.SqlStatement;
import org.shardscope.app.workbench.plan.PlanState;
import org.shardscope.client.sql.SqlFailure;

/** Runs and explains statements, one request at a time. A request made while another is under way is dropped. */
final class WorkbenchViewModel {
    private static final System.Logger LOG = System.getLogger(WorkbenchViewModel.class.getName());

    /** The connection as the last request left it. */
    record SessionState(String target, boolean inTransaction) {}

    private final ReadOnlyObjectWrapper<ResultState> result = new ReadOnlyObjectWrapper<>(ResultState.Phase.IDLE);
    private final ReadOnlyObjectWrapper<PlanState> plan = new ReadOnlyObjectWrapper<>(PlanState.Phase.IDLE);
    private final ReadOnlyObjectWrapper<SessionState> sessionState;
    private final ReadOnlyBooleanWrapper busy = new ReadOnlyBooleanWrapper();
    private final WorkbenchSession session;
    private final Tasks tasks;
    private final Runnable onSchemaChange;
    private Optional<ScriptRun> running = Optional.empty();

    WorkbenchViewModel(WorkbenchSession session, Tasks tasks, Runnable onSchemaChange) {
        this.session = session;
        this.tasks = tasks;
        this.onSchemaChange = onSchemaChange;
        sessionState = new ReadOnlyObjectWrapper<>(new SessionState(session.target(), false));
    }

    void run(List<SqlStatement> statements) {
        if (busy.get() || statements.isEmpty()) {
            return;
        }
        ScriptRun run = new ScriptRun(session, statements);
        running = Optional.of(run);
        begin(ResultState.Phase.RUNNING);
        tasks.run(
                () -> run.run(this::showPlan),
                outcome -> {
                    finish(outcome);
                    if (statements.stream().anyMatch(SqlStatement::changesSchema)) {
                        onSchemaChange.run();
                    }
                },
                this::fail);
    }

    /** Plans the last of the statements and runs none. The old result goes, as it is not this plan's. */
    void explain(List<SqlStatement> statements) {
        if (busy.get() || statements.isEmpty()) {
            return;
        }
        boolean inTransaction = session.inTransaction();
        begin(ResultState.Phase.IDLE);
        tasks.run(
                () -> ScriptRun.plan(session, statements.getLast()),
                planned -> {
                    plan.set(planned);
                    finish(ResultState.Phase.IDLE);
                },
                failure -> {
                    if (failure instanceof SqlFailure) {
                        finish(ScriptRun.lost(false, inTransaction, ""));
                    } else {
                        fail(failure);
                    }
                });
    }

    void cancel() {
        running.ifPresent(run -> {
            run.cancel();
            tasks.background().execute(() -> {
                try {
                    session.cancel();
                } catch (SqlFailure e) {
                    LOG.log(Level.DEBUG, "The statement runs on, and can be cancelled again", e);
                }
            });
        });
    }

    void close() {
        running.ifPresent(ScriptRun::cancel);
        tasks.background().execute(session::close);
    }

    private void begin(ResultState shown) {
        busy.set(true);
        result.set(shown);
        plan.set(PlanState.Phase.PLANNING);
    }

    private void showPlan(PlanState planned) {
        tasks.foreground().execute(() -> plan.set(planned));
    }

    private void fail(Exception failure) {
        finish(new ResultState.Failed("The statement failed", Words.reason(failure)));
    }

    private void finish(ResultState outcome) {
        running = Optional.empty();
        if (plan.get() == PlanState.Phase.PLANNING) {
            plan.set(PlanState.Phase.IDLE);
        }
        result.set(outcome);
        sessionState.set(new SessionState(session.target(), session.inTransaction()));
        busy.set(false);
    }

    ReadOnlyObjectProperty<ResultState> resultProperty() {
        return result.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<PlanState> planProperty() {
        return plan.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<SessionState> sessionProperty() {
        return sessionState.getReadOnlyProperty();
    }

    ReadOnlyBooleanProperty busyProperty() {
        return busy.getReadOnlyProperty();
    }
}
