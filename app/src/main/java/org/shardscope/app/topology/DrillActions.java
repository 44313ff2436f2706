package org.shardscope.app.topology;

import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Destination;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.control.Drills;

/** Faults to rehearse on a local cluster, and the way to the monitor that shows their effect. */
final class DrillActions {
    private final AdminWorkspace workspace;
    private final Drills drills;
    private final Runnable onChange;
    private final BooleanProperty drilled = new SimpleBooleanProperty();

    DrillActions(AdminWorkspace workspace, Drills drills, Runnable onChange) {
        this.workspace = workspace;
        this.drills = drills;
        this.onChange = onChange;
    }

    /** Whether a fault has been caused, so that there is something to watch. */
    ObservableValue<Boolean> drilled() {
        return drilled;
    }

    void watch() {
        workspace.context().navigator().show(Destination.MONITOR);
    }

    boolean frozen(TabletStatus status) {
        try {
            return drills.isFrozen(status.tablet().alias());
        } catch (RuntimeException _) {
            return false; // The tablet has been deleted since it was listed.
        }
    }

    private static String aboutPrimary(TabletStatus status) {
        return status.tablet().type() == TabletType.PRIMARY
                ? " With two replicas, one takes over by itself; with fewer, the shard takes no writes meanwhile."
                : "";
    }

    void kill(TabletStatus status) {
        String alias = status.tablet().alias();
        cause(new Action(
                "Kill " + alias,
                "Its server is ended as by kill -9. It is then started again, and rejoins its shard."
                        + aboutPrimary(status),
                "Kill",
                Action.doing(
                        () -> drills.kill(alias),
                        "The server of " + alias + " was killed, and will be started again.")));
    }

    void freeze(TabletStatus status) {
        String alias = status.tablet().alias();
        cause(new Action(
                "Freeze " + alias,
                "Its server stops answering, with its connections left open, until you thaw it." + aboutPrimary(status),
                "Freeze",
                Action.doing(() -> drills.freeze(alias), alias + " answers nothing until you thaw it.")));
    }

    void pause(TabletStatus status) {
        String alias = status.tablet().alias();
        cause(new Action(
                "Pause " + alias,
                "It goes on receiving changes but applies none, so its lag grows until you resume it.",
                "Pause",
                Action.doing(() -> drills.pauseReplica(alias), alias + " applies no changes until you resume it.")));
    }

    void thaw(TabletStatus status) {
        String alias = status.tablet().alias();
        mend(new Action(
                "Thaw " + alias,
                "Its server runs again.",
                "Thaw",
                Action.doing(() -> drills.thaw(alias), alias + " answers again.")));
    }

    void resume(TabletStatus status) {
        String alias = status.tablet().alias();
        mend(new Action(
                "Resume " + alias,
                "It applies what it has received.",
                "Resume",
                Action.doing(() -> drills.resumeReplica(alias), alias + " began to catch up.")));
    }

    private void cause(Action fault) {
        workspace.actions().perform(fault, outcome -> {
            drilled.set(drilled.get() || outcome.done());
            onChange.run();
        });
    }

    private void mend(Action action) {
        workspace.actions().performHarmless(action, _ -> onChange.run());
    }
}
