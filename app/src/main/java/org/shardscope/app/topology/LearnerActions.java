package org.shardscope.app.topology;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.client.admin.schema.TableDefinition;
import org.shardscope.engine.control.topology.Learners;

/** Chooses which tables of a local keyspace its learners keep. */
final class LearnerActions {
    private static final String ABOUT =
            "A learner keeps a shard's tables as columns, for reports. It holds back no write.";

    private final AdminWorkspace workspace;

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

    LearnerActions(AdminWorkspace workspace, Learners learners) {
        this.workspace = workspace;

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
        FormModel form = new FormModel("Learners of " + keyspace, "Set learners");
        FormField.Choice<Scope> scope =
                form.choice("learner-scope", "Keep", List.of(Scope.values()), each -> each.label);
        FormField.Several tables = form.several("learner-tables", "Tables", present.tables());
        Set<String> kept = present.kept().orElse(Set.of());
        scope.choose(kept.isEmpty() ? Scope.ALL : Scope.SOME);
        tables.set(present.tables().stream().filter(kept::contains).toList());
        tables.shownProperty().bind(scope.is(Scope.SOME));
        form.explain(() -> ABOUT);
        Actions.Entries<Action> entries = () -> switch (scope.chosen()) {
            case ALL -> set(keyspace, Set.of());
            case SOME -> {
                tables.require(!tables.get().isEmpty(), "");
                yield set(keyspace, new TreeSet<>(tables.get()));
            }
            case NONE -> {
                scope.require(present.kept().isPresent(), "The keyspace has no learners now.");
                yield remove(keyspace);
            }
        };
        workspace.actions().propose(form, entries, _ -> {});
    }

    private Action set(String keyspace, Set<String> tables) {
        return new Action(
                        "Give " + keyspace + " learners",
                        ABOUT + " Each shard gets one, which copies "
                                + (tables.isEmpty() ? "all tables" : Words.list(tables))
                                + " and then follows their changes.",
                        "Set learners",
                        Action.doing(
                                () -> learners.set(keyspace, tables),
                                "Each shard's learner began to copy. The map shows when it follows."))
                .thatOnlyStarts();
    }

    private Action remove(String keyspace) {
        return new Action(
                "Remove the learners of " + keyspace,
                "Their copies are deleted, and the row store answers every query.",
                "Remove learners",
                Action.doing(
                        () -> learners.remove(keyspace),
                        "Their copies were deleted. The row store answers every query."));
    }
}
