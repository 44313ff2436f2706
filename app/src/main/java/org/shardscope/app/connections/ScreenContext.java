package org.shardscope.app.connections;

import javafx.collections.ObservableList;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Navigator;
import org.shardscope.app.ui.Tasks;

/**
 * What the window gives a screen. Each open connection has screens of its own, which close with it.
 *
 * @param openConnections all that are open, this one among them
 * @param lifetime closed with the screen
 */
public record ScreenContext(
        ClusterConnection connection,
        Tasks tasks,
        Dialogs dialogs,
        Navigator navigator,
        ObservableList<ClusterConnection> openConnections,
        Lifetime lifetime) {}
