package org.shardscope.app.topology;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.SemiSyncWarning;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ServerStatus.Replication;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** Changes a tablet's type, and stops and starts its replication. */
final class TabletActions {
    private static final List<TabletType> SETTABLE =
            List.of(TabletType.REPLICA, TabletType.RDONLY, TabletType.DRAINED, TabletType.SPARE);

    private final AdminWorkspace workspace;
    private final TopologyViewModel model;

    TabletActions(AdminWorkspace workspace, TopologyViewModel model) {
        this.workspace = workspace;
        this.model = model;
    }

    /** A primary changes only by a reparent, and a learner has no server that could play another role. */
    static boolean canChangeType(TabletStatus status) {
        return SETTABLE.contains(status.tablet().type()) && !status.tablet().isLearner();
    }

    static boolean canStop(TabletStatus status) {
        return replicationIs(status, Set.of(Replication.RUNNING, Replication.CONNECTING, Replication.UNKNOWN));
    }

    static boolean canStart(TabletStatus status) {
        return replicationIs(status, Set.of(Replication.STOPPED, Replication.FAILED, Replication.UNKNOWN));
    }

    static boolean hasNoSource(TabletStatus status) {
        return replicationIs(status, Set.of(Replication.NONE));
    }

    private static boolean replicationIs(TabletStatus status, Set<Replication> states) {
        return status.tablet().type() != TabletType.PRIMARY
                && status.server()
                        .map(ServerStatus::replication)
                        .filter(states::contains)
                        .isPresent();
    }

    void changeType(TabletStatus status) {
        Tablet tablet = status.tablet();
        FormModel form = new FormModel("Change the type of " + tablet.alias(), "Change type");
        FormField.Choice<TabletType> type = form.choice(
                "tablet-type",
                "From " + Health.role(tablet) + " to",
                SETTABLE.stream().filter(other -> other != tablet.type()).toList(),
                TabletActions::name);
        workspace.actions().propose(form, () -> changeType(tablet, type.chosen()), _ -> model.refresh());
    }

    private Action changeType(Tablet tablet, TabletType type) {
        return new Action(
                        "Change " + tablet.alias() + " to " + name(type),
                        meaning(type),
                        "Change type",
                        Action.doing(
                                () -> workspace.admin().tablets().changeType(tablet, type),
                                tablet.alias() + " became " + name(type) + "."))
                .withWarnings(aboutOtherReplicas(tablet));
    }

    private static String name(TabletType type) {
        return type.name().toLowerCase(Locale.ROOT);
    }

    private static String meaning(TabletType type) {
        return switch (type) {
            case REPLICA -> "A replica serves @replica reads, and may become the primary.";
            case RDONLY -> "An rdonly tablet serves @rdonly reads. It acknowledges no commits and is never promoted.";
            default -> "A " + name(type) + " tablet serves no queries, acknowledges no commits and is never promoted.";
        };
    }

    private List<String> aboutOtherReplicas(Tablet tablet) {
        return model.chosen()
                .map(shard -> SemiSyncWarning.without(tablet, shard))
                .orElse(List.of());
    }

    void stopReplication(TabletStatus status) {
        Tablet tablet = status.tablet();
        perform(new Action(
                        "Stop replication on " + tablet.alias(),
                        "It falls behind, and its reads grow stale, until replication is started again. Its lag can also close"
                                + " the throttler.",
                        "Stop replication",
                        Action.doing(
                                () -> workspace.admin().tablets().stopReplication(tablet),
                                "It applies no changes until you start replication."))
                .withWarnings(aboutOtherReplicas(tablet)));
    }

    void startReplication(TabletStatus status) {
        Tablet tablet = status.tablet();
        Action action = new Action(
                "Start replication on " + tablet.alias(),
                "It applies what its source has written since it stopped.",
                "Start replication",
                Action.doing(
                        () -> workspace.admin().tablets().startReplication(tablet),
                        "It began to catch up with its primary."));
        workspace.actions().performHarmless(action, _ -> model.refresh());
    }

    void followPrimary(TabletStatus status) {
        Tablet tablet = status.tablet();
        perform(new Action(
                "Make " + tablet.alias() + " follow the primary",
                "It has no source. It replicates from its shard's primary from now on."
                        + (status.hasErrant()
                                ? " It has errant transactions, so its rows may differ from the primary's."
                                : ""),
                "Follow the primary",
                Action.doing(
                        () -> workspace.admin().tablets().followPrimary(tablet),
                        "It began to replicate from the shard's primary.")));
    }

    private void perform(Action action) {
        workspace.actions().perform(action, _ -> model.refresh());
    }
}
