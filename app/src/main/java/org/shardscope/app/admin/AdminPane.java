package org.shardscope.app.admin;

import org.shardscope.app.ui.Screen;

/** The content of an administration screen, or of one of its tabs. */
public interface AdminPane extends Screen {
    /** Called every second while the pane is on show: the time to read what is due. */
    default void tick() {}

    /** Called when another keyspace is chosen while the pane is open. */
    default void keyspaceChosen() {}

    /** Whether it shows the chosen keyspace, rather than the whole cluster. */
    default boolean showsOneKeyspace() {
        return true;
    }

    default boolean needsVtctld() {
        return true;
    }
}
