package org.shardscope.app.ui;

import java.util.List;
import javafx.collections.FXCollections;
import javafx.geometry.HPos;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.ColumnConstraints;
import javafx.scene.layout.GridPane;
import javafx.scene.layout.Priority;
import org.shardscope.app.ui.form.FormField.Mapping;

/** The control of a {@link Mapping}: a line for each source, with where it goes and its first values. */
final class MappingGrid extends ScrollPane {
    private static final double LINE_HEIGHT = 27;
    private static final int LINES_IN_VIEW = 6;

    private final Mapping field;
    private final GridPane grid = new GridPane(10, 3);
    private List<String> sources = List.of();

    MappingGrid(Mapping field) {
        this.field = field;
        grid.getColumnConstraints()
                .addAll(
                        new ColumnConstraints(128),
                        new ColumnConstraints(160),
                        new ColumnConstraints(0, 0, Double.MAX_VALUE, Priority.ALWAYS, HPos.LEFT, true));
        getStyleClass().add("mapping");
        setAccessibleText(field.label());
        setContent(grid);
        setFitToWidth(true);
        field.linesProperty().subscribe(this::show);
    }

    /** Its boxes take the keyboard, and it has none at first. */
    @Override
    public void requestFocus() {}

    /** Keeps the controls while the sources are the same, since one of them may have the focus. */
    private void show(List<Mapping.Line> lines) {
        List<String> now = lines.stream().map(Mapping.Line::source).toList();
        if (now.equals(sources)) {
            return;
        }
        sources = now;
        grid.getChildren().clear();
        grid.addRow(0, Widgets.muted(field.label()), Widgets.muted("Goes to"), Widgets.muted("First values"));
        for (int i = 0; i < lines.size(); i++) {
            addLine(i, lines.get(i));
        }
        setPrefViewportHeight(LINE_HEIGHT * (Math.min(lines.size(), LINES_IN_VIEW + 0.5) + 0.7));
        setMinHeight(USE_PREF_SIZE);
    }

    private void addLine(int index, Mapping.Line line) {
        ComboBox<String> target = new ComboBox<>(FXCollections.observableArrayList(line.choices()));
        target.getItems().addFirst("");
        target.setConverter(Choices.worded(name -> name.isEmpty() ? "(skip)" : name));
        target.setValue(line.target().orElse(null));
        target.setPromptText("Choose");
        target.setId(field.id() + "-" + index);
        target.setAccessibleText(line.source() + " goes to");
        target.setMaxWidth(Double.MAX_VALUE);
        target.valueProperty().subscribe((_, name) -> field.assign(line.source(), name));
        Label values = Widgets.label("", "mono");
        values.setId(field.id() + "-values-" + index);
        values.textProperty()
                .bind(field.linesProperty()
                        .map(all -> index < all.size() ? all.get(index).values() : ""));
        Tooltip whole = Widgets.longTooltip("");
        whole.textProperty().bind(values.textProperty());
        values.setTooltip(whole);
        grid.addRow(index + 1, new Label(line.source()), target, values);
    }
}
