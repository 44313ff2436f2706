package org.shardscope.app.workbench.plan;

import java.util.List;
import javafx.geometry.Orientation;
import javafx.scene.Group;
import javafx.scene.layout.Region;
import javafx.scene.shape.Polygon;
import javafx.scene.shape.Polyline;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.topology.Topology;

/** A plan drawn from its root down, with arrows the way that rows flow. Each leaf has a column, and a parent sits over its leaves. */
final class PlanTree extends Region {
    private static final double NARROWEST_CARD = 220;
    private static final double WIDEST_CARD = 440;
    private static final double GAP = 12;
    private static final double LEVEL_GAP = 22;

    private record Branch(PlanCard card, int leaves, List<Branch> inputs) {}

    private final Group edges = new Group();
    private final Branch root;

    PlanTree(PlanNode plan, Topology topology) {
        edges.setManaged(false);
        getChildren().add(edges);
        root = branch(plan, topology);
    }

    private Branch branch(PlanNode node, Topology topology) {
        PlanCard card = new PlanCard(node, topology);
        getChildren().add(card);
        List<Branch> inputs =
                node.inputs().stream().map(input -> branch(input, topology)).toList();
        return new Branch(
                card, Math.max(1, inputs.stream().mapToInt(Branch::leaves).sum()), inputs);
    }

    @Override
    public Orientation getContentBias() {
        return Orientation.HORIZONTAL;
    }

    @Override
    protected double computeMinWidth(double height) {
        return root.leaves() * (NARROWEST_CARD + GAP) + GAP;
    }

    @Override
    protected double computePrefWidth(double height) {
        return computeMinWidth(height);
    }

    @Override
    protected double computePrefHeight(double width) {
        return height(root, columnWidth(width)) + GAP;
    }

    private double columnWidth(double width) {
        return Math.clamp((width - GAP) / root.leaves(), NARROWEST_CARD + GAP, WIDEST_CARD + GAP);
    }

    private static double cardWidth(Branch branch, double column) {
        return Math.floor(Math.min(WIDEST_CARD, branch.leaves() * column - GAP));
    }

    private static double height(Branch branch, double column) {
        return Math.ceil(branch.card().prefHeight(cardWidth(branch, column)))
                + branch.inputs().stream()
                        .mapToDouble(input -> LEVEL_GAP + height(input, column))
                        .max()
                        .orElse(0);
    }

    @Override
    protected void layoutChildren() {
        double column = columnWidth(getWidth());
        edges.getChildren().clear();
        place(root, (getWidth() - root.leaves() * column) / 2, 2, column);
    }

    /** Places a branch in the columns that begin at {@code left}, and returns the x of its middle. */
    private double place(Branch branch, double left, double top, double column) {
        double width = cardWidth(branch, column);
        double middle = Math.floor(left + branch.leaves() * column / 2) + 0.5;
        double bottom = top + Math.ceil(branch.card().prefHeight(width));
        branch.card().resizeRelocate(Math.floor(middle - width / 2), top, width, bottom - top);
        double inputLeft = left;
        for (Branch input : branch.inputs()) {
            double inputMiddle = place(input, inputLeft, bottom + LEVEL_GAP, column);
            double bend = bottom + LEVEL_GAP / 2 + 2.5;
            Polyline edge =
                    new Polyline(inputMiddle, bottom + LEVEL_GAP, inputMiddle, bend, middle, bend, middle, bottom + 6);
            edge.getStyleClass().add("plan-edge");
            edges.getChildren().add(edge);
            inputLeft += input.leaves() * column;
        }
        if (!branch.inputs().isEmpty()) {
            Polygon arrow = new Polygon(middle, bottom + 1, middle - 4, bottom + 7, middle + 4, bottom + 7);
            arrow.getStyleClass().add("plan-arrow");
            edges.getChildren().add(arrow);
        }
        return middle;
    }
}
