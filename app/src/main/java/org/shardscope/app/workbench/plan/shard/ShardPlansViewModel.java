package org.shardscope.app.workbench.plan.shard;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;

/** Asks each shard of a route for its own EXPLAIN. */
final class ShardPlansViewModel {
    private static final int MAX_SHARDS = 64;

    sealed interface State {}

    enum Phase implements State {
        ASKING,
        /** The route's values come only from running the statement. */
        NEEDS_A_RUN
    }

    record Unavailable(String reason) implements State {}

    /** The first column is the shard, and the others are the server's. */
    record Explained(String sql, List<String> columns, List<List<String>> rows, int shardsLeftOut) implements State {}

    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(Phase.ASKING);
    private final EditorContext editor;
    private final RouteQueries queries;

    ShardPlansViewModel(EditorContext editor, RouteQueries queries) {
        this.editor = editor;
        this.queries = queries;
    }

    void start() {
        queries.known()
                .ifPresentOrElse(
                        this::explain,
                        () -> state.set(queries.obstacle()
                                .<State>map(what -> new Unavailable(
                                        "This route's values are known only once the statement runs, and it " + what
                                                + "."))
                                .orElse(Phase.NEEDS_A_RUN)));
    }

    void runForValues() {
        state.set(Phase.ASKING);
        editor.onSession(queries::observed, this::explain, this::fail);
    }

    private void explain(Map<String, String> sqlByShard) {
        if (sqlByShard.isEmpty()) {
            state.set(new Unavailable("No query of this route was seen to reach a shard."));
            return;
        }
        String target = editor.target().getValue();
        editor.onNewSession(
                queries.keyspace(), session -> explain(session, sqlByShard, target), state::set, this::fail);
    }

    private State explain(SqlSession session, Map<String, String> sqlByShard, String target) throws ClusterException {
        List<String> columns = new ArrayList<>();
        List<List<String>> rows = new ArrayList<>();
        for (Map.Entry<String, String> query :
                sqlByShard.entrySet().stream().limit(MAX_SHARDS).toList()) {
            session.execute("USE " + SqlSession.quoteName(queries.target(query.getKey(), target)), 0);
            SqlResult.Rows plan = session.query("EXPLAIN FORMAT=TRADITIONAL " + query.getValue());
            if (columns.isEmpty()) {
                columns.add("shard");
                plan.columns().stream().map(ResultColumn::name).forEach(columns::add);
            }
            plan.rows().forEach(row -> {
                List<String> cells = new ArrayList<>(List.of(query.getKey()));
                row.forEach(cell -> cells.add(cell == null ? "" : cell));
                rows.add(cells);
            });
        }
        return new Explained(
                sqlByShard.values().iterator().next(), columns, rows, Math.max(0, sqlByShard.size() - MAX_SHARDS));
    }

    private void fail(Exception failure) {
        state.set(new Unavailable(Words.reason(failure)));
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }
}
