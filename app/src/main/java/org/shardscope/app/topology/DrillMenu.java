package org.shardscope.app.topology;

import java.util.function.Predicate;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.control.Drills;

/** Faults to rehearse on a local cluster, and the way to the monitor that shows their effect. */
final class DrillMenu {
    private final AdminWorkspace workspace;
    private final Drills drills;
    private final Runnable onChange;
    private final BooleanProperty drilled = new SimpleBooleanProperty();

    DrillMenu(AdminWorkspace workspace, Drills drills, Runnable onChange) {
        this.workspace = workspace;
        this.drills = drills;
        this.onChange = onChange;
    }

    Node forRowOf(Rows<TabletStatus> tablets) {
        Predicate<TabletStatus> hasServer = status -> !TabletStatus.isLearner(status.tablet());
        Button monitor = Widgets.mainButton(
                "watch-monitor",
                "Watch on the Monitor",
                () -> workspace.context().navigator().show(Destination.MONITOR));
        Widgets.showWhile(monitor, drilled);
        return Layouts.row(
                monitor,
                Widgets.menu(
                        "drill-menu",
                        "Fault drill",
                        tablets.item("kill-tablet", "Kill…", hasServer, this::kill),
                        tablets.item(
                                "freeze-tablet", "Freeze…", hasServer.and(status -> !frozen(status)), this::freeze),
                        tablets.item("thaw-tablet", "Thaw", hasServer.and(this::frozen), this::thaw),
                        tablets.item(
                                "pause-replica", "Pause replica…", hasServer.and(TabletActions::canStop), this::pause),
                        tablets.item(
                                "resume-replica",
                                "Resume replica",
                                hasServer.and(TabletActions::canStart),
                                this::resume)));
    }

    private boolean frozen(TabletStatus status) {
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

    private void kill(TabletStatus status) {
        String alias = status.tablet().alias();
        cause(new Action(
                "Kill " + alias,
                "Its server is ended as by kill -9. It is then started again, and rejoins its shard."
                        + aboutPrimary(status),
                "Kill",
                Action.doing(() -> drills.kill(alias), "It was killed, and will be started again.")));
    }

    private void freeze(TabletStatus status) {
        String alias = status.tablet().alias();
        cause(new Action(
                "Freeze " + alias,
                "Its server stops answering, with its connections left open, until you thaw it." + aboutPrimary(status),
                "Freeze",
                Action.doing(() -> drills.freeze(alias), "It is frozen.")));
    }

    private void pause(TabletStatus status) {
        String alias = status.tablet().alias();
        cause(new Action(
                "Pause " + alias,
                "It goes on receiving changes but applies none, so its lag grows until you resume it.",
                "Pause",
                Action.doing(() -> drills.pauseReplica(alias), "It is paused.")));
    }

    private void thaw(TabletStatus status) {
        String alias = status.tablet().alias();
        mend(new Action(
                "Thaw " + alias,
                "Its server runs again.",
                "Thaw",
                Action.doing(() -> drills.thaw(alias), "It runs again.")));
    }

    private void resume(TabletStatus status) {
        String alias = status.tablet().alias();
        mend(new Action(
                "Resume " + alias,
                "It applies what it has received.",
                "Resume",
                Action.doing(() -> drills.resumeReplica(alias), "It is catching up.")));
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
