package org.shardscope.app.shell;

import java.util.ArrayList;
import java.util.List;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.monitor.MonitorScreen;
import org.shardscope.app.shell.ScreenEntry.Scope;
import org.shardscope.app.workbench.WorkbenchScreen;

/** The screens of a connection, in the sidebar's order. */
final class Screens {
    private Screens() {}

    static List<ScreenEntry> all() {
        List<ScreenEntry> screens = new ArrayList<>();
        screens.add(new ScreenEntry("Monitor", Feather.ACTIVITY, Scope.WATCHER, MonitorScreen::new));
        screens.add(new ScreenEntry("Workbench", Feather.TERMINAL, Scope.ANY_SERVER, WorkbenchScreen::new));
        return screens;
    }
}
