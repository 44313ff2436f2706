package org.shardscope.app.queries;

import java.util.List;
import java.util.Locale;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import javafx.collections.transformation.FilteredList;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.plan.QueryStatistic;

/** The gateway's plan statistics. They are read on request, since the page of a busy gateway is megabytes long. */
final class TopQueriesViewModel {
    sealed interface State {}

    enum Phase implements State {
        LOADING,
        LOADED
    }

    record Failed(String reason) implements State {}

    private final ObservableList<QueryStatistic> all = FXCollections.observableArrayList();
    private final FilteredList<QueryStatistic> matching = new FilteredList<>(all);
    private final StringProperty filter = new SimpleStringProperty("");
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(Phase.LOADING);
    private final ClusterConnection connection;
    private final BackgroundTask task;
    private double totalNanos;

    TopQueriesViewModel(ClusterConnection connection, BackgroundTask task) {
        this.connection = connection;
        this.task = task;
        filter.subscribe(text -> {
            String wanted = text.strip().toLowerCase(Locale.ROOT);
            matching.setPredicate(query -> query.sql().toLowerCase(Locale.ROOT).contains(wanted));
        });
    }

    void refresh() {
        connection
                .missing(ClusterPart.GATEWAY_HTTP)
                .ifPresentOrElse(
                        this::fail,
                        () -> task.run(
                                new QueryActivity(connection.client().http())::recent,
                                this::show,
                                failure -> fail(Words.reason(failure))));
    }

    private void show(List<QueryStatistic> queries) {
        totalNanos = queries.stream()
                .mapToDouble(query -> (double) query.time().toNanos())
                .sum();
        all.setAll(queries);
        state.set(Phase.LOADED);
    }

    private void fail(String reason) {
        all.clear();
        state.set(new Failed(reason));
    }

    /** From 0 to 1. */
    double shareOfTime(QueryStatistic query) {
        return totalNanos == 0 ? 0 : (double) query.time().toNanos() / totalNanos;
    }

    /** The variables stay: with made-up values, a write would change rows that nobody chose. */
    static String forEditor(QueryStatistic query) {
        List<String> variables = Placeholders.names(query.sql());
        return variables.isEmpty()
                ? query.sql()
                : "-- Put values in the place of the names that begin with a colon.\n"
                        + Placeholders.withoutTypes(query.sql());
    }

    ObservableList<QueryStatistic> queries() {
        return matching;
    }

    StringProperty filterProperty() {
        return filter;
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }
}
