package org.shardscope.app.topology;

import java.util.List;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.engine.catalog.vindex.KeyRange;

/** Creates and drops keyspaces. */
final class KeyspaceActions {
    private static final int MOST_SHARDS = 256;

    /** Each local shard is several database servers on this computer. */
    private static final int MOST_LOCAL_SHARDS = 16;

    private final AdminWorkspace workspace;
    private final boolean managesServers;

    KeyspaceActions(AdminWorkspace workspace) {
        this.workspace = workspace;
        managesServers = workspace.capabilities().managesServers();
    }

    void create() {
        FormModel form = new FormModel("New keyspace", "Create keyspace").harmless();
        FormField.Text name = form.text("keyspace-name", "Name", "");
        FormField.Text count = form.text("shard-count", "Shards", "1");
        FormField.Choice<String> durability = managesServers
                ? form.choice("durability", "Replicas", List.of("none", "semi_sync"), KeyspaceActions::localReplicas)
                : form.choice("durability", "Durability", List.of("semi_sync", "cross_cell", "none"), policy -> policy);
        form.explain(this::aboutTablets);
        Actions.Entries<Action> entries = () -> {
            name.require(!workspace.keyspaceNames().contains(name.name()), "There is a keyspace of that name.");
            return create(
                    name.name(),
                    shards(count.number(1, managesServers ? MOST_LOCAL_SHARDS : MOST_SHARDS)),
                    durability.chosen());
        };
        workspace
                .actions()
                .propose(form, entries, _ -> workspace.showOnceListed(name.get().strip()));
    }

    private static String localReplicas(String durability) {
        return durability.equals("semi_sync")
                ? "Two a shard, with automatic failover"
                : "As many as the other keyspaces have";
    }

    private static List<String> shards(int count) {
        return count == 1
                ? List.of("0")
                : KeyRange.split(count).stream().map(KeyRange::toString).toList();
    }

    private String aboutTablets() {
        return managesServers
                ? "Each shard gets database servers of its own on this computer."
                : "This records the keyspace and its shards. It serves once you start tablets for them.";
    }

    private Action create(String name, List<String> shards, String durability) {
        return new Action(
                "Create keyspace " + name,
                (shards.size() == 1 ? "It is unsharded. " : "Its shards are " + Words.list(shards) + ". ")
                        + aboutTablets(),
                "Create keyspace",
                Action.doing(
                        () -> workspace.admin().keyspaces().create(name, shards, durability),
                        name + " was created with " + Words.count(shards.size(), "shard") + "."));
    }

    void drop() {
        Keyspace keyspace = workspace.keyspace(workspace.keyspaceProperty().get());
        boolean hasShards = !keyspace.shards().isEmpty();
        String contents = Words.count(keyspace.shards().size(), "shard") + " and "
                + Words.count(
                        keyspace.shards().stream()
                                .mapToLong(shard -> shard.tablets().size())
                                .sum(),
                        "tablet");
        String fate = managesServers
                ? "Their servers are stopped and all their rows are deleted."
                : "Their records leave the topology. The tablets keep running, and their data stays on their disks.";
        Action action = new Action(
                "Drop keyspace " + keyspace.name(),
                "Every query on %s fails from then on. Its VSchema%s This cannot be undone."
                        .formatted(
                                keyspace.name(),
                                hasShards ? ", " + contents + " go with it. " + fate : " goes with it."),
                "Drop keyspace",
                Action.doing(
                        () -> workspace.admin().keyspaces().drop(keyspace.name(), hasShards),
                        "No gateway serves " + keyspace.name() + " any more."));
        FormModel form = new FormModel(action.title(), action.verb());
        FormField.Check withShards = form.check("with-shards", "Delete its " + contents + " too", false);
        withShards.shownProperty().set(hasShards);
        form.explain(action::consequence);
        Actions.Entries<Action> entries = () -> {
            withShards.require(withShards.get() || !hasShards, "");
            return action;
        };
        workspace.actions().propose(form, entries, _ -> {});
    }
}
