package org.shardscope.app.schema;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.beans.property.SimpleStringProperty;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.DiffLine;
import org.shardscope.app.schema.diff.SchemaDiff;
import org.shardscope.app.schema.diff.SchemaState;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.admin.schema.Drift;

/** Compares the tables of a keyspace's shards. It reads them only when asked, as that loads every primary. */
final class DriftViewModel {
    private final AdminWorkspace workspace;
    private final Polled<Drift> drift;

    DriftViewModel(AdminWorkspace workspace) {
        this.workspace = workspace;
        drift = new Polled<>(workspace.tasks());
    }

    Polled<Drift> drift() {
        return drift;
    }

    void compare() {
        String name = workspace.keyspaceProperty().get();
        drift.readFrom(() -> workspace.admin().schemas().drift(workspace.currentKeyspace(name)));
    }

    /** One shard's table, made like another's. */
    record Repair(String table, String shard, String model) {
        String title() {
            return "Make " + shard + " like " + model + "…";
        }
    }

    /** Towards the most common definition, and also from it where another is as common. */
    static List<Repair> repairs(Drift.Table table) {
        int most = table.variants().getFirst().shards().size();
        return table.variants().stream()
                .filter(model -> model.shards().size() == most)
                .flatMap(model -> table.variants().stream()
                        .filter(other -> !other.equals(model))
                        .flatMap(other -> other.shards().stream())
                        .map(shard ->
                                new Repair(table.name(), shard, model.shards().getFirst())))
                .toList();
    }

    void repair(Repair repair) {
        String keyspace = workspace.keyspaceProperty().get();
        ClusterClient client = workspace.admin().client();
        workspace.prepare(
                () -> {
                    SchemaState current = SchemaState.read(client, keyspace + ":" + repair.shard());
                    return new SchemaDiff(
                            current,
                            current.with(
                                    Set.of(repair.table()), SchemaState.read(client, keyspace + ":" + repair.model())));
                },
                diff -> new SchemaSubmission(workspace, keyspace, Optional.of(repair.shard()), _ -> {})
                        .propose(
                                new SimpleStringProperty(
                                        diff.statements().isEmpty()
                                                ? "-- The two definitions differ only in their order or their spelling."
                                                : diff.script()),
                                diff.warnings(),
                                _ -> compare()));
    }

    static List<Drift.Table> differingFirst(Drift drift) {
        return drift.tables().stream()
                .sorted(Comparator.comparing(table -> !table.differs()))
                .toList();
    }

    static String summary(Drift drift) {
        int differing = drift.differing().size();
        if (drift.compared().size() < 2) {
            return drift.compared().isEmpty() ? "No shard was read" : "One shard, so nothing to compare";
        }
        return differing == 0
                ? "The same on " + Words.count(drift.compared().size(), "shard")
                : differing + " of " + drift.tables().size() + (differing == 1 ? " differs" : " differ");
    }

    static String unread(Drift drift) {
        return drift.unread().values().stream()
                .findFirst()
                .map(reason -> "Not compared: " + Words.list(drift.unread().keySet()) + ". " + reason)
                .orElse("");
    }

    static Status status(Drift.Table table) {
        if (!table.differs()) {
            return table.variants().getFirst().shards().size() == 1
                    ? new Status("Not compared", Tone.NEUTRAL)
                    : new Status("The same", Tone.SUCCESS);
        }
        return table.variants().stream()
                .filter(variant -> variant.definition().isEmpty())
                .findFirst()
                .map(missing ->
                        new Status("Missing on " + Words.count(missing.shards().size(), "shard"), Tone.DANGER))
                .orElse(new Status(table.variants().size() + " definitions", Tone.DANGER));
    }

    /** Each other definition against the most common one. */
    static List<DiffLine> lines(Drift.Table table) {
        Drift.Variant common = table.variants().getFirst();
        String reference = common.definition().orElse("");
        List<DiffLine> lines = new ArrayList<>();
        for (Drift.Variant other : table.variants().stream().skip(1).toList()) {
            lines.add(DiffLine.heading("Red: only on " + Words.list(common.shards()) + ".   Green: only on "
                    + Words.list(other.shards()) + "."));
            lines.addAll(DiffLine.between(reference, other.definition().orElse("")));
        }
        return table.differs() ? lines : DiffLine.between(reference, reference);
    }
}
