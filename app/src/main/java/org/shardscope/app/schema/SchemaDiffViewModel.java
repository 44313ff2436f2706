package org.shardscope.app.schema;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.beans.property.SimpleStringProperty;
import javafx.beans.value.ObservableValue;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.schema.diff.SchemaDiff;
import org.shardscope.app.schema.diff.SchemaState;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.Drift;
import org.shardscope.client.admin.schema.Schemas;
import org.shardscope.client.support.FanOut;
import org.shardscope.client.topology.Keyspace;

/** Compares the chosen keyspace with a model: another keyspace or database of any open connection, or a file. */
final class SchemaDiffViewModel {
    /** What the keyspace is to be like. */
    sealed interface Model {
        String label();
    }

    record OfConnection(ClusterConnection connection, String keyspace) implements Model {
        @Override
        public String label() {
            return keyspace + " on " + connection.name();
        }
    }

    record OfFile(Path file) implements Model {
        @Override
        public String label() {
            return String.valueOf(file.getFileName());
        }
    }

    /**
     * @param whole has the tables that only the keyspace has
     * @param keeping leaves those alone
     * @param notes what the user should know of either side
     */
    record Comparison(String keyspace, SchemaDiff whole, SchemaDiff keeping, List<String> notes) {}

    private final AdminWorkspace workspace;
    private final ObservableList<Model> models = FXCollections.observableArrayList();
    private final ObjectProperty<@Nullable Model> model = new SimpleObjectProperty<>();
    private final BooleanProperty dropsExtra = new SimpleBooleanProperty();
    private final Polled<Comparison> comparison;
    private final BackgroundTask listing;

    SchemaDiffViewModel(AdminWorkspace workspace) {
        this.workspace = workspace;
        comparison = new Polled<>(workspace.tasks());
        listing = workspace.context().lifetime().task(workspace.tasks());
        model.subscribe((_, _) -> compare());
    }

    ObservableList<Model> models() {
        return models;
    }

    ObjectProperty<@Nullable Model> modelProperty() {
        return model;
    }

    BooleanProperty dropsExtraProperty() {
        return dropsExtra;
    }

    Polled<Comparison> comparison() {
        return comparison;
    }

    /** The diff whose statements are offered. */
    ObservableValue<Optional<SchemaDiff>> chosen() {
        return Bindings.createObjectBinding(
                () -> comparison.value().map(found -> dropsExtra.get() ? found.whole() : found.keeping()),
                comparison.stateProperty(),
                dropsExtra);
    }

    /** Offers what the open connections have now. One that does not answer has nothing to offer. */
    void listModels() {
        List<ClusterConnection> open = List.copyOf(workspace.context().openConnections());
        listing.run(
                () -> FanOut.ask(open, ClusterConnection::keyspaceNames).answers().entrySet().stream()
                        .<Model>flatMap(
                                found -> found.getValue().stream().map(name -> new OfConnection(found.getKey(), name)))
                        .toList(),
                found -> {
                    models.removeIf(known -> known instanceof OfConnection && !found.contains(known));
                    models.addAll(found.stream()
                            .filter(each -> !models.contains(each))
                            .toList());
                },
                failure -> workspace.context().dialogs().error("The connections could not be read", failure));
    }

    void chooseFile() {
        workspace
                .context()
                .dialogs()
                .openFile("Compare with a schema file or a dump", "sql", "gz")
                .map(OfFile::new)
                .ifPresent(file -> {
                    if (!models.contains(file)) {
                        models.addFirst(file);
                    }
                    model.set(file);
                    compare();
                });
    }

    void compare() {
        String keyspace = workspace.keyspaceProperty().get();
        Model wanted = model.get();
        if (wanted == null) {
            comparison.clear();
        } else {
            comparison.readFrom(() -> read(keyspace, wanted));
        }
    }

    private Comparison read(String keyspace, Model wanted) throws ClusterException, IOException {
        List<String> notes = new ArrayList<>();
        SchemaState current = read(workspace.context().connection(), keyspace, notes);
        SchemaState other =
                switch (wanted) {
                    case OfConnection(var connection, var name) -> read(connection, name, notes);
                    case OfFile(var file) -> SchemaState.of(file, keyspace, current.dialect(), notes::add);
                };
        SchemaDiff whole = new SchemaDiff(current, other);
        if (workspace.capabilities().sharded()
                && workspace.keyspace(keyspace).servingShards().size() > 1
                && !current.tables().keySet().containsAll(other.tables().keySet())) {
            notes.add("A new table of a sharded keyspace also needs its place in the VSchema.");
        }
        return new Comparison(
                keyspace,
                whole,
                new SchemaDiff(current, other.with(Sets.difference(current.names(), other.names()), current)),
                notes);
    }

    private static SchemaState read(ClusterConnection connection, String keyspace, List<String> notes)
            throws ClusterException {
        ClusterClient client = connection.client();
        Optional<Keyspace> sharded = connection
                .topology()
                .current()
                .keyspace(keyspace)
                .filter(found -> found.servingShards().size() > 1);
        if (sharded.isPresent() && client.hasVtctld()) {
            List<String> drifting = new Schemas(client)
                    .drift(sharded.get()).differing().stream()
                            .map(Drift.Table::name)
                            .toList();
            if (!drifting.isEmpty()) {
                notes.add("The shards of %s differ in %s, and only the first is compared. See Drift."
                        .formatted(keyspace, Words.list(drifting)));
            }
        }
        return SchemaState.of(client, keyspace);
    }

    void submit() {
        comparison.value().ifPresent(found -> {
            SchemaDiff diff = chosen().getValue().orElseThrow();
            new SchemaSubmission(workspace, found.keyspace(), Optional.empty(), _ -> {})
                    .propose(new SimpleStringProperty(diff.script()), diff.warnings(), _ -> compare());
        });
    }

    static Status status(SchemaDiff.Entry entry) {
        return switch (entry.kind()) {
            case MISSING -> new Status("Missing", Tone.SUCCESS);
            case DIFFERENT -> new Status("Differs", Tone.WARNING);
            case EXTRA -> new Status("Only here", Tone.DANGER);
        };
    }
}
