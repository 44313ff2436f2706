package org.shardscope.app.workbench.run;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.shardscope.app.across.CrossQuery;
import org.shardscope.app.across.CrossSession;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.Spool;
import org.shardscope.app.workbench.run.StatementOutcome.Status;
import org.shardscope.app.workbench.schema.WholeValues;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.SqlFailure;

/** One press of Run: sends each statement once, in order, and stops at the first that does not succeed. */
final class ScriptRun {
    /** Is called on the thread that runs the script. */
    interface Listener {
        void began(FetchedResult result);

        void ended(FetchedResult result, FetchedResult.Ending ending);

        /** No more of this statement's rows will be kept. */
        void overflowed(SqlStatement statement);

        void finished(StatementOutcome outcome, String target);
    }

    record Setting(
            Spool spool,
            ResultLimits limits,
            Listener listener,
            CrossSession across,
            WholeValues values,
            Optional<Paging> paging) {}

    private final List<SqlStatement> statements;
    private final Setting setting;

    ScriptRun(List<SqlStatement> statements, Setting setting) {
        this.statements = statements;
        this.setting = setting;
    }

    /** Blocks. Returns what came of the last statement that was tried. */
    StatementOutcome run(GuardedSession session) {
        try (CrossSession _ = setting.across()) {
            return all(session);
        }
    }

    private StatementOutcome all(GuardedSession session) {
        try {
            session.connect(statements.getFirst().sql());
            session.confirmAll(statements.stream().map(SqlStatement::sql).toList());
        } catch (SqlFailure e) {
            StatementOutcome unsent = new StatementOutcome(
                    1, statements.getFirst(), Status.NOT_SENT, "Not run", Words.reason(e), Duration.ZERO, List.of());
            setting.listener().finished(unsent, session.target());
            return unsent;
        }
        for (int number = 1; ; number++) {
            String target = session.target();
            StatementOutcome outcome = statement(session, number);
            setting.listener().finished(outcome, target);
            if (outcome.status() != Status.DONE || number == statements.size()) {
                return outcome;
            }
        }
    }

    private StatementOutcome statement(GuardedSession session, int number) {
        SqlStatement statement = statements.get(number - 1);
        ResultCollector collector = new ResultCollector(statement, setting, session);
        boolean wasInTransaction = session.inTransaction();
        Verdict verdict;
        try {
            session.requireNotHalted();
            Optional<CrossQuery> cross = CrossQuery.find(statement.sql(), session.dialect());
            if (cross.isPresent()) {
                session.runAcross(setting.across(), cross.get(), collector);
            } else {
                setting.values().run(session, statement.sql(), collector);
            }
            verdict = succeeded(session, collector, cross.isPresent());
        } catch (SqlFailure e) {
            verdict = failed(session, e, wasInTransaction);
        }
        boolean done = verdict.status() == Status.DONE;
        collector.end(done ? Optional.empty() : Optional.of(verdict.summary() + ". " + verdict.detail()));
        String detail = collector
                        .overflow()
                        .map(reason -> "Not all rows were kept. " + reason + " ")
                        .orElse("")
                + verdict.detail()
                + (done ? "" : position(number));
        return new StatementOutcome(
                number,
                statement,
                verdict.status(),
                verdict.summary(),
                detail.strip(),
                collector.time(),
                collector.results());
    }

    private record Verdict(Status status, String summary, String detail) {}

    private static Verdict succeeded(GuardedSession session, ResultCollector collector, boolean across) {
        if (across && !session.halted()) {
            return new Verdict(Status.DONE, collector.summary(), CrossSession.NOT_ONE_SNAPSHOT);
        }
        if (!session.halted()) {
            return new Verdict(
                    Status.DONE, collector.summary(), collector.warned() ? "SHOW WARNINGS lists the warnings." : "");
        }
        // An interrupted SLEEP() or BENCHMARK() gives a value rather than an error.
        return collector.results().isEmpty()
                ? new Verdict(Status.DONE, collector.summary(), "It finished before it could be cancelled.")
                : new Verdict(
                        Status.CANCELLED,
                        "Cancelled",
                        "The statement ended without an error, but may have been interrupted.");
    }

    private static Verdict failed(GuardedSession session, SqlFailure failure, boolean wasInTransaction) {
        String aftermath = wasInTransaction && !session.inTransaction() ? " The transaction has ended." : "";
        if (failure instanceof NotSent) {
            return new Verdict(Status.NOT_SENT, "Not run", Words.reason(failure));
        }
        if (failure.connectionLost()) {
            return session.halted()
                    ? new Verdict(Status.CANCELLED, "Cancelled", Words.reason(failure))
                    : new Verdict(Status.LOST, "Connection lost", Words.reason(failure));
        }
        if (failure.cancelled()) {
            return new Verdict(Status.CANCELLED, "Cancelled", "The server stopped the statement." + aftermath);
        }
        return session.halted()
                ? new Verdict(
                        Status.CANCELLED, "Cancelled", "The server answered: " + Words.reason(failure) + aftermath)
                : new Verdict(
                        Status.FAILED,
                        failure.code() == 0 ? "Error" : "Error " + failure.code(),
                        Words.reason(failure) + aftermath);
    }

    private String position(int number) {
        return statements.size() == 1
                ? ""
                : " This was statement %d of %d: %d ran before it, and none after."
                        .formatted(number, statements.size(), number - 1);
    }
}
