package org.shardscope.app.workbench.grid;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.beans.binding.Bindings;
import javafx.geometry.Side;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.SplitPane;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCodeCombination;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.util.Duration;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.rows.CellRange;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.run.Exporter;
import org.shardscope.app.workbench.run.FetchedResult;
import org.shardscope.app.workbench.text.SqlStatement;

/** One result: its grid, the viewer beside it, and below them how many rows there are and the ways to take them out. */
final class ResultView extends BorderPane {
    private static final KeyCombination COPY = new KeyCodeCombination(KeyCode.C, KeyCombination.SHORTCUT_DOWN);

    private final FetchedResult result;
    private final Exporter exporter;
    private final ResultGrid grid;
    private final Label summary = Widgets.unclipped("", Styles.TEXT_MUTED);
    private final Label cut = Widgets.message("notice");
    private final ToggleButton viewing = new ToggleButton("Value", new FontIcon(Feather.SIDEBAR));
    private final Timeline growing = new Timeline(new KeyFrame(Duration.millis(150), _ -> update()));

    ResultView(FetchedResult result, Tasks tasks, Exporter exporter) {
        this.result = result;
        this.exporter = exporter;
        grid = new ResultGrid(result.rows(), tasks);
        grid.setContextMenu(copyMenu());
        grid.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            if (COPY.match(event)) {
                grid.rangeProperty().get().ifPresent(range -> exporter.copy(result, range, false));
                event.consume();
            } else if (event.getCode() == KeyCode.ENTER) {
                viewing.setSelected(!viewing.isSelected());
                event.consume();
            }
        });
        grid.addEventFilter(MouseEvent.MOUSE_CLICKED, event -> {
            if (event.getClickCount() == 2 && grid.rangeProperty().get().isPresent() && event.getY() > 28) {
                viewing.setSelected(true);
            }
        });
        cut.setId("result-cut");
        setTop(cut);
        setCenter(withViewer(tasks));
        setBottom(footer());
        setMinSize(0, 0);
        growing.setCycleCount(Animation.INDEFINITE);
        sceneProperty().subscribe(this::update);
        grid.problemProperty().subscribe(this::update);
        result.endingProperty().subscribe(_ -> update());
    }

    private void update() {
        Optional<FetchedResult.Ending> ending = result.endingProperty().get();
        if (ending.isEmpty() && getScene() != null) {
            growing.play();
        } else {
            growing.stop();
        }
        grid.grow();
        String rows = Words.count(grid.getItems().size(), "row");
        boolean whole = ending.filter(end -> end.cut().isEmpty()).isPresent();
        summary.setText(ending.map(end -> (whole ? "" : "First ") + rows + "  ·  " + Words.elapsed(end.time()))
                .orElse(rows + " so far…"));
        cut.setText(ending.flatMap(FetchedResult.Ending::cut)
                .map(reason -> "This result is incomplete. " + SqlStatement.summary(reason, 260))
                .orElse(grid.problemProperty().get()));
        grid.setPlaceholder(
                Widgets.muted(whole ? "No rows" : ending.isEmpty() ? "Waiting for rows…" : "No rows had arrived"));
    }

    private Node withViewer(Tasks tasks) {
        ValueViewer viewer = new ValueViewer(result.rows(), tasks, exporter);
        SplitPane split = new SplitPane(grid);
        grid.rangeProperty().subscribe((_, range) -> {
            if (viewing.isSelected()) {
                viewer.show(range);
            }
        });
        viewing.selectedProperty().subscribe((_, shown) -> {
            if (shown) {
                split.getItems().add(viewer);
                split.setDividerPositions(0.56);
                viewer.show(grid.rangeProperty().get());
            } else {
                split.getItems().remove(viewer);
            }
        });
        return split;
    }

    private Node footer() {
        summary.setId("result-summary");
        viewing.setId("view-value");
        viewing.getStyleClass().addAll(Styles.FLAT, "compact");
        viewing.setTooltip(new Tooltip("Show the whole of the selected value (Enter)"));
        MenuButton export = new MenuButton("Export", new FontIcon(Feather.DOWNLOAD));
        export.setId("export");
        export.getStyleClass().addAll(Styles.FLAT, "compact");
        export.setPopupSide(Side.TOP);
        export.disableProperty()
                .bind(exporter.exportingProperty().or(result.endingProperty().isEqualTo(Optional.empty())));
        for (Format format : Format.values()) {
            export.getItems().add(Widgets.item("export-" + format.extension(), format.label() + "…", () -> {
                // The menu is disabled while it exports, which would send the focus out of the Workbench.
                grid.requestFocus();
                exporter.export(result, format);
            }));
        }
        Button copy = Widgets.button(
                "Copy all", Feather.COPY, () -> exporter.copy(result, CellRange.all(result.rows()), true));
        copy.setId("copy-all");
        copy.getStyleClass().addAll(Styles.FLAT, "compact");
        copy.disableProperty().bind(Bindings.isEmpty(grid.getItems()));
        HBox footer = new HBox(summary, new Spacer(), viewing, copy, export);
        footer.getStyleClass().addAll("bar", "footer");
        return footer;
    }

    private ContextMenu copyMenu() {
        return new ContextMenu(
                onRange("Copy", range -> exporter.copy(result, range, false)),
                onRange("Copy with header", range -> exporter.copy(result, range, true)),
                onRange("Copy as JSON", range -> exporter.copyAs(result, range, Format.JSON)),
                onRange("Copy as SQL", range -> exporter.copyAs(result, range, Format.SQL)),
                new SeparatorMenuItem(),
                onRange("View the value", _ -> viewing.setSelected(true)));
    }

    private MenuItem onRange(String text, Consumer<CellRange> action) {
        MenuItem item = new MenuItem(text);
        item.setOnAction(_ -> grid.rangeProperty().get().ifPresent(action));
        item.disableProperty().bind(grid.rangeProperty().map(Optional::isEmpty));
        return item;
    }
}
