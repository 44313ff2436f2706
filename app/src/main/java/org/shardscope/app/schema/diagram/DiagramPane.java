package org.shardscope.app.schema.diagram;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.SnapshotParameters;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.TextField;
import javafx.scene.image.Image;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.transform.Transform;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.schema.diff.SchemaState;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.picture.Png;
import org.shardscope.app.ui.picture.ZoomView;
import org.shardscope.client.ClusterClient;
import vschema.Vschema;

/** The diagram of the chosen keyspace, with a filter, zoom and export. */
public final class DiagramPane implements AdminPane {
    /** More would be slow to draw, and no picture to read. */
    private static final int MOST_TABLES = 400;
    /** A picture of more pixels is saved at the screen's own size, and not at twice that. */
    private static final double SMALL_PICTURE = 3_000_000;

    private final AdminWorkspace workspace;
    private final Polled<KeyspaceMap> map;
    private final TextField filter = Widgets.searchField("Filter tables");
    private final StackPane area = new StackPane();
    private final HBox zoom = new HBox();
    private final ObjectProperty<Optional<DiagramView>> drawn = new SimpleObjectProperty<>(Optional.empty());
    private final Panel root;

    public DiagramPane(AdminWorkspace workspace) {
        this.workspace = workspace;
        map = new Polled<>(workspace.tasks());
        filter.setId("diagram-filter");
        area.setMinSize(0, 0);
        Button export = Widgets.smallButton("diagram-export", "Export as PNG…", this::export);
        export.disableProperty().bind(drawn.map(Optional::isEmpty));
        Label summary = Widgets.elided("", Styles.TEXT_MUTED);
        summary.setId("diagram-summary");
        summary.textProperty().bind(map.text(this::summary));
        root = new Panel("Tables", area, summary, filter, zoom, export);
        map.stateProperty().subscribe(_ -> draw());
        filter.textProperty().subscribe((_, _) -> draw());
    }

    private String summary(KeyspaceMap found) {
        List<KeyspaceMap.Relation> relations = found.relations().stream()
                .filter(relation -> relation.reach() != KeyspaceMap.Reach.LOOKUP)
                .toList();
        long crossing = relations.stream()
                .filter(relation -> relation.reach() == KeyspaceMap.Reach.CROSSING)
                .count();
        String counts =
                Words.count(found.around("").size(), "table") + ", " + Words.count(relations.size(), "relation");
        if (!workspace.capabilities().sharded()) {
            return counts;
        }
        return counts
                + (workspace.admin().client().hasVtctld()
                        ? ", " + crossing + " across shards"
                        : ". Sharding keys need vtctld");
    }

    private void read() {
        String keyspace = workspace.keyspaceProperty().get();
        ClusterClient client = workspace.admin().client();
        map.readFrom(() -> new KeyspaceMap(
                SchemaState.of(client, keyspace).tables(),
                client.hasVtctld() ? workspace.admin().vschemas().get(keyspace) : Vschema.Keyspace.getDefaultInstance(),
                keyspace));
    }

    private void draw() {
        Polled.State<KeyspaceMap> state = map.stateProperty().get();
        Set<String> shown = state.value()
                .map(found -> found.around(filter.getText().strip()))
                .orElse(Set.of());
        drawn.set(state.value()
                .filter(_ -> !shown.isEmpty() && shown.size() <= MOST_TABLES)
                .map(found -> new DiagramView(found, shown)));
        Optional<ZoomView> view = drawn.get().map(diagram -> new ZoomView(diagram, "diagram", 0));
        zoom.getChildren().setAll(view.map(ZoomView::controls).stream().toList());
        area.getChildren().setAll(view.<Node>map(found -> found).orElseGet(() -> {
            if (state.value().isEmpty()) {
                return StateView.awaiting(state);
            }
            return shown.isEmpty()
                    ? StateView.empty(Feather.GRID, "No tables were found", "")
                    : StateView.empty(
                            Feather.FILTER,
                            Words.count(shown.size(), "table") + " are too many to draw",
                            "Filter them to " + MOST_TABLES + " or fewer.");
        }));
    }

    private void export() {
        Dialogs dialogs = workspace.context().dialogs();
        drawn.get()
                .ifPresent(diagram -> dialogs.saveFile(
                                "Export the diagram",
                                workspace.keyspaceProperty().get() + ".png")
                        .ifPresent(file -> {
                            // A snapshot would have the zoom that is on show.
                            double scale = (diagram.getWidth() * diagram.getHeight() < SMALL_PICTURE ? 2 : 1)
                                    / diagram.getLocalToParentTransform().getMxx();
                            SnapshotParameters whole = new SnapshotParameters();
                            whole.setTransform(Transform.scale(scale, scale));
                            Image picture = diagram.snapshot(whole, null);
                            workspace
                                    .tasks()
                                    .run(
                                            () -> {
                                                Png.write(picture, file);
                                                return file;
                                            },
                                            _ -> {},
                                            failure -> dialogs.error("The diagram was not exported", failure));
                        }));
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public boolean needsVtctld() {
        return false;
    }

    @Override
    public void shown() {
        read();
    }

    @Override
    public void keyspaceChosen() {
        read();
    }
}
