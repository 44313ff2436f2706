package org.shardscope.app.shell;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.advise.view.AdviseScreen;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.monitor.MonitorScreen;
import org.shardscope.app.operations.OperationsScreen;
import org.shardscope.app.queries.QueriesScreen;
import org.shardscope.app.schema.SchemaScreen;
import org.shardscope.app.shell.ScreenEntry.Scope;
import org.shardscope.app.topology.TopologyScreen;
import org.shardscope.app.workbench.WorkbenchScreen;
import org.shardscope.app.workbench.api.SqlOpener;

/** The screens of a connection, in the sidebar's order. */
final class Screens {
    private Screens() {}

    /** {@code newCluster} saves a local cluster as a connection, and switches to it. */
    static List<ScreenEntry> all(Consumer<LocalProfile> newCluster) {
        List<ScreenEntry> screens = new ArrayList<>();
        screens.add(new ScreenEntry("Monitor", Feather.ACTIVITY, Scope.WATCHER, MonitorScreen::new));
        screens.add(new ScreenEntry("Workbench", Feather.TERMINAL, Scope.ANY_SERVER, WorkbenchScreen::new));
        screens.add(new ScreenEntry(
                "Queries",
                Feather.LIST,
                Scope.CLUSTER,
                context -> new QueriesScreen(
                        context,
                        (sql, target) -> context.navigator()
                                .show("Workbench")
                                .ifPresent(workbench -> ((SqlOpener) workbench).open(sql, target)))));
        screens.add(new ScreenEntry("Topology", Feather.SHARE_2, Scope.CLUSTER, TopologyScreen::new));
        screens.add(new ScreenEntry("Schema", Feather.LAYERS, Scope.CLUSTER, SchemaScreen::new));
        screens.add(new ScreenEntry("Operations", Feather.GIT_BRANCH, Scope.CLUSTER, OperationsScreen::new));
        screens.add(new ScreenEntry(
                "Sharding keys", Feather.KEY, Scope.ANY_SERVER, context -> new AdviseScreen(context, newCluster)));
        return screens;
    }
}
