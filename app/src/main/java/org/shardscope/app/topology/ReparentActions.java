package org.shardscope.app.topology;

import java.util.Comparator;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.admin.replication.PromotionRisk;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.admin.replication.Tablets;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;

/** Gives the chosen shard another primary. Its tablets are read afresh for each choice, so that it rests on the present. */
final class ReparentActions {
    private final AdminWorkspace workspace;
    private final TopologyViewModel model;

    ReparentActions(AdminWorkspace workspace, TopologyViewModel model) {
        this.workspace = workspace;
        this.model = model;
    }

    @FunctionalInterface
    private interface Promotion {
        Action of(ShardStatus shard, TabletStatus successor);
    }

    void planned(TabletStatus selected) {
        withFreshStatus(shown -> {
            FormModel form =
                    new FormModel("Planned reparent of " + shown.shard().id(), "Reparent");
            FormField.Choice<TabletStatus> successor = successors(form, shown, selected);
            FormField.Check anyCell = form.check("any-cell", "Allow a primary in another cell", false);
            anyCell.shownProperty()
                    .bind(successor
                            .valueProperty()
                            .map(chosen -> chosen.flatMap(tablet -> PromotionWords.otherCell(shown, tablet))
                                    .isPresent()));
            propose(form, shown, successor, () -> {
                boolean crosses = anyCell.shownProperty().get();
                anyCell.require(!crosses || anyCell.get(), "That replica is in another cell than the primary.");
                return (shard, tablet) -> planned(shard, tablet, crosses);
            });
        });
    }

    private Action planned(ShardStatus shard, TabletStatus successor, boolean anyCell) {
        return new Action(
                        "Reparent " + shard.shard().id() + " to "
                                + successor.tablet().alias(),
                        PromotionWords.planned(
                                shard, successor, workspace.capabilities().alwaysHoldsWrites()),
                        "Reparent",
                        progress -> report(
                                workspace.admin().tablets().plannedReparent(shard.shard(), successor.tablet(), anyCell),
                                progress))
                .withWarnings(PromotionWords.plannedWarnings(shard, successor));
    }

    void emergency(TabletStatus selected) {
        withFreshStatus(shown -> {
            FormModel form =
                    new FormModel("Emergency reparent of " + shown.shard().id(), "Force promotion");
            Optional<GtidSet> lastSeen =
                    shown.shard().primary().flatMap(primary -> model.lastPosition(primary.alias()));
            propose(
                    form,
                    shown,
                    successors(form, shown, selected),
                    () -> (shard, tablet) -> forced(shard, tablet, lastSeen));
        });
    }

    private Action forced(ShardStatus status, TabletStatus successor, Optional<GtidSet> lastSeen) {
        Shard shard = status.shard();
        Tablet tablet = successor.tablet();
        // The local engine reads a dead primary's binary log, and then refuses to lose more than it has said.
        String loss = workspace
                .context()
                .connection()
                .local()
                .map(cluster -> cluster.drills()
                        .promotionLoss(shard.keyspace(), shard.name(), tablet.alias())
                        .describe())
                .orElseGet(() -> PromotionWords.forced(
                        status,
                        successor,
                        lastSeen,
                        workspace.topology().current().unreadCells()));
        return new Action(
                        "Force " + tablet.alias() + " to be the primary of " + shard.id(),
                        loss,
                        "Force promotion",
                        progress -> report(workspace.admin().tablets().emergencyReparent(shard, tablet), progress))
                .withWarnings(
                        PromotionWords.otherCell(status, successor).stream().toList());
    }

    private void withFreshStatus(Consumer<ShardStatus> then) {
        model.chosen()
                .ifPresent(shown ->
                        workspace.prepare(() -> workspace.admin().tablets().status(shown.shard()), then));
    }

    /** The best first: with no errant transactions, lacking the least, and among equals the one that is selected. */
    private static FormField.Choice<TabletStatus> successors(
            FormModel form, ShardStatus status, TabletStatus selected) {
        return form.choice(
                "successor",
                "New primary",
                status.candidates().stream()
                        .sorted(Comparator.comparing(TabletStatus::hasErrant)
                                .thenComparingLong(candidate ->
                                        PromotionRisk.of(status, candidate).largestLack())
                                .thenComparing(candidate -> !candidate.tablet().equals(selected.tablet())))
                        .toList(),
                candidate -> candidate.tablet().alias() + "  ·  "
                        + Health.of(candidate).text());
    }

    private void propose(
            FormModel form,
            ShardStatus shown,
            FormField.Choice<TabletStatus> successor,
            Actions.Entries<Promotion> entries) {
        Actions.Entries<Callable<Action>> checked = () -> {
            InvalidEntry.unless(!successor.choices().isEmpty(), "No replica of this shard answers.");
            String alias = successor.chosen().tablet().alias();
            Promotion promotion = entries.read();
            return () -> {
                ShardStatus now = workspace.currentStatus(
                        shown.shard().keyspace(), shown.shard().name());
                InvalidEntry.unless(
                        now.shard()
                                .primary()
                                .map(Tablet::alias)
                                .equals(shown.shard().primary().map(Tablet::alias)),
                        "The shard has had another primary since this was opened. Look at it again.");
                return promotion.of(
                        now,
                        now.tablet(alias)
                                .filter(now.candidates()::contains)
                                .orElseThrow(() -> new InvalidEntry(alias + " is no longer a replica that answers.")));
            };
        };
        workspace.actions().proposeChecked(form, checked, _ -> model.refresh());
    }

    private static String report(Tablets.Promotion promotion, Consumer<String> progress) {
        promotion.steps().forEach(progress);
        return promotion.primary() + " is the primary.";
    }
}
