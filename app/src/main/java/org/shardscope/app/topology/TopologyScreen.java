package org.shardscope.app.topology;

import java.util.Map;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import org.shardscope.app.admin.AdminScreen;
import org.shardscope.app.admin.Parts;
import org.shardscope.app.admin.Workspace;
import org.shardscope.app.connections.ScreenContext;

/** The topology map. */
public final class TopologyScreen extends AdminScreen {
    public TopologyScreen(ScreenContext context) {
        this(new Workspace(context));
    }

    private TopologyScreen(Workspace workspace) {
        super(workspace, "Topology", "Shards, tablets and their replication", Map.of("Map", TopologyPane::new));
        KeyspaceActions actions = new KeyspaceActions(workspace, view());
        MenuItem drop = Parts.item("drop-keyspace", "Drop keyspace…", actions::drop);
        drop.disableProperty().bind(workspace.keyspaceProperty().isEmpty());
        MenuButton menu = Parts.menu(
                "keyspace-menu", "Manage", Parts.item("create-keyspace", "New keyspace…", actions::create), drop);
        workspace.context().connection().local().ifPresent(cluster -> {
            MenuItem learners = Parts.item(
                    "learners",
                    "Learners…",
                    new LearnerActions(workspace, view(), cluster.topology().learners())::choose);
            learners.disableProperty().bind(workspace.keyspaceProperty().isEmpty());
            menu.getItems().add(1, learners);
        });
        addControls(menu);
    }
}
