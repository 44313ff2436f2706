package org.shardscope.app.workbench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.junit.jupiter.api.Test;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.workbench.editor.SqlStatement;
import org.shardscope.app.workbench.plan.PlanState;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;

class WorkbenchViewModelTest {
    private final List<String> log = new ArrayList<>();
    private final Map<String, SqlFailure> failures = new HashMap<>();
    private final Queue<Runnable> background = new ArrayDeque<>();
    private final WorkbenchViewModel model = new WorkbenchViewModel(
            new WorkbenchSession(RecordingSession::new, "shop"),
            new Tasks(background::add, Runnable::run),
            () -> log.add("schema changed"));

    private final class RecordingSession implements SqlSession {
        private boolean inTransaction;

        RecordingSession(String target) {
            log.add("open " + target);
        }

        @Override
        public SqlResult execute(String sql, int maxRows) throws SqlFailure {
            log.add(sql);
            if (failures.containsKey(sql)) {
                throw failures.get(sql);
            }
            inTransaction |= sql.equals("BEGIN");
            return sql.startsWith("VEXPLAIN")
                    ? new SqlResult.Rows(List.of(), List.of(List.of("{\"OperatorType\": \"Route\"}")), 1)
                    : new SqlResult.Affected(1);
        }

        @Override
        public void run(String sql, ResultSink sink) {
            throw new UnsupportedOperationException();
        }

        @Override
        public boolean isAlive() {
            return true;
        }

        @Override
        public void cancel() {}

        @Override
        public boolean inTransaction() {
            return inTransaction;
        }

        @Override
        public void close() {}
    }

    private ResultState finish() {
        while (!background.isEmpty()) {
            background.remove().run();
        }
        return model.resultProperty().get();
    }

    private ResultState run(String script) {
        model.run(SqlStatement.split(script));
        return finish();
    }

    @Test
    void aSecondRunWhileBusyIsDropped() {
        model.run(SqlStatement.split("DELETE FROM t"));
        assertThat(run("DELETE FROM t")).isInstanceOf(ResultState.Done.class);
        assertThat(log).containsExactly("open shop", "VEXPLAIN PLAN DELETE FROM t", "DELETE FROM t");
        assertThat(model.planProperty().get()).isInstanceOf(PlanState.Planned.class);
    }

    @Test
    void explainRunsNothing() {
        model.explain(SqlStatement.split("DROP TABLE u; DELETE FROM t"));
        finish();
        assertThat(log).containsExactly("open shop", "VEXPLAIN PLAN DELETE FROM t");
    }

    @Test
    void aLostWriteIsNotReplayedAndTheTargetIsRestored() {
        failures.put("DELETE FROM t", new SqlFailure("lost", 0, true));
        run("USE `shop:-80`; BEGIN");
        assertThat(model.sessionProperty().get()).isEqualTo(new WorkbenchViewModel.SessionState("shop:-80", true));
        log.clear();
        assertThat(run("DELETE FROM t; COMMIT")).asString().contains("may or may not", "transaction has ended");
        assertThat(model.sessionProperty().get().inTransaction()).isFalse();
        run("SHOW TABLES");
        assertThat(log).containsExactly("DELETE FROM t", "open shop:-80", "SHOW TABLES");
    }

    @Test
    void aWriteDoesNotMoveToANewConnectionWhenItsPlanFindsTheOldOneLost() {
        failures.put("VEXPLAIN PLAN DELETE FROM t", new SqlFailure("lost", 0, true));
        assertThat(run("BEGIN; DELETE FROM t")).asString().contains("did not run");
        assertThat(log).doesNotContain("DELETE FROM t");
    }

    @Test
    void aScriptStopsAtItsFirstError() {
        failures.put("oops", new SqlFailure("Bad syntax", 1064, false));
        assertThat(run("DROP TABLE u; oops; DROP TABLE v"))
                .isEqualTo(new ResultState.Failed(
                        "Error 1064", "Bad syntax. This was statement 2 of 3: 1 ran before it, and none after."));
        assertThat(log).containsExactly("open shop", "DROP TABLE u", "oops", "schema changed");
    }

    @Test
    void aStatementRunsEvenIfItHasNoPlan() {
        failures.put("VEXPLAIN PLAN SELECT 1", new SqlFailure("No VEXPLAIN here", 1064, false));
        assertThat(run("SELECT 1")).isInstanceOf(ResultState.Done.class);
        assertThat(model.planProperty().get()).isEqualTo(new PlanState.NoPlan("No VEXPLAIN here."));
    }

    @Test
    void nothingComesBetweenAWriteAndItsRowCount() {
        run("DELETE FROM t; SELECT row_count()");
        assertThat(log).containsExactly("open shop", "DELETE FROM t", "SELECT row_count()");
    }

    @Test
    void cancellingBeforeTheStatementIsSentKeepsItFromRunning() {
        model.run(SqlStatement.split("DELETE FROM t"));
        model.cancel();
        assertThat(finish()).isInstanceOf(ResultState.Cancelled.class);
        assertThat(log).doesNotContain("DELETE FROM t");
    }
}
