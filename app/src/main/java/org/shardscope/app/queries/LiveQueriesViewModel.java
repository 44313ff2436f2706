package org.shardscope.app.queries;

import java.util.List;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.LiveQuery;
import org.shardscope.client.plan.QueryActivity;
import org.shardscope.client.plan.QueryActivity.Live;
import org.shardscope.engine.sql.Dialect;

/** The statements that the tablets are running. */
final class LiveQueriesViewModel {
    private static final int QUOTED_CHARS = 300;

    private final ReadOnlyObjectWrapper<@Nullable Live> live = new ReadOnlyObjectWrapper<>();
    private final ClusterConnection connection;
    private final QueryActivity activity;
    private final Actions actions;
    private final BackgroundTask reading;

    LiveQueriesViewModel(ClusterConnection connection, Actions actions, BackgroundTask reading) {
        this.connection = connection;
        this.actions = actions;
        this.reading = reading;
        activity = new QueryActivity(connection.client().http());
    }

    /** Does nothing while the last request is under way, so slow tablets are not asked ever more. */
    void refresh() {
        if (!reading.runningProperty().get()) {
            reading.run(
                    this::read, live::set, failure -> live.set(new Live(List.of(), List.of(Words.reason(failure)))));
        }
    }

    private Live read() throws ClusterException, InterruptedException {
        connection.require(ClusterPart.TABLET_HTTP);
        return activity.live(connection.topology().current());
    }

    void kill(LiveQuery query) {
        actions.perform(
                new Action(
                        "Kill a query on " + query.shard(),
                        "Tablet %s stops this statement. Its client gets an error, and its transaction may be rolled back.\n\n%s"
                                .formatted(
                                        query.tablet().alias(),
                                        Secrets.hideValues(query.sql(), Dialect.DEFAULT, QUOTED_CHARS)),
                        "Kill",
                        _ -> activity.kill(query)
                                ? "The tablet was told to stop it."
                                : "It had already ended, so nothing was killed."),
                _ -> refresh());
    }

    /** Null until the first answer. */
    ReadOnlyObjectProperty<@Nullable Live> liveProperty() {
        return live.getReadOnlyProperty();
    }
}
