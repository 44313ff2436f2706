package org.shardscope.app.topology;

import java.util.Map;
import javafx.scene.control.Button;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminScreen;
import org.shardscope.app.admin.Workspace;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Widgets;

/** The topology map. */
public final class TopologyScreen extends AdminScreen {
    public TopologyScreen(ScreenContext context) {
        this(new Workspace(context));
    }

    private TopologyScreen(Workspace workspace) {
        super(workspace, "Topology", "Shards, tablets and their replication", Map.of("Map", TopologyPane::new));
        KeyspaceActions actions = new KeyspaceActions(workspace, view());
        Button create = Widgets.button("New keyspace…", Feather.PLUS, actions::create);
        create.setId("create-keyspace");
        Button drop = Widgets.button("Drop…", Feather.TRASH_2, actions::drop);
        drop.setId("drop-keyspace");
        drop.setAccessibleText("Drop keyspace");
        drop.disableProperty().bind(workspace.keyspaceProperty().isEmpty());
        addControls(create, drop);
    }
}
