package org.shardscope.app.workbench.plan.draw;

import java.util.ArrayList;
import java.util.List;
import javafx.geometry.Point2D;
import javafx.scene.layout.Region;
import javafx.scene.shape.CubicCurve;
import javafx.scene.shape.Polygon;

/**
 * A plan drawn the way that its rows flow: from the shards at the left to the result at the right. Steps that simply
 * follow each other stand in one column and flow upwards, which keeps most plans within a screen's width.
 */
public final class OperatorGraph extends Region {
    private static final int CARDS_IN_COLUMN = 3;
    private static final double MARGIN = 10;
    private static final double ROW_GAP = 10;
    private static final double STEP_GAP = 16;
    private static final double COLUMN_GAP = 34;
    private static final double ARROW = 7;

    /** A card, with the edge and the arrow that take its rows to its parent. */
    private record Step(OperatorCard card, CubicCurve edge, Polygon arrow) {}

    /** A column of steps from the top down, and the inputs of the lowest. */
    private record Branch(List<Step> steps, List<Branch> inputs) {
        double columnWidth() {
            return steps.stream()
                    .mapToDouble(step -> step.card().wantedWidth())
                    .max()
                    .orElseThrow();
        }

        double heightOf(Step step) {
            return Math.ceil(step.card().prefHeight(columnWidth()));
        }

        double columnHeight() {
            return steps.stream().mapToDouble(step -> heightOf(step) + STEP_GAP).sum() - STEP_GAP;
        }

        double width() {
            return columnWidth()
                    + inputs.stream()
                            .mapToDouble(input -> COLUMN_GAP + input.width())
                            .max()
                            .orElse(0);
        }

        double height() {
            return Math.max(columnHeight(), inputsHeight());
        }

        double inputsHeight() {
            return inputs.stream()
                            .mapToDouble(input -> input.height() + ROW_GAP)
                            .sum()
                    - ROW_GAP;
        }
    }

    private final Branch root;

    public OperatorGraph(Drawing drawing) {
        root = branch(drawing, 0);
    }

    private Branch branch(Drawing drawing, int first) {
        List<Step> steps = new ArrayList<>(List.of(step(drawing, first)));
        List<Integer> inputs = drawing.inputsOf(first);
        while (steps.size() < CARDS_IN_COLUMN
                && inputs.size() == 1
                && drawing.operator(inputs.getFirst()).sql().isEmpty()) {
            steps.add(step(drawing, inputs.getFirst()));
            inputs = drawing.inputsOf(inputs.getFirst());
        }
        return new Branch(
                steps, inputs.stream().map(input -> branch(drawing, input)).toList());
    }

    private Step step(Drawing drawing, int number) {
        OperatorCard card = new OperatorCard(drawing, number);
        CubicCurve edge = new CubicCurve();
        edge.getStyleClass().add("plan-edge");
        edge.setManaged(false);
        // Ten times the rows, a little thicker.
        edge.setStrokeWidth(drawing.operator(number)
                .actuals()
                .map(actuals -> Math.min(4, 1 + Math.log10(1.0 + actuals.rows()) / 2))
                .orElse(1.0));
        Polygon arrow = new Polygon();
        arrow.getStyleClass().add("plan-arrow");
        arrow.setManaged(false);
        if (number > 0) {
            getChildren().addAll(edge, arrow);
        }
        getChildren().add(card);
        return new Step(card, edge, arrow);
    }

    @Override
    protected double computePrefWidth(double height) {
        return root.width() + 2 * MARGIN;
    }

    @Override
    protected double computePrefHeight(double width) {
        return root.height() + 2 * MARGIN;
    }

    @Override
    protected void layoutChildren() {
        place(root, MARGIN + root.width(), MARGIN);
    }

    private void place(Branch branch, double right, double top) {
        double width = branch.columnWidth();
        double height = branch.height();
        double left = right - width;
        double y = Math.floor(top + (height - branch.columnHeight()) / 2);
        for (Step step : branch.steps()) {
            step.card().resizeRelocate(left, y, width, branch.heightOf(step));
            leadUp(step, Math.floor(left + width / 2) + 0.5, y);
            y += branch.heightOf(step) + STEP_GAP;
        }
        double inputTop = top + (height - branch.inputsHeight()) / 2;
        for (Branch input : branch.inputs()) {
            place(input, left - COLUMN_GAP, inputTop);
            leadRight(input.steps().getFirst(), left, middle(branch.steps().getLast()));
            inputTop += input.height() + ROW_GAP;
        }
    }

    private static double middle(Step step) {
        return Math.floor(step.card().getLayoutY() + step.card().getHeight() / 2) + 0.5;
    }

    private static void leadUp(Step step, double x, double fromY) {
        double tip = fromY - STEP_GAP + 1;
        curve(step.edge(), new Point2D(x, fromY), new Point2D(x, tip + ARROW));
        step.arrow().getPoints().setAll(x, tip, x - 4.5, tip + ARROW, x + 4.5, tip + ARROW);
    }

    private static void leadRight(Step step, double toX, double toY) {
        double tip = toX - 1;
        curve(step.edge(), new Point2D(toX - COLUMN_GAP, middle(step)), new Point2D(tip - ARROW, toY));
        step.arrow().getPoints().setAll(tip, toY, tip - ARROW, toY - 4.5, tip - ARROW, toY + 4.5);
    }

    private static void curve(CubicCurve edge, Point2D from, Point2D to) {
        edge.setStartX(from.getX());
        edge.setStartY(from.getY());
        edge.setControlX1(to.getX());
        edge.setControlY1(from.getY());
        edge.setControlX2(from.getX());
        edge.setControlY2(to.getY());
        edge.setEndX(to.getX());
        edge.setEndY(to.getY());
    }
}
