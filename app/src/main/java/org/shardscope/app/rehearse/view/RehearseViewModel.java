package org.shardscope.app.rehearse.view;

import java.util.Optional;
import java.util.UUID;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.property.StringProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.TypedPath;
import org.shardscope.app.rehearse.DumpSeed;
import org.shardscope.app.rehearse.Rehearsal;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Words;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.engine.control.ClusterOptions;

/** What a new cluster is to be made from, and how its making goes. */
final class RehearseViewModel {
    enum Origin {
        DUMP,
        CONNECTION
    }

    sealed interface State {}

    record Idle() implements State {}

    record Working() implements State {}

    record Failed(String reason) implements State {}

    record Made(Rehearsal rehearsal, LocalProfile profile) implements State {}

    final ObjectProperty<Origin> origin;
    final StringProperty dump = new SimpleStringProperty("");
    final StringProperty workload = new SimpleStringProperty("");
    final StringProperty vschema = new SimpleStringProperty("");
    final StringProperty name = new SimpleStringProperty("");
    final ObservableList<String> keyspaces = FXCollections.observableArrayList();
    final ObjectProperty<@Nullable String> keyspace = new SimpleObjectProperty<>();
    final BooleanProperty rows = new SimpleBooleanProperty();
    final StringProperty folder = new SimpleStringProperty("");
    final StringProperty server = new SimpleStringProperty("");
    final ObjectProperty<Integer> shards = new SimpleObjectProperty<>(2);
    final ObjectProperty<Integer> replicas = new SimpleObjectProperty<>(1);

    private final ClusterConnection connection;
    private final BackgroundTask task;
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(new Idle());
    private final ReadOnlyStringWrapper step = new ReadOnlyStringWrapper("");

    RehearseViewModel(ScreenContext context) {
        connection = context.connection();
        task = context.lifetime().task(context.tasks());
        origin =
                new SimpleObjectProperty<>(canCopy() && connection.local().isEmpty() ? Origin.CONNECTION : Origin.DUMP);
    }

    /** Only vtctld gives a whole VSchema. */
    boolean canCopy() {
        return connection.client().hasVtctld();
    }

    void listKeyspaces() {
        String chosen = keyspace.get();
        var topology = connection.topology().current();
        keyspaces.setAll(topology.keyspaces().stream().map(Keyspace::name).toList());
        keyspace.set(
                keyspaces.contains(chosen)
                        ? chosen
                        : topology.mainKeyspace().map(Keyspace::name).orElse(null));
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }

    ReadOnlyStringProperty stepProperty() {
        return step.getReadOnlyProperty();
    }

    void make() {
        try {
            BackgroundTask.Work<String, Made> work = work();
            step.set("Starting");
            state.set(new Working());
            task.run(work, step::set, state::set, failure -> state.set(new Failed(Words.reason(failure))));
        } catch (IllegalArgumentException incomplete) {
            state.set(new Failed(Words.reason(incomplete)));
        }
    }

    private BackgroundTask.Work<String, Made> work() {
        BackgroundTask.Work<String, Rehearsal> making = origin.get() == Origin.DUMP ? fromDump() : fromConnection();
        String path = options().folder().toAbsolutePath().toString();
        String program = server.get().strip();
        int shardCount = shards.get();
        int replicaCount = replicas.get();
        return progress -> {
            Rehearsal made = making.run(progress);
            return new Made(
                    made,
                    new LocalProfile(
                            UUID.randomUUID().toString(),
                            "Rehearsal of " + made.keyspace(),
                            path,
                            program,
                            shardCount,
                            replicaCount));
        };
    }

    private BackgroundTask.Work<String, Rehearsal> fromDump() {
        DumpSeed.Inputs inputs = new DumpSeed.Inputs(
                TypedPath.of(dump.get()).orElseThrow(() -> new IllegalArgumentException("Choose a dump.")),
                TypedPath.of(workload.get()),
                TypedPath.of(vschema.get()),
                Optional.of(name.get().strip()).filter(text -> !text.isEmpty()));
        ClusterOptions options = options().withLayout(shards.get(), replicas.get());
        return progress -> Rehearsal.ofDump(inputs, options, progress);
    }

    private BackgroundTask.Work<String, Rehearsal> fromConnection() {
        String chosen = Optional.ofNullable(keyspace.get())
                .orElseThrow(() -> new IllegalArgumentException("Choose a keyspace."));
        boolean withRows = rows.get();
        ClusterOptions options = options().withLayout(1, replicas.get());
        return progress -> Rehearsal.ofKeyspace(connection.client(), chosen, withRows, options, progress);
    }

    private ClusterOptions options() {
        ClusterOptions options = ClusterOptions.in(TypedPath.of(folder.get())
                .orElseThrow(() -> new IllegalArgumentException("Choose a folder for the cluster.")));
        return TypedPath.of(server.get()).map(options::withMysqld).orElse(options);
    }

    /** Ends the making, which then leaves nothing behind, or forgets what it came to. */
    void reset() {
        task.cancel();
        state.set(new Idle());
    }
}
