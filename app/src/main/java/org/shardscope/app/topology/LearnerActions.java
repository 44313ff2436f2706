package org.shardscope.app.topology;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.ListView;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.Form;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.engine.control.Learners;

/** Chooses which tables of a local keyspace its learners keep. */
final class LearnerActions {
    private final AdminWorkspace workspace;
    private final Node anchor;
    private final Learners learners;

    private enum Scope {
        ALL("All tables"),
        SOME("Some tables"),
        NONE("No learners");

        private final String label;

        Scope(String label) {
            this.label = label;
        }
    }

    /** {@code kept} is empty with no learners, and holds no table if they keep all. */
    private record Present(List<String> tables, Optional<Set<String>> kept) {}

    LearnerActions(AdminWorkspace workspace, Node anchor, Learners learners) {
        this.workspace = workspace;
        this.anchor = anchor;
        this.learners = learners;
    }

    void choose() {
        String keyspace = workspace.keyspaceProperty().get();
        workspace.prepare(
                () -> new Present(
                        workspace.admin().schemas().baseTables(workspace.keyspace(keyspace)).stream()
                                .map(TableDefinition::name)
                                .toList(),
                        learners.tables(keyspace)),
                present -> choose(keyspace, present));
    }

    private void choose(String keyspace, Present present) {
        Form form = new Form(anchor, "Learners of " + keyspace);
        ComboBox<Scope> scope = form.choice("learner-scope", "Keep", List.of(Scope.values()), each -> each.label);
        ListView<String> tables = form.several("learner-tables", "Tables", present.tables());
        Set<String> kept = present.kept().orElse(Set.of());
        scope.setValue(kept.isEmpty() ? Scope.ALL : Scope.SOME);
        kept.stream().filter(present.tables()::contains).forEach(tables.getSelectionModel()::select);
        tables.disableProperty().bind(scope.valueProperty().isNotEqualTo(Scope.SOME));
        form.explain(() ->
                "A learner keeps a shard's tables as columns, for reports. It holds back no write. The keyspace has "
                        + (present.kept().isPresent() ? "learners" : "none") + " now.");
        form.ask(() -> {
                    Set<String> chosen = scope.getValue() == Scope.SOME
                            ? new TreeSet<>(tables.getSelectionModel().getSelectedItems())
                            : Set.of();
                    Form.require(scope.getValue() != Scope.SOME || !chosen.isEmpty(), "");
                    return scope.getValue() == Scope.NONE ? remove(keyspace) : set(keyspace, chosen);
                })
                .ifPresent(action -> workspace
                        .actions()
                        .perform(action, _ -> workspace.topology().refresh()));
    }

    private Action set(String keyspace, Set<String> tables) {
        return new Action(
                "Give " + keyspace + " learners",
                "Each shard gets one, which copies " + (tables.isEmpty() ? "all tables" : Words.list(tables))
                        + " and then follows their changes.",
                "Set learners",
                Action.doing(() -> learners.set(keyspace, tables), "They are copying."));
    }

    private Action remove(String keyspace) {
        return new Action(
                "Remove the learners of " + keyspace,
                "Their copies are deleted, and the row store answers every query.",
                "Remove learners",
                Action.doing(() -> learners.remove(keyspace), "They are gone."));
    }
}
