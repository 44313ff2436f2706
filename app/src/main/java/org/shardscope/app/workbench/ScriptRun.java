package org.shardscope.app.workbench;

import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.editor.SqlStatement;
import org.shardscope.app.workbench.plan.PlanState;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;

/** One press of Run: sends each statement once, in order, and stops at the first that fails. */
final class ScriptRun {
    static final int MAX_ROWS = 10_000;

    private final WorkbenchSession session;
    private final List<SqlStatement> statements;
    private volatile boolean cancelled;

    ScriptRun(WorkbenchSession session, List<SqlStatement> statements) {
        this.session = session;
        this.statements = statements;
    }

    /** Keeps the statements that have not been sent from being sent. */
    void cancel() {
        cancelled = true;
    }

    /** Blocks. The plan is that of the last statement, and is reported before that statement runs. */
    ResultState run(Consumer<PlanState> onPlan) {
        for (int index = 0; ; index++) {
            SqlStatement statement = statements.get(index);
            boolean last = index == statements.size() - 1;
            boolean inTransaction = session.inTransaction();
            boolean sent = false;
            try {
                session.connected();
                if (last) {
                    // On the same connection, for its target and settings; and first, to leave SHOW WARNINGS intact.
                    onPlan.accept(
                            statement.asksAboutPreviousStatement()
                                    ? new PlanState.NoPlan(
                                            "Planning would change what this statement reports about the one before it.")
                                    : plan(session, statement));
                }
                if (cancelled) {
                    return new ResultState.Cancelled("The statement was not sent." + position(index));
                }
                sent = true;
                long start = System.nanoTime();
                SqlResult result = session.execute(statement, MAX_ROWS);
                if (last) {
                    return new ResultState.Done(result, Duration.ofNanos(System.nanoTime() - start), statements.size());
                }
            } catch (SqlFailure e) {
                return e.connectionLost()
                        ? lost(sent, inTransaction, position(index))
                        : failed(e, inTransaction, index);
            }
        }
    }

    /** A statement without a plan may still run, so only a lost connection is thrown. */
    static PlanState plan(WorkbenchSession session, SqlStatement statement) throws SqlFailure {
        if (!statement.hasPlan()) {
            return new PlanState.NoPlan("Only SELECT, INSERT, REPLACE, UPDATE and DELETE have a plan.");
        }
        try {
            return new PlanState.Planned(session.explain(statement));
        } catch (ClusterException e) {
            if (e instanceof SqlFailure failure && failure.connectionLost()) {
                throw failure;
            }
            return new PlanState.NoPlan(Words.reason(e));
        }
    }

    static ResultState lost(boolean sent, boolean inTransaction, String position) {
        return new ResultState.Failed(
                "The connection was lost",
                (sent
                                ? "The statement may or may not have taken effect, and was not sent again."
                                : "The statement did not run.")
                        + position
                        + (inTransaction
                                ? " The open transaction has ended, and what it had not committed is rolled back."
                                : "")
                        + " The next statement opens a new connection, without this one's variables and settings.");
    }

    private ResultState failed(SqlFailure failure, boolean wasInTransaction, int index) {
        String aftermath =
                position(index) + (wasInTransaction && !session.inTransaction() ? " The transaction has ended." : "");
        if (failure.cancelled()) {
            return new ResultState.Cancelled("The server stopped the statement." + aftermath);
        }
        return new ResultState.Failed(
                failure.code() == 0 ? "The statement failed" : "Error " + failure.code(),
                Words.reason(failure) + aftermath);
    }

    private String position(int index) {
        if (statements.size() == 1) {
            return "";
        }
        return " This was statement %d of %d: %d ran before it, and none after."
                .formatted(index + 1, statements.size(), index);
    }
}
