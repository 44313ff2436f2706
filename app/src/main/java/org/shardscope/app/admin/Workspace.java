package org.shardscope.app.admin;

import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Topology;

/** What the parts of one administration screen share: the cluster, its topology, the chosen keyspace and the actions. */
public final class Workspace {
    private final ScreenContext context;
    private final Tasks tasks;
    private final Admin admin;
    private final Actions actions;
    private final Polled<Topology> topology;
    private final ObservableList<String> keyspaceNames = FXCollections.observableArrayList();
    private final StringProperty keyspace = new SimpleStringProperty("");
    private String awaited = "";
    private volatile Topology lastKnown;
    private volatile boolean closed;

    public Workspace(ScreenContext context) {
        this.context = context;
        tasks = new Tasks(
                work -> {
                    if (!closed) {
                        context.tasks().background().execute(work);
                    }
                },
                context.tasks().foreground());
        admin = new Admin(context.connection().client());
        actions = new Actions(context);
        lastKnown = context.connection().topology();
        adopt(lastKnown);
        topology = new Polled<>(tasks);
        topology.stateProperty().subscribe(state -> state.value().ifPresent(this::adopt));
        topology.readFrom(context.connection().client()::topology);
    }

    private void adopt(Topology current) {
        lastKnown = current;
        List<String> names = current.keyspaces().stream().map(Keyspace::name).toList();
        if (names.contains(awaited)) {
            keyspace.set(awaited);
        } else if (!names.contains(keyspace.get())) {
            keyspace.set(current.mainKeyspace().map(Keyspace::name).orElse(""));
        }
        awaited = "";
        if (!names.equals(keyspaceNames)) {
            keyspaceNames.setAll(names);
        }
    }

    public ScreenContext context() {
        return context;
    }

    /** These begin nothing once the screen is closed. */
    public Tasks tasks() {
        return tasks;
    }

    public Admin admin() {
        return admin;
    }

    public Actions actions() {
        return actions;
    }

    /** Whether the cluster is Shardscope's own engine, which starts and stops the servers itself. */
    public boolean local() {
        return admin.client().address().kind() == ClusterAddress.Kind.LOCAL;
    }

    public Polled<Topology> topology() {
        return topology;
    }

    /** The topology as last read. May be asked on any thread. */
    public Topology lastKnown() {
        return lastKnown;
    }

    /** A keyspace as last read, with no shards if it is gone. May be asked on any thread. */
    public Keyspace keyspace(String name) {
        return lastKnown.keyspace(name).orElseGet(() -> new Keyspace(name, List.of()));
    }

    /** A keyspace as the cluster has it now. Blocks. */
    public Keyspace currentKeyspace(String name) throws ClusterException {
        return admin.client()
                .topology()
                .keyspace(name)
                .orElseThrow(() -> new ClusterException("The keyspace " + name + " is gone."));
    }

    public ObservableList<String> keyspaceNames() {
        return keyspaceNames;
    }

    /** The name of the chosen keyspace; empty if the cluster has none. */
    public StringProperty keyspaceProperty() {
        return keyspace;
    }

    /** Reads the topology again, and chooses this keyspace if that has it. */
    public void showOnceListed(String name) {
        awaited = name;
        topology.refresh();
    }

    /** Reads what a form or a question needs in the background, and then goes on with it, or tells why it cannot. */
    public <T> void prepare(Callable<T> read, Consumer<T> then) {
        tasks.run(
                read,
                value -> {
                    if (!closed) {
                        then.accept(value);
                    }
                },
                failure -> {
                    if (!closed) {
                        context.dialogs().error("The cluster could not be read", failure);
                    }
                });
    }

    boolean closed() {
        return closed;
    }

    void close() {
        closed = true;
    }
}
