package org.shardscope.app.admin;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.connections.LiveTopology;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Tasks;
import org.shardscope.client.Capabilities;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Topology;

/** What the parts of one administration screen share: the cluster, its topology, the chosen keyspace and the actions. */
public final class AdminWorkspace {
    private final ScreenContext context;
    private final Tasks tasks;
    private final Admin admin;
    private final Actions actions;
    private final ReadOnlyObjectWrapper<LiveTopology.Snapshot> snapshot = new ReadOnlyObjectWrapper<>();
    private final ObservableList<String> keyspaceNames = FXCollections.observableArrayList();
    private final StringProperty keyspace = new SimpleStringProperty("");
    private String awaited = "";

    public AdminWorkspace(ScreenContext context) {
        this.context = context;
        tasks = new Tasks(
                work -> {
                    if (!context.lifetime().closed()) {
                        context.tasks().background().execute(work);
                    }
                },
                context.tasks().foreground());
        admin = new Admin(context.connection().client());
        actions = new Actions(context);
        context.lifetime().own(topology().subscribe(tasks.foreground(), latest -> {
            adopt(latest.topology());
            snapshot.set(latest);
        }));
    }

    /** A plain server's databases take the place of keyspaces. */
    void listDatabases() {
        if (!capabilities().sharded()) {
            prepare(
                    context.connection()::keyspaceNames,
                    names -> adopt(names, names.stream().findFirst()));
        }
    }

    private void adopt(Topology current) {
        if (capabilities().sharded()) {
            adopt(
                    current.keyspaces().stream().map(Keyspace::name).toList(),
                    current.mainKeyspace().map(Keyspace::name));
        }
    }

    private void adopt(List<String> names, Optional<String> main) {

        if (names.contains(awaited)) {
            keyspace.set(awaited);
            awaited = "";
        } else if (!names.contains(keyspace.get())) {
            keyspace.set(main.orElse(""));
        }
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

    public Capabilities capabilities() {
        return context.connection().capabilities();
    }

    public LiveTopology topology() {
        return context.connection().topology();
    }

    /** The topology, for a view to follow. */
    public ReadOnlyObjectProperty<LiveTopology.Snapshot> snapshotProperty() {
        return snapshot.getReadOnlyProperty();
    }

    /** A keyspace as last read, with no shards if it is gone. May be asked on any thread. */
    public Keyspace keyspace(String name) {
        return topology().current().keyspace(name).orElseGet(() -> new Keyspace(name, List.of()));
    }

    /** A keyspace as the cluster has it now. Blocks. */
    public Keyspace currentKeyspace(String name) throws ClusterException {
        return topology().read().requireKeyspace(name);
    }

    /** A shard's tablets as they answer now. Blocks. */
    public ShardStatus currentStatus(String keyspace, String shard) throws ClusterException {
        return admin.tablets()
                .status(currentKeyspace(keyspace).shards().stream()
                        .filter(each -> each.name().equals(shard))
                        .findFirst()
                        .orElseThrow(() -> new ClusterException("The shard " + keyspace + "/" + shard + " is gone.")));
    }

    public ObservableList<String> keyspaceNames() {
        return keyspaceNames;
    }

    /** The name of the chosen keyspace; empty if the cluster has none. */
    public StringProperty keyspaceProperty() {
        return keyspace;
    }

    /** Reads the topology again, and chooses this keyspace once that has it. */
    public void showOnceListed(String name) {
        awaited = name;
        adopt(topology().current());
        topology().refresh();
    }

    /** Reads what a form or a question needs in the background, and then goes on with it, or tells why it cannot. */
    public <T> void prepare(Callable<T> read, Consumer<T> then) {
        tasks.run(
                read,
                value -> {
                    if (!context.lifetime().closed()) {
                        then.accept(value);
                    }
                },
                failure -> {
                    if (!context.lifetime().closed()) {
                        context.dialogs().error("The cluster could not be read", failure);
                    }
                });
    }
}
