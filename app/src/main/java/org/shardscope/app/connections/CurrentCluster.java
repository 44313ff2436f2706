package org.shardscope.app.connections;

import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;

/** The cluster that the screens show. Its state changes on the JavaFX thread. */
public final class CurrentCluster {
    private static final ConnectionState STARTING = new ConnectionState.Opening("Starting");

    private final ReadOnlyObjectWrapper<ConnectionState> state = new ReadOnlyObjectWrapper<>(STARTING);
    private final ClusterSource source;
    private final Tasks tasks;

    /** Begins to open the cluster. */
    public CurrentCluster(ClusterSource source, Tasks tasks) {
        this.source = source;
        this.tasks = tasks;
        open();
    }

    public String name() {
        return source.name();
    }

    public ReadOnlyObjectProperty<ConnectionState> stateProperty() {
        return state.getReadOnlyProperty();
    }

    public void retry() {
        if (state.get() instanceof ConnectionState.Failed) {
            state.set(STARTING);
            open();
        }
    }

    private void open() {
        tasks.run(
                () -> source.open(
                        step -> tasks.foreground().execute(() -> state.set(new ConnectionState.Opening(step)))),
                connection -> state.set(new ConnectionState.Open(connection)),
                failure -> state.set(new ConnectionState.Failed(Words.reason(failure))));
    }
}
