package org.shardscope.app.workbench.plan.draw;

import java.util.List;
import javafx.scene.layout.Region;
import javafx.scene.shape.CubicCurve;
import javafx.scene.shape.Polygon;

/** A plan drawn the way that its rows flow: from the shards at the left to the result at the right. */
final class OperatorGraph extends Region {
    private static final double MARGIN = 10;
    private static final double ROW_GAP = 10;
    private static final double COLUMN_GAP = 26;
    private static final double ARROW = 7;

    /** The edge leads from this card to its parent's, and the arrow ends those that lead to this one. */
    private record Branch(OperatorCard card, CubicCurve edge, Polygon arrow, List<Branch> inputs) {
        double cardHeight() {
            return Math.ceil(card.prefHeight(card.wantedWidth()));
        }

        double width() {
            return card.wantedWidth()
                    + inputs.stream()
                            .mapToDouble(input -> COLUMN_GAP + input.width())
                            .max()
                            .orElse(0);
        }

        double height() {
            return Math.max(cardHeight(), inputsHeight());
        }

        double inputsHeight() {
            return inputs.stream()
                            .mapToDouble(input -> input.height() + ROW_GAP)
                            .sum()
                    - ROW_GAP;
        }
    }

    private final Branch root;

    OperatorGraph(Drawing drawing) {
        getStyleClass().add("plan-graph");
        root = branch(drawing, 0);
        root.edge().setVisible(false);
    }

    private Branch branch(Drawing drawing, int number) {
        OperatorCard card = new OperatorCard(drawing, number);
        CubicCurve edge = new CubicCurve();
        edge.getStyleClass().add("plan-edge");
        edge.setManaged(false);
        // Ten times the rows, a little thicker.
        edge.setStrokeWidth(drawing.operator(number)
                .actuals()
                .map(actuals -> Math.min(4, 1 + Math.log10(1.0 + actuals.rows()) / 2))
                .orElse(1.0));
        Polygon arrow = new Polygon(0, 0, -ARROW, -4.5, -ARROW, 4.5);
        arrow.getStyleClass().add("plan-arrow");
        arrow.setManaged(false);
        List<Branch> inputs = drawing.inputsOf(number).stream()
                .map(input -> branch(drawing, input))
                .toList();
        arrow.setVisible(!inputs.isEmpty());
        getChildren().addAll(edge, arrow, card);
        return new Branch(card, edge, arrow, inputs);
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

    /** Returns the y of the card's middle. */
    private double place(Branch branch, double right, double top) {
        double width = branch.card().wantedWidth();
        double height = branch.height();
        double left = right - width;
        double middle = Math.floor(top + height / 2) + 0.5;
        branch.card().resizeRelocate(left, Math.floor(middle - branch.cardHeight() / 2), width, branch.cardHeight());
        branch.arrow().setLayoutX(left - 1);
        branch.arrow().setLayoutY(middle);
        double inputTop = top + (height - branch.inputsHeight()) / 2;
        for (Branch input : branch.inputs()) {
            double start = left - COLUMN_GAP;
            connect(input.edge(), start, place(input, start, inputTop), middle);
            inputTop += input.height() + ROW_GAP;
        }
        return middle;
    }

    private static void connect(CubicCurve edge, double x, double fromY, double toY) {
        double end = x + COLUMN_GAP - ARROW;
        edge.setStartX(x);
        edge.setStartY(fromY);
        edge.setControlX1(end);
        edge.setControlY1(fromY);
        edge.setControlX2(x);
        edge.setControlY2(toY);
        edge.setEndX(end);
        edge.setEndY(toY);
    }
}
