package org.shardscope.app.workbench.plan.locate;

import java.util.List;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.ReadOnlyObjectWrapper;
import javafx.beans.property.ReadOnlyStringProperty;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.beans.property.SimpleObjectProperty;
import javafx.collections.FXCollections;
import javafx.collections.ObservableList;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.catalog.ClusterCatalog;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.ColumnVindex;

/** The vindexes to choose from, and where the last value lies. Each search reads the VSchema and the shards anew. */
final class LocateViewModel {
    /** One vindex of one table. */
    record TableVindex(String keyspace, String table, String vindex, List<String> columns) {
        @Override
        public String toString() {
            return keyspace + "." + table + " by " + String.join(", ", columns);
        }
    }

    sealed interface State {}

    enum Phase implements State {
        LOADING,
        READY
    }

    record Failed(String title, String reason) implements State {}

    record Found(Table table, ColumnVindex vindex, RowLocator.Location location) implements State {}

    private final ObservableList<TableVindex> keys = FXCollections.observableArrayList();
    private final ObjectProperty<@Nullable TableVindex> key = new SimpleObjectProperty<>();
    private final ReadOnlyObjectWrapper<State> state = new ReadOnlyObjectWrapper<>(Phase.LOADING);
    private final ReadOnlyStringWrapper leftOut = new ReadOnlyStringWrapper("");
    private final ClusterClient client;
    private final BackgroundTask loading;
    private final BackgroundTask search;

    LocateViewModel(ClusterClient client, Tasks tasks) {
        this.client = client;
        loading = tasks.newTask();
        search = tasks.newTask();
        key.subscribe((_, _) -> {
            search.cancel();
            state.set(Phase.READY);
        });
    }

    /** Unless a key has been chosen, starts on one of these tables. */
    void load(Set<String> likelyTables) {
        loading.run(
                () -> ClusterCatalog.read(client, Set.of()),
                cluster -> offer(cluster, likelyTables),
                failure -> state.set(new Failed("The VSchema cannot be read", Words.reason(failure))));
    }

    private void offer(ClusterCatalog cluster, Set<String> likelyTables) {
        List<TableVindex> found = cluster.catalog().keyspaces().stream()
                .flatMap(keyspace -> keysOf(keyspace).stream())
                .toList();
        leftOut.set(new TreeMap<>(cluster.leftOut())
                .entrySet().stream()
                        .limit(3)
                        .map(entry -> entry.getKey() + " is not listed: " + entry.getValue() + ".")
                        .collect(Collectors.joining(" ")));
        if (found.isEmpty()) {
            state.set(new Failed("No table has a vindex", "All rows of an unsharded keyspace are on its one shard."));
        }
        if (!found.equals(keys)) {
            TableVindex chosen = key.get();
            keys.setAll(found);
            key.set(found.stream()
                    .filter(candidate -> candidate.equals(chosen))
                    .findFirst()
                    .or(() -> found.stream()
                            .filter(candidate -> likelyTables.contains(candidate.table()))
                            .findFirst())
                    .or(() -> found.stream().findFirst())
                    .orElse(null));
        }
    }

    private static List<TableVindex> keysOf(Keyspace keyspace) {
        return keyspace.vschema().tables().entrySet().stream()
                .flatMap(table -> table.getValue().vindexes().stream()
                        .map(vindex -> new TableVindex(
                                keyspace.name(), table.getKey(), vindex.vindex().name(), RowLocator.columns(vindex))))
                .toList();
    }

    void find(List<String> values) {
        TableVindex chosen = key.get();
        if (chosen != null) {
            state.set(Phase.LOADING);
            search.run(
                    () -> locate(chosen, values),
                    state::set,
                    failure -> state.set(new Failed("No shard for this value", Words.reason(failure))));
        }
    }

    private State locate(TableVindex chosen, List<String> values) throws ClusterException {
        Catalog catalog = ClusterCatalog.read(client, Set.of(chosen.table())).catalog();
        Table table = catalog.findTable(chosen.keyspace(), chosen.table(), TabletType.PRIMARY);
        ColumnVindex vindex = table.vindexes().stream()
                .filter(candidate -> candidate.vindex().name().equals(chosen.vindex())
                        && RowLocator.columns(candidate).equals(chosen.columns()))
                .findFirst()
                .orElseThrow(() -> new ClusterException("The rows of %s are now those of %s, which has no such vindex."
                        .formatted(chosen.table(), table)));
        try (SqlSession session = client.openSession(table.keyspace().name())) {
            return new Found(table, vindex, new RowLocator(catalog, table, vindex).locate(session, values));
        }
    }

    void close() {
        loading.cancel();
        search.cancel();
    }

    ObservableList<TableVindex> keys() {
        return keys;
    }

    ObjectProperty<@Nullable TableVindex> keyProperty() {
        return key;
    }

    ReadOnlyStringProperty leftOutProperty() {
        return leftOut.getReadOnlyProperty();
    }

    ReadOnlyObjectProperty<State> stateProperty() {
        return state.getReadOnlyProperty();
    }
}
