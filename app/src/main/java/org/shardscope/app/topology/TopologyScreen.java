package org.shardscope.app.topology;

import java.util.Map;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import org.shardscope.app.admin.AdminScreen;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;

/** The topology map. */
public final class TopologyScreen extends AdminScreen {
    private static final String MAP = "Map";

    public TopologyScreen(ScreenContext context) {
        this(new AdminWorkspace(context));
    }

    private TopologyScreen(AdminWorkspace workspace) {
        super(workspace, "Topology", "Shards, tablets and their replication", Map.of(MAP, TopologyPane::new));
        KeyspaceActions actions = new KeyspaceActions(workspace);
        MenuItem drop = Widgets.item("drop-keyspace", "Drop keyspace…", actions::drop);
        drop.disableProperty().bind(workspace.keyspaceProperty().isEmpty());
        MenuButton menu = Widgets.menu(
                "keyspace-menu", "Manage", Widgets.item("create-keyspace", "New keyspace…", actions::create), drop);
        workspace.context().connection().local().ifPresent(cluster -> {
            MenuItem learners = Widgets.item(
                    "learners",
                    "Learners…",
                    new LearnerActions(workspace, cluster.topology().learners())::choose);
            learners.disableProperty().bind(workspace.keyspaceProperty().isEmpty());
            menu.getItems().add(1, learners);
        });
        addControls(menu);
    }

    public void showTablet(Shard shard, Tablet tablet) {
        ((TopologyPane) pane(MAP)).select(shard, tablet);
    }
}
