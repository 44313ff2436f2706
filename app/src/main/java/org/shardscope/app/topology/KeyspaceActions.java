package org.shardscope.app.topology;

import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextField;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.Form;
import org.shardscope.app.ui.Words;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.engine.catalog.KeyRange;

/** Creates and drops keyspaces. */
final class KeyspaceActions {
    private static final int MOST_SHARDS = 256;

    /** Each local shard is several database servers on this computer. */
    private static final int MOST_LOCAL_SHARDS = 16;

    private static final List<String> DURABILITY_POLICIES = List.of("semi_sync", "cross_cell", "none");

    private final AdminWorkspace workspace;
    private final Node anchor;

    private record NewKeyspace(String name, List<String> shards, String durability) {}

    KeyspaceActions(AdminWorkspace workspace, Node anchor) {
        this.workspace = workspace;
        this.anchor = anchor;
    }

    void create() {
        Form form = new Form(anchor, "New keyspace");
        TextField name = form.text("keyspace-name", "Name", "");
        TextField count = form.text("shard-count", "Shards", "1");
        ComboBox<String> durability = workspace.capabilities().managesServers()
                ? form.choice("durability", "Replicas", List.of("none", "semi_sync"), KeyspaceActions::localReplicas)
                : form.choice("durability", "Durability", DURABILITY_POLICIES, policy -> policy);
        form.explain(this::aboutTablets);
        form.ask(() -> {
                    String entered = Form.name(name);
                    Form.require(!workspace.keyspaceNames().contains(entered), "There is a keyspace of that name.");
                    return new NewKeyspace(entered, shards(count.getText().strip()), Form.chosen(durability));
                })
                .ifPresent(this::create);
    }

    private static String localReplicas(String durability) {
        return durability.equals("semi_sync")
                ? "Two a shard, with automatic failover"
                : "As many as the other keyspaces have";
    }

    private List<String> shards(String count) throws Form.Problem {
        int most = workspace.capabilities().managesServers() ? MOST_LOCAL_SHARDS : MOST_SHARDS;
        Form.require(
                count.matches("[1-9]\\d{0,3}") && Integer.parseInt(count) <= most,
                "The number of shards is from 1 to " + most + ".");
        return count.equals("1")
                ? List.of("0")
                : KeyRange.split(Integer.parseInt(count)).stream()
                        .map(KeyRange::toString)
                        .toList();
    }

    private String aboutTablets() {
        return workspace.capabilities().managesServers()
                ? "Each shard gets database servers of its own on this computer."
                : "This records the keyspace and its shards. It serves once you start tablets for them.";
    }

    private void create(NewKeyspace keyspace) {
        Action action = new Action(
                "Create keyspace " + keyspace.name(),
                "Its shards are " + Words.list(keyspace.shards()) + ". " + aboutTablets(),
                "Create keyspace",
                Action.doing(
                        () -> workspace
                                .admin()
                                .keyspaces()
                                .create(keyspace.name(), keyspace.shards(), keyspace.durability()),
                        "It has " + Words.count(keyspace.shards().size(), "shard") + "."));
        workspace.actions().performHarmless(action, _ -> workspace.showOnceListed(keyspace.name()));
    }

    void drop() {
        Keyspace keyspace = workspace.keyspace(workspace.keyspaceProperty().get());
        long tablets = keyspace.shards().stream()
                .mapToLong(shard -> shard.tablets().size())
                .sum();
        String fate = workspace.capabilities().managesServers()
                ? "Their servers are stopped and all their rows are deleted."
                : "Their records leave the topology. The tablets keep running, and their data stays on their disks.";
        Action action = new Action(
                "Drop keyspace " + keyspace.name(),
                "Every query on %s fails from then on. Its VSchema, %s and %s go with it. %s This cannot be undone."
                        .formatted(
                                keyspace.name(),
                                Words.count(keyspace.shards().size(), "shard"),
                                Words.count(tablets, "tablet"),
                                fate),
                "Drop keyspace",
                Action.doing(() -> workspace.admin().keyspaces().drop(keyspace.name()), "It is gone."));
        workspace.actions().perform(action, _ -> workspace.topology().refresh());
    }
}
