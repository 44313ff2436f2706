package org.shardscope.app.topology;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import org.shardscope.app.actions.Action;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.admin.Form;
import org.shardscope.client.admin.replication.Position;
import org.shardscope.client.admin.replication.PromotionRisk;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.admin.replication.Tablets;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;

/** Gives the chosen shard another primary. Its tablets are read afresh first, so that the choice rests on the present. */
final class ReparentActions {
    private final AdminWorkspace workspace;
    private final Node anchor;
    private final TopologyViewModel model;

    ReparentActions(AdminWorkspace workspace, Node anchor, TopologyViewModel model) {
        this.workspace = workspace;
        this.anchor = anchor;
        this.model = model;
    }

    void planned(TabletStatus selected) {
        withFreshStatus(status -> {
            Shard shard = status.shard();
            Function<TabletStatus, String> consequence = successor -> PromotionWords.planned(status, successor);
            choose("Planned reparent of " + shard.id(), candidates(status, selected), consequence)
                    .ifPresent(successor -> perform(new Action(
                            "Reparent " + shard.id() + " to "
                                    + successor.tablet().alias(),
                            consequence.apply(successor),
                            "Reparent",
                            progress -> report(
                                    workspace.admin().tablets().plannedReparent(shard, successor.tablet()),
                                    progress))));
        });
    }

    void emergency(TabletStatus selected) {
        withFreshStatus(status -> {
            Shard shard = status.shard();
            Optional<Position> lastSeen = shard.primary().flatMap(primary -> model.lastPosition(primary.alias()));
            Function<TabletStatus, String> estimate =
                    successor -> workspace.context().connection().local().isPresent()
                            ? "The next step shows exactly what this would lose, before anything is changed."
                            : PromotionWords.forced(status, successor, lastSeen);
            choose("Emergency reparent of " + shard.id(), candidates(status, selected), estimate)
                    .ifPresent(successor -> workspace.prepare(
                            () -> exactLoss(shard, successor.tablet()).orElseGet(() -> estimate.apply(successor)),
                            loss -> force(shard, successor.tablet(), loss)));
        });
    }

    /** The local engine reads a dead primary's binary log, and then refuses to lose more than it has said. */
    private Optional<String> exactLoss(Shard shard, Tablet successor) {
        return workspace
                .context()
                .connection()
                .local()
                .map(cluster -> cluster.drills()
                        .promotionLoss(shard.keyspace(), shard.name(), successor.alias())
                        .describe());
    }

    private void force(Shard shard, Tablet successor, String loss) {
        perform(new Action(
                "Force " + successor.alias() + " to be the primary of " + shard.id(),
                loss,
                "Force promotion",
                progress -> report(workspace.admin().tablets().emergencyReparent(shard, successor), progress)));
    }

    private void withFreshStatus(Consumer<ShardStatus> then) {
        model.chosen()
                .ifPresent(shown ->
                        workspace.prepare(() -> workspace.admin().tablets().status(shown.shard()), then));
    }

    /** The best first: with no errant transactions, lacking the least, and among equals the one that is selected. */
    private static List<TabletStatus> candidates(ShardStatus status, TabletStatus selected) {
        return status.candidates().stream()
                .sorted(Comparator.comparing(TabletStatus::hasErrant)
                        .thenComparingLong(
                                candidate -> PromotionRisk.of(status, candidate).largestLack())
                        .thenComparing(candidate -> !candidate.tablet().equals(selected.tablet())))
                .toList();
    }

    private Optional<TabletStatus> choose(
            String title, List<TabletStatus> candidates, Function<TabletStatus, String> consequence) {
        Form form = new Form(anchor, title);
        ComboBox<TabletStatus> successor = form.choice(
                "successor",
                "New primary",
                candidates,
                candidate -> candidate.tablet().alias() + "  ·  "
                        + Health.of(candidate).text());
        form.explain(
                () -> Optional.ofNullable(successor.getValue()).map(consequence).orElse(""));
        return form.ask(() -> {
            Form.require(!candidates.isEmpty(), "No replica of this shard answers.");
            return Form.chosen(successor);
        });
    }

    private static String report(Tablets.Promotion promotion, Consumer<String> progress) {
        promotion.steps().forEach(progress);
        return promotion.primary() + " is the primary.";
    }

    private void perform(Action action) {
        workspace.actions().perform(action, _ -> model.refresh());
    }
}
