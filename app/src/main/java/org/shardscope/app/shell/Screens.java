package org.shardscope.app.shell;

import java.util.ArrayList;
import java.util.List;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.collation.CollationScreen;
import org.shardscope.app.connections.ClusterScreen;
import org.shardscope.app.connections.CurrentCluster;
import org.shardscope.app.monitor.MonitorScreen;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.workbench.WorkbenchScreen;

/** The sidebar's screens, in order. The first opens at start. */
final class Screens {
    private Screens() {}

    static List<ScreenEntry> all(CurrentCluster cluster, Tasks tasks) {
        List<ScreenEntry> screens = new ArrayList<>();
        screens.add(new ScreenEntry(
                "Monitor",
                Feather.ACTIVITY,
                () -> new ClusterScreen(cluster, connection -> new MonitorScreen(connection, tasks))));
        screens.add(new ScreenEntry(
                "Workbench",
                Feather.TERMINAL,
                () -> new ClusterScreen(cluster, connection -> new WorkbenchScreen(connection, tasks))));
        screens.add(new ScreenEntry("Collations", Feather.TYPE, () -> new CollationScreen(cluster, tasks)));
        return screens;
    }
}
