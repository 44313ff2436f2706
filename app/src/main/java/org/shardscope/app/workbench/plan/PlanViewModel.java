package org.shardscope.app.workbench.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.shardscope.app.catalog.ClusterCatalog;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.app.workbench.plan.advice.Advice;
import org.shardscope.app.workbench.plan.advice.Review;
import org.shardscope.app.workbench.plan.advice.ServerAdvice;
import org.shardscope.app.workbench.plan.shard.RouteQueries;
import org.shardscope.app.workbench.plan.subject.PlannedStatement;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.PlanDocument;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.plan.Plans;
import org.shardscope.client.plan.ServerPlans;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.Topology;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.plan.context.PlanContext;

/** Plans or analyzes the editor's statement, and then has the plan reviewed. Only the newest request is shown. */
final class PlanViewModel {
    private static final int WRITE_IN_READ_ONLY_TRANSACTION = 1792;
    private static final int MOST_ROUTES_ASKED = 8;

    sealed interface State {}

    enum Phase implements State {
        IDLE,
        PLANNING,
        RUNNING,
        /** Running with the user's consent to write. */
        WRITING
    }

    record NoPlan(String reason) implements State {}

    record Failed(String title, String reason) implements State {}

    /** Analyzing would do more than read. {@code changes} follows "this statement". */
    record NeedsConsent(PlannedStatement subject, String changes) implements State {}

    record Shown(PlannedStatement subject, PlanDocument plan, Topology topology) implements State {}

    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(Phase.IDLE);
    private final ReadOnlyObjectWrapper<List<Advice>> advice = new ReadOnlyObjectWrapper<>(List.of());
    private final EditorContext editor;
    private final ClusterConnection connection;
    private final BackgroundTask reviewing;

    private Optional<PlannedStatement> subject = Optional.empty();
    private long newest;

    PlanViewModel(EditorContext editor, ClusterConnection connection, Tasks tasks) {
        this.editor = editor;
        this.connection = connection;
        reviewing = tasks.newTask();
    }

    boolean sharded() {
        return connection.capabilities().sharded();
    }

    /** The last statement asked about, even if it got no plan. */
    Optional<PlannedStatement> subject() {
        return subject;
    }

    /** Each {@code ?} is planned with a made-up value, which never reaches the editor, where it could be run. */
    void explain() {
        take(sql -> Placeholders.names(sql).isEmpty() ? Placeholders.fill(sql, Map.of()) : sql)
                .ifPresent(chosen -> request(
                        chosen,
                        Phase.PLANNING,
                        session -> sharded()
                                ? Plans.plan(session, chosen.sql())
                                : ServerPlans.plan(session, chosen.sql())));
    }

    void analyze() {
        if (sharded() && !connection.capabilities().tracesPlans()) {
            forget();
            state.set(new NoPlan("Analyze needs Vitess 21 or later. Explain shows the plan without its figures."));
            return;
        }
        take(UnaryOperator.identity())
                .ifPresent(chosen -> chosen.changes()
                        .ifPresentOrElse(
                                changes -> state.set(new NeedsConsent(chosen, changes)),
                                () -> request(
                                        chosen,
                                        Phase.RUNNING,
                                        session ->
                                                chosen.withoutWriting(session, _ -> trace(session, chosen, false)))));
    }

    /** Runs the very statement that the user was asked about, once. */
    void analyzeWithConsent() {
        if (state.get() instanceof NeedsConsent(PlannedStatement chosen, String _)) {
            request(chosen, Phase.WRITING, session -> trace(session, chosen, true));
        }
    }

    private PlanDocument trace(SqlSession session, PlannedStatement chosen, boolean writes) throws ClusterException {
        return sharded() ? Plans.trace(session, chosen.sql(), writes) : ServerPlans.analyze(session, chosen.sql());
    }

    private Optional<PlannedStatement> take(UnaryOperator<String> completing) {
        forget();
        Optional<PlannedStatement> typed = editor.statement().map(completing).map(PlannedStatement::of);
        subject = typed.filter(PlannedStatement::hasPlan);
        if (subject.isEmpty()) {
            state.set(
                    typed.isEmpty()
                            ? Phase.IDLE
                            : new NoPlan("Only SELECT, INSERT, REPLACE, UPDATE and DELETE have a plan."));
        }
        return subject;
    }

    void forget() {
        newest++;
        reviewing.cancel();
        advice.set(List.of());
    }

    private void request(PlannedStatement chosen, Phase phase, EditorContext.Work<PlanDocument> work) {
        long request = ++newest;
        state.set(phase);
        editor.onSession(
                session -> {
                    PlanDocument plan = work.run(session);
                    // Only the tab's own session has its temporary tables.
                    return Map.entry(
                            plan,
                            sharded()
                                    ? List.<Advice>of()
                                    : askServer(() -> new ServerAdvice(session, chosen.sql(), "").read()));
                },
                planned -> {
                    if (request == newest) {
                        state.set(new Shown(
                                chosen, planned.getKey(), connection.topology().current()));
                        if (sharded()) {
                            review(chosen, planned.getKey());
                        } else {
                            advice.set(Review.ofServerPlan(planned.getKey().root(), planned.getValue())
                                    .advice());
                        }
                    }
                },
                failure -> {
                    if (request == newest) {
                        state.set(failed(chosen, failure, phase == Phase.RUNNING));
                    }
                });
    }

    private State failed(PlannedStatement chosen, Exception failure, boolean keptFromWriting) {
        if (keptFromWriting && failure instanceof SqlFailure sql && sql.code() == WRITE_IN_READ_ONLY_TRANSACTION) {
            return new NeedsConsent(chosen, "calls a function that writes");
        }
        String reason = Words.reason(failure);
        boolean unsupported = connection.capabilities().hasVitessLimits() && reason.contains("VT12001");
        return new Failed(unsupported ? "Vitess refuses this statement" : "No plan", reason);
    }

    private void review(PlannedStatement chosen, PlanDocument plan) {
        String target = editor.target().getValue();

        reviewing.run(
                () -> {
                    Review routing = review(chosen, plan, target);
                    return routing.withServers(askShards(chosen, routing.plan(), target));
                },
                reviewed -> {
                    state.set(new Shown(
                            chosen,
                            new PlanDocument(reviewed.plan(), plan.text()),
                            connection.topology().current()));
                    advice.set(reviewed.advice());
                },
                failure -> advice.set(Review.withoutVSchema(plan.root(), Words.reason(failure))
                        .advice()));
    }

    private Review review(PlannedStatement chosen, PlanDocument plan, String target) throws ClusterException {

        Optional<String> lack = connection
                .missing(ClusterPart.VTCTLD)
                .or(() -> Optional.of("Shardscope cannot read this statement to match it to the VSchema.")
                        .filter(_ -> chosen.statement().isEmpty()));
        if (lack.isPresent()) {
            return Review.withoutVSchema(plan.root(), lack.get());
        }
        ClusterCatalog cluster = ClusterCatalog.read(connection.client(), chosen.tableNames());
        PlanContext context =
                PlanContext.offline(cluster.catalog(), Target.parse(target).keyspace());
        return Review.of(plan.root(), chosen.statement().orElseThrow(), context, connection.capabilities());
    }

    /** The first shard of each route. A value that only a run gives is made up. */
    private List<Advice> askShards(PlannedStatement chosen, PlanNode root, String target) {
        Topology topology = connection.topology().current();
        return root.routes()
                .map(route -> new RouteQueries(chosen, root, route, topology))
                .filter(queries -> queries.reachesShards()
                        && !queries.shards().isEmpty()
                        && !queries.route().operator().equals("Insert"))
                .limit(MOST_ROUTES_ASKED)
                .flatMap(queries -> askServer(() -> {
                            String shard = queries.shards().getFirst();
                            try (SqlSession session = connection.client().openSession(queries.target(shard, target))) {
                                String sql = Placeholders.fill(queries.sql(), Map.of());
                                return chosen.withoutWriting(
                                        session, _ -> new ServerAdvice(session, sql, shard).read());
                            }
                        })
                        .stream())
                .toList();
    }

    private interface ServerQuestion {
        List<Advice> ask() throws ClusterException;
    }

    private static List<Advice> askServer(ServerQuestion question) {
        try {
            return question.ask();
        } catch (ClusterException e) {
            return List.of(new Advice(Tone.NEUTRAL, "A server's own plan could not be read", Words.reason(e)));
        }
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    /** Empty until the plan has been reviewed. */
    ReadOnlyObjectProperty<List<Advice>> adviceProperty() {
        return advice.getReadOnlyProperty();
    }
}
