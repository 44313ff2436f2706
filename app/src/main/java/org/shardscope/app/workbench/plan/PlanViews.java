package org.shardscope.app.workbench.plan;

import java.util.ArrayList;
import java.util.List;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.TextArea;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.picture.ZoomView;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.app.workbench.plan.draw.Drawing;
import org.shardscope.app.workbench.plan.draw.OperatorDetails;
import org.shardscope.app.workbench.plan.draw.OperatorGraph;
import org.shardscope.app.workbench.plan.draw.OperatorTree;
import org.shardscope.app.workbench.plan.shard.RouteQueries;
import org.shardscope.app.workbench.plan.shard.ShardPlansPane;
import org.shardscope.client.plan.PlanNode;

/** One plan's graph, tree and text. The selected operator shows beside the first two. */
final class PlanViews {
    private final PlanViewModel.Shown shown;
    private final EditorContext editor;
    private final Drawing drawing;
    private final ZoomView graph;
    private final BorderPane withDetails = new BorderPane();
    private final StackPane frame = new StackPane();

    PlanViews(PlanViewModel.Shown shown, EditorContext editor) {
        this.shown = shown;
        this.editor = editor;
        drawing = new Drawing(shown.plan(), shown.topology());
        graph = new ZoomView(new OperatorGraph(drawing), "plan", 0.5);
        drawing.selectedProperty()
                .subscribe(number ->
                        withDetails.setRight(number.intValue() == Drawing.NONE ? null : details(number.intValue())));
        withDetails.setMinSize(0, 0);
        frame.setMinSize(0, 0);
    }

    boolean shows(PlanViewModel.Shown other) {
        return shown.equals(other);
    }

    Node graph() {
        return framed(graph);
    }

    Node zoomControls() {
        return graph.controls();
    }

    Node tree() {
        return framed(new OperatorTree(drawing));
    }

    Node text() {
        TextArea text = new TextArea(shown.plan().text().replace("\t", "  "));
        Widgets.named("plan-text", text);
        text.setEditable(false);
        text.getStyleClass().add("mono");
        return text;
    }

    private Node framed(Node view) {
        withDetails.setCenter(view);
        frame.getChildren().setAll(withDetails);
        return frame;
    }

    private Node details(int number) {
        PlanNode node = drawing.operator(number);
        List<Node> actions = new ArrayList<>();
        RouteQueries queries = new RouteQueries(shown.subject(), shown.plan().root(), node, shown.topology());
        if (queries.reachesShards()) {
            Button explain = Widgets.button(
                    "EXPLAIN on each shard",
                    Feather.DATABASE,
                    () -> frame.getChildren()
                            .setAll(new ShardPlansPane(
                                    editor, queries, () -> frame.getChildren().setAll(withDetails))));
            explain.setId("explain-on-shards");
            actions.add(explain);
        }
        if (!node.sql().isEmpty()) {
            actions.add(Widgets.button("Copy SQL", Feather.COPY, () -> Widgets.copyToClipboard(node.sql())));
        }
        return new OperatorDetails(drawing, number, actions);
    }
}
