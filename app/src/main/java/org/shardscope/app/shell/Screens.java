package org.shardscope.app.shell;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.app.ui.Tasks;

/** The sidebar's screens, in order. The first opens at start. */
final class Screens {
    private Screens() {}

    static List<ScreenEntry> all(Tasks tasks) {
        List<ScreenEntry> screens = new ArrayList<>();
        return screens;
    }
}
