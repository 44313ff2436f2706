package org.shardscope.app.workbench.plan;

import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.topology.Topology;

/** The last statement's plan. */
public final class PlanPanel {
    private final StackPane body = new StackPane();
    private final Label summary = Widgets.muted("");
    private final Panel panel = new Panel("Plan", body, summary);
    private final Topology topology;

    public PlanPanel(ObservableValue<PlanState> state, Topology topology) {
        this.topology = topology;
        panel.setId("plan");
        panel.getStylesheets().add(Look.resource(PlanPanel.class, "plan.css"));
        body.setMinSize(0, 0);
        state.subscribe(this::show);
    }

    public Node view() {
        return panel;
    }

    private void show(PlanState state) {
        summary.setText("");
        body.getChildren()
                .setAll(
                        switch (state) {
                            case PlanState.Phase.IDLE ->
                                StateView.empty(
                                        Feather.GIT_MERGE,
                                        "No plan yet",
                                        "Explain plans a statement without running it.");
                            case PlanState.Phase.PLANNING -> StateView.loading("Planning", "");
                            case PlanState.NoPlan(String reason) ->
                                StateView.empty(Feather.GIT_MERGE, "No plan", reason);
                            case PlanState.Planned(PlanNode root) -> {
                                long routes = root.walk()
                                        .filter(node -> node.target().isPresent())
                                        .count();
                                summary.setText(Words.count(routes, "route") + " to the shards  ·  "
                                        + Words.count(root.walk().count() - routes, "step") + " in the gateway");
                                ScrollPane scroller = new ScrollPane(new PlanTree(root, topology));
                                scroller.setFitToWidth(true);
                                scroller.setPannable(true);
                                yield scroller;
                            }
                        });
    }
}
