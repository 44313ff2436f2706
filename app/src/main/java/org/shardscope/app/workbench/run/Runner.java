package org.shardscope.app.workbench.run;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.across.CrossSession;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.ReadOnlyRule;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.Spool;
import org.shardscope.app.workbench.schema.WholeValues;
import org.shardscope.app.workbench.session.TabSession;
import org.shardscope.app.workbench.store.StatementHistory;
import org.shardscope.app.workbench.text.SqlStatement;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;

/** Runs a tab's statements, and holds what the last run gave. */
public final class Runner {
    private static final int REMEMBERED_OF_A_SCRIPT = 200;
    private static final Set<String> SCHEMA_CHANGES = Set.of("create", "alter", "drop", "rename");

    /** What all tabs share. */
    public record Surroundings(
            Tasks tasks,
            Path spoolFolder,
            ResultLimits limits,
            Consumer<List<StatementHistory.Entry>> history,
            Runnable onSchemaChange,
            Supplier<CrossSession> across,
            WholeValues values) {}

    private final TabSession session;
    private final Surroundings surroundings;
    private final ObservableList<FetchedResult> results = FXCollections.observableArrayList();
    private final ObservableList<StatementOutcome> log = FXCollections.observableArrayList();
    private final ReadOnlyBooleanWrapper running = new ReadOnlyBooleanWrapper();
    private final ReadOnlyStringWrapper stuck = new ReadOnlyStringWrapper("");
    private Optional<Spool> spool = Optional.empty();
    private int statementCount;
    private volatile long statementBegan;

    public Runner(TabSession session, Surroundings surroundings) {
        this.session = session;
        this.surroundings = surroundings;
        session.busyProperty().subscribe((_, _) -> stuck.set(""));
    }

    /** Does nothing while another run is under way. {@code onEnd} gets the outcome of the last statement tried. */
    public void run(List<SqlStatement> statements, Optional<Paging> paging, Consumer<StatementOutcome> onEnd) {
        if (running.get() || statements.isEmpty()) {
            return;
        }
        clear();
        spool = Optional.of(new Spool(surroundings.spoolFolder()));
        statementCount = statements.size();
        statementBegan = System.nanoTime();
        running.set(true);
        Progress progress = new Progress(session.dialectProperty().get());
        ScriptRun script = new ScriptRun(
                statements,
                new ScriptRun.Setting(
                        spool.get(),
                        surroundings.limits(),
                        progress,
                        surroundings.across().get(),
                        surroundings.values(),
                        paging));
        session.submit(
                script::run,
                last -> {
                    finish(progress, paging);
                    onEnd.accept(last);
                },
                failure -> {
                    int index = Math.min(log.size(), statements.size() - 1);
                    String reason = Words.reason(failure) + " The connection was closed.";
                    results.stream()
                            .filter(result -> result.endingProperty().get().isEmpty())
                            .forEach(
                                    result -> result.end(new FetchedResult.Ending(Duration.ZERO, Optional.of(reason))));
                    log.add(new StatementOutcome(
                            index + 1,
                            statements.get(index),
                            StatementOutcome.Status.LOST,
                            "Failed",
                            reason,
                            Duration.ZERO,
                            List.of()));
                    finish(progress, paging);
                });
    }

    private void finish(Progress progress, Optional<Paging> paging) {
        running.set(false);
        if (paging.isEmpty()) {
            surroundings.history().accept(progress.entries);
        }
        if (progress.changedSchema) {
            surroundings.onSchemaChange().run();
        }
    }

    public void cancel() {
        session.cancel(reason -> {
            boolean streaming = running.get()
                    && !results.isEmpty()
                    && results.getLast().endingProperty().get().isEmpty();
            // A server notices a reader that has gone only when it has rows to send.
            if (streaming
                    && session.transactionProperty().get() == TabSession.Transaction.NONE
                    && statementCount == 1
                    && isRead(
                            results.getLast().statement(),
                            session.dialectProperty().get())) {
                session.disconnect();
            } else if (session.busyProperty().get()) {
                stuck.set("The statement is still running. " + reason);
            }
        });
    }

    private static boolean isRead(SqlStatement statement, Dialect dialect) {
        return ReadOnlyRule.objection(ParsedSql.of(statement.sql(), dialect)).isEmpty();
    }

    public void clear() {
        results.clear();
        log.clear();
        spool.ifPresent(old -> surroundings.tasks().background().execute(old::release));
        spool = Optional.empty();
    }

    public ObservableList<FetchedResult> results() {
        return results;
    }

    public ObservableList<StatementOutcome> log() {
        return log;
    }

    /** How many statements the last run was given. */
    public int statementCount() {
        return statementCount;
    }

    /** How long the statement under way has taken so far. */
    public Duration elapsed() {
        return Duration.ofNanos(System.nanoTime() - statementBegan);
    }

    public ReadOnlyBooleanProperty runningProperty() {
        return running.getReadOnlyProperty();
    }

    /** Why a cancelled statement runs on; otherwise empty. */
    public ReadOnlyStringProperty stuckProperty() {
        return stuck.getReadOnlyProperty();
    }

    private final class Progress implements ScriptRun.Listener {
        private final Executor foreground = surroundings.tasks().foreground();
        private final List<StatementHistory.Entry> entries = new ArrayList<>();
        private final Dialect dialect;
        private boolean changedSchema;

        Progress(Dialect dialect) {
            this.dialect = dialect;
        }

        @Override
        public void began(FetchedResult result) {
            foreground.execute(() -> results.add(result));
        }

        @Override
        public void ended(FetchedResult result, FetchedResult.Ending ending) {
            foreground.execute(() -> result.end(ending));
        }

        /** A write that returns rows runs to its end. */
        @Override
        public void overflowed(SqlStatement statement) {
            if (isRead(statement, dialect)) {
                foreground.execute(Runner.this::cancel);
            }
        }

        @Override
        public void finished(StatementOutcome outcome, String target) {
            String sql = outcome.statement().sql();
            if (outcome.status() != StatementOutcome.Status.NOT_SENT) {
                changedSchema |= Lexeme.scan(sql.substring(0, Math.min(sql.length(), 40)), dialect).stream()
                        .limit(1)
                        .anyMatch(first -> SCHEMA_CHANGES.contains(first.key()));
            }
            if (entries.size() < REMEMBERED_OF_A_SCRIPT) {
                entries.add(new StatementHistory.Entry(
                        Instant.now(),
                        target,
                        outcome.statement().recorded(),
                        outcome.summary(),
                        outcome.status() != StatementOutcome.Status.DONE));
            }
            statementBegan = System.nanoTime();
            foreground.execute(() -> log.add(outcome));
        }
    }
}
