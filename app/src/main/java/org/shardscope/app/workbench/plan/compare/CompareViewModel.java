package org.shardscope.app.workbench.plan.compare;

import java.util.List;
import java.util.Optional;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleObjectProperty;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.app.workbench.plan.compare.RowComparison.Result;
import org.shardscope.app.workbench.plan.compare.RowComparison.Verdict;
import org.shardscope.app.workbench.plan.subject.PlannedStatement;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.PlanDiff;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.plan.Plans;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Query;

/** Plans one statement with two planners, and on request runs it with both. */
final class CompareViewModel {
    private static final int MAX_ROWS = 100_000;

    sealed interface State {}

    enum Phase implements State {
        PLANNING
    }

    record Compared(PlanDiff diff) implements State {}

    record Failed(String title, String reason) implements State {}

    private record Pair(PlannedStatement subject, String left, String right) {}

    private final EditorContext editor;
    private final ObjectProperty<String> left;
    private final ObjectProperty<String> right;
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(Phase.PLANNING);
    private final ReadOnlyObjectWrapper<Optional<Verdict>> verdict = new ReadOnlyObjectWrapper<>(Optional.empty());
    private Optional<Pair> shown = Optional.empty();

    CompareViewModel(EditorContext editor, List<String> planners) {
        this.editor = editor;
        left = new SimpleObjectProperty<>(planners.get(0));
        right = new SimpleObjectProperty<>(planners.get(1));
        left.subscribe(this::replan);
        right.subscribe(this::replan);
    }

    private void replan() {
        shown.map(Pair::subject).ifPresent(this::compare);
    }

    void compare(PlannedStatement subject) {
        Pair pair = new Pair(subject, left.get(), right.get());
        shown = Optional.of(pair);
        state.set(Phase.PLANNING);
        verdict.set(Optional.empty());
        editor.onSession(
                session -> new Compared(
                        PlanDiff.of(plan(session, subject, pair.left()), plan(session, subject, pair.right()))),
                compared -> whileShown(pair, () -> state.set(compared)),
                failure -> whileShown(pair, () -> state.set(new Failed("No plans to compare", Words.reason(failure)))));
    }

    private static PlanNode plan(SqlSession session, PlannedStatement subject, String planner) throws ClusterException {
        try {
            return Plans.plan(session, PlannerDirective.add(subject, planner)).root();
        } catch (SqlFailure e) {
            if (e.connectionLost()) {
                throw e;
            }
            throw new ClusterException(planner + " refuses the statement: " + e.getMessage(), e);
        }
    }

    void runBoth() {
        shown.ifPresent(pair -> {
            if (pair.subject().changes().isPresent()
                    || !(pair.subject().statement().orElseThrow() instanceof Query query)) {
                say(
                        pair,
                        new Verdict(
                                Tone.NEUTRAL,
                                "Only a plain read is run twice, and this statement "
                                        + pair.subject().changes().orElse("writes") + "."));
                return;
            }
            say(pair, new Verdict(Tone.NEUTRAL, "Running both…"));
            editor.onSession(
                    session -> pair.subject().withoutWriting(session, _ -> judge(session, pair, query)),
                    outcome -> say(pair, outcome),
                    failure -> say(pair, new Verdict(Tone.WARNING, "Not compared. " + Words.reason(failure))));
        });
    }

    private static Verdict judge(SqlSession session, Pair pair, Query query) throws ClusterException {
        Result first = run(session, pair.subject(), pair.left());
        Result second = run(session, pair.subject(), pair.right());
        AllowedVariation freedom = AllowedVariation.of(query, first.rows().columns());
        Verdict verdict = RowComparison.of(freedom, first, second);
        if (verdict.tone() == Tone.DANGER
                && RowComparison.of(freedom, first, run(session, pair.subject(), pair.left()))
                                .tone()
                        != Tone.SUCCESS) {
            return new Verdict(
                    Tone.WARNING,
                    "The rows differ, but so do those of two runs with " + pair.left() + ": the data is changing.");
        }
        return verdict;
    }

    private static Result run(SqlSession session, PlannedStatement subject, String planner) throws ClusterException {
        if (session.execute(PlannerDirective.add(subject, planner), MAX_ROWS) instanceof SqlResult.Rows rows
                && !rows.truncated()) {
            return new Result(planner, rows);
        }
        throw new ClusterException(
                "The result is too large: at most " + Words.count(MAX_ROWS, "row") + " are compared.");
    }

    private void say(Pair pair, Verdict outcome) {
        whileShown(pair, () -> verdict.set(Optional.of(outcome)));
    }

    private void whileShown(Pair pair, Runnable update) {
        if (shown.equals(Optional.of(pair))) {
            update.run();
        }
    }

    ObjectProperty<String> leftProperty() {
        return left;
    }

    ObjectProperty<String> rightProperty() {
        return right;
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<Optional<Verdict>> verdictProperty() {
        return verdict.getReadOnlyProperty();
    }
}
