package org.shardscope.app.topology;

import atlantafx.base.controls.Spacer;
import java.net.URI;
import java.util.List;
import java.util.function.Predicate;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextArea;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;

/** The map, and below it the tablets of the chosen shard with what can be done to them. */
final class TopologyPane implements AdminPane {
    private final AdminWorkspace workspace;
    private final TopologyViewModel model;
    private final ShardMap map;
    private final Rows<TabletStatus> tablets = new Rows<TabletStatus>(
                    "tablets", status -> status.tablet().alias())
            .text("Tablet", 150, status -> status.tablet().alias())
            .text(
                    "Host",
                    130,
                    status -> status.tablet().http().map(URI::getAuthority).orElse("Unknown"))
            .text("Type", 80, status -> Health.role(status.tablet()))
            .status("Health", 170, Health::of)
            .number("Lag", 90, Health::lag)
            .text("Errant GTIDs", 120, Health::errant)
            .wide("GTID position", 340, Health::position);
    private final VBox root = Layouts.column();

    TopologyPane(AdminWorkspace workspace) {
        this.workspace = workspace;
        model = new TopologyViewModel(workspace);
        map = new ShardMap(workspace, model, tablets::select);
        Label shardName = Widgets.muted("");
        shardName.setId("chosen-shard");
        TextArea details = Widgets.readable("tablet-details");
        details.setPrefHeight(62);
        details.setMinHeight(Region.USE_PREF_SIZE);
        tablets.selectedProperty()
                .subscribe(status ->
                        Widgets.update(details, status.map(Health::details).orElse("")));
        Runnable showChosen = () -> {
            shardName.setText(
                    model.chosen().map(status -> "of " + status.shard().id()).orElse(""));
            tablets.show(model.chosen().map(ShardStatus::tablets).orElse(List.of()));
        };
        model.shardsProperty().subscribe(_ -> showChosen.run());
        model.chosenShardProperty().subscribe(_ -> showChosen.run());
        HBox buttons = Layouts.row(tabletMenu(workspace), reparentMenu(workspace));
        workspace
                .context()
                .connection()
                .local()
                .ifPresent(cluster -> buttons.getChildren()
                        .addFirst(drillMenu(new DrillActions(workspace, cluster.drills(), model::refresh))));
        Panel panel =
                new Panel("Tablets", new VBox(Layouts.even(tablets.view()), details), shardName, new Spacer(), buttons);
        root.getChildren().addAll(Layouts.even(map.view()), Layouts.even(panel));
        panel.setMaxHeight(272);
    }

    void select(Shard shard, Tablet tablet) {
        workspace.keyspaceProperty().set(shard.keyspace());
        model.chosenShardProperty().set(shard.name());
        tablets.select(tablet.alias());
    }

    private Node drillMenu(DrillActions drills) {
        Predicate<TabletStatus> hasServer = status -> !status.tablet().isLearner();
        Button monitor = Widgets.mainButton("watch-monitor", "Watch on the Monitor", drills::watch);
        Widgets.showWhile(monitor, drills.drilled());
        return Layouts.row(
                monitor,
                Widgets.menu(
                        "drill-menu",
                        "Fault drill",
                        tablets.item("kill-tablet", "Kill…", hasServer, drills::kill),
                        tablets.item(
                                "freeze-tablet",
                                "Freeze…",
                                hasServer.and(status -> !drills.frozen(status)),
                                drills::freeze),
                        tablets.item("thaw-tablet", "Thaw", hasServer.and(drills::frozen), drills::thaw),
                        tablets.item(
                                "pause-replica",
                                "Pause replica…",
                                hasServer.and(TabletActions::canStop),
                                drills::pause),
                        tablets.item(
                                "resume-replica",
                                "Resume replica",
                                hasServer.and(TabletActions::canStart),
                                drills::resume)));
    }

    private Node tabletMenu(AdminWorkspace workspace) {
        TabletActions actions = new TabletActions(workspace, model);
        return Widgets.menu(
                "tablet-menu",
                "Tablet",
                tablets.item("change-type", "Change type…", TabletActions::canChangeType, actions::changeType),
                tablets.item("stop-replication", "Stop replication…", TabletActions::canStop, actions::stopReplication),
                tablets.item(
                        "start-replication", "Start replication", TabletActions::canStart, actions::startReplication),
                tablets.item(
                        "follow-primary", "Follow the primary…", TabletActions::hasNoSource, actions::followPrimary));
    }

    private Node reparentMenu(AdminWorkspace workspace) {
        ReparentActions actions = new ReparentActions(workspace, model);
        Predicate<TabletStatus> hasReplica = _ -> model.chosen()
                .filter(status -> !status.shard().replicas().isEmpty())
                .isPresent();
        return Widgets.menu(
                "reparent-menu",
                "Reparent",
                tablets.item("planned-reparent", "Planned reparent…", hasReplica, actions::planned),
                tablets.item("emergency-reparent", "Emergency reparent…", hasReplica, actions::emergency));
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void shown() {
        map.focus();
    }

    @Override
    public void tick() {
        model.tick();
    }
}
