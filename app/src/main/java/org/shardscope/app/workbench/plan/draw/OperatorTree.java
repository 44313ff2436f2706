package org.shardscope.app.workbench.plan.draw;

import atlantafx.base.theme.Styles;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.ReadOnlyStringWrapper;
import javafx.scene.control.TreeItem;
import javafx.scene.control.TreeTableColumn;
import javafx.scene.control.TreeTableView;
import org.shardscope.app.ui.Words;
import org.shardscope.client.plan.Actuals;
import org.shardscope.client.plan.PlanNode;

/** A plan as a table with a row for each operator. */
public final class OperatorTree extends TreeTableView<Integer> {
    private final Drawing drawing;

    public OperatorTree(Drawing drawing) {
        this.drawing = drawing;
        setId("plan-tree");
        getStyleClass().add(Styles.DENSE);

        setRoot(item(0));
        column("Operator", 250, this::name);
        if (drawing.analyzed()) {
            figure("Rows", actuals -> Words.number((double) actuals.rows(), 0));
            figure("Calls", actuals -> actuals.calls() == 0 ? "" : Words.whole(actuals.calls()));
            if (drawing.operator(0)
                    .walk()
                    .anyMatch(node -> node.actuals().flatMap(Actuals::ownTime).isPresent())) {
                figure(
                        "Own time",
                        actuals -> actuals.ownTime().map(Words::elapsed).orElse(""));
            }
        }
        if (drawing.operator(0).routes().findAny().isPresent()) {
            column("Shards", 190, drawing::reach);
        }
        column("Does", drawing.analyzed() ? 560 : 380, number -> {
            PlanNode node = drawing.operator(number);
            return node.sql().isEmpty() ? OperatorLook.gist(node) : OperatorLook.oneLine(node.sql());
        });
        getSelectionModel().selectedItemProperty().subscribe((_, item) -> {
            if (item != null) {
                drawing.selectedProperty().set(item.getValue());
            }
        });
        drawing.selectedProperty().subscribe(selected -> {
            if (selected.intValue() == Drawing.NONE) {
                getSelectionModel().clearSelection();
            }
        });
    }

    private TreeItem<Integer> item(int number) {
        TreeItem<Integer> item = new TreeItem<>(number);
        item.setExpanded(true);
        drawing.inputsOf(number).forEach(input -> item.getChildren().add(item(input)));
        return item;
    }

    private String name(int number) {
        PlanNode node = drawing.operator(number);
        return Stream.of(node.operator(), node.variant(), drawing.isCostliest(number) ? "(costliest)" : "")
                .filter(part -> !part.isEmpty())
                .distinct()
                .collect(Collectors.joining(" "));
    }

    private void figure(String title, Function<Actuals, String> text) {
        column(title, 76, number -> drawing.operator(number).actuals().map(text).orElse(""))
                .getStyleClass()
                .add("numeric");
    }

    private TreeTableColumn<Integer, String> column(String title, double width, IntFunction<String> text) {
        TreeTableColumn<Integer, String> column = new TreeTableColumn<>(title);
        column.setCellValueFactory(
                cell -> new ReadOnlyStringWrapper(text.apply(cell.getValue().getValue())));
        column.setPrefWidth(width);

        column.setSortable(false);
        getColumns().add(column);
        return column;
    }
}
