package org.shardscope.app.topology;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.Form;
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
    private final Node anchor;
    private final Runnable onChange;

    TabletActions(AdminWorkspace workspace, Node anchor, Runnable onChange) {
        this.workspace = workspace;
        this.anchor = anchor;
        this.onChange = onChange;
    }

    /** A primary changes only by a reparent, and a learner has no server that could play another role. */
    static boolean canChangeType(TabletStatus status) {
        return SETTABLE.contains(status.tablet().type()) && !TabletStatus.isLearner(status.tablet());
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
        Form form = new Form(anchor, "Change the type of " + tablet.alias());
        ComboBox<TabletType> type = form.choice(
                "tablet-type",
                "From " + Health.role(tablet) + " to",
                SETTABLE.stream().filter(other -> other != tablet.type()).toList(),
                TabletActions::name);
        form.explain(() -> meaning(type.getValue()));
        form.ask(() -> Form.chosen(type))
                .ifPresent(chosen -> perform(new Action(
                        "Change " + tablet.alias() + " to " + name(chosen),
                        meaning(chosen) + (tablet.type() == TabletType.REPLICA ? aboutOtherReplicas(tablet) : ""),
                        "Change type",
                        Action.doing(
                                () -> workspace.admin().tablets().changeType(tablet, chosen),
                                "Its type is now " + name(chosen) + "."))));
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

    private String aboutOtherReplicas(Tablet tablet) {
        return workspace.topology().current().shards().stream()
                .filter(shard -> shard.replicas().equals(List.of(tablet)))
                .map(shard -> "\n\nIt is the only replica of " + shard.id()
                        + ". If the primary waits for semi-sync acknowledgements, its commits will hang.")
                .collect(Collectors.joining());
    }

    void stopReplication(TabletStatus status) {
        Tablet tablet = status.tablet();
        perform(new Action(
                "Stop replication on " + tablet.alias(),
                "It falls behind, and its reads grow stale, until replication is started again. Its lag can also close"
                        + " the throttler." + aboutOtherReplicas(tablet),
                "Stop replication",
                Action.doing(() -> workspace.admin().tablets().stopReplication(tablet), "Replication is stopped.")));
    }

    void startReplication(TabletStatus status) {
        Tablet tablet = status.tablet();
        Action action = new Action(
                "Start replication on " + tablet.alias(),
                "It applies what its source has written since it stopped.",
                "Start replication",
                Action.doing(() -> workspace.admin().tablets().startReplication(tablet), "Replication was started."));
        workspace.actions().performHarmless(action, _ -> onChange.run());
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
                Action.doing(() -> workspace.admin().tablets().followPrimary(tablet), "Replication was started.")));
    }

    private void perform(Action action) {
        workspace.actions().perform(action, _ -> onChange.run());
    }
}
