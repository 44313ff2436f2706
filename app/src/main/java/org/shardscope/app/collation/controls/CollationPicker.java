package org.shardscope.app.collation.controls;

import atlantafx.base.controls.Spacer;
import javafx.beans.property.ObjectProperty;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.ListCell;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.SearchPicker;
import org.shardscope.app.ui.Widgets;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;

/** Shows a collation, and offers the others that its kind of server has, by name or language. */
public final class CollationPicker extends SearchPicker<Collation> {
    private static final double LIST_WIDTH = 260;

    public CollationPicker(String id, ObjectProperty<Collation> chosen) {
        super(
                chosen,
                collation -> (collation.name() + " " + collation.language().orElse("")).strip());
        setId(id);
        getStyleClass().add("collation-picker");
        setPlaceholder(Widgets.muted("No collation matches"));
        setCellFactory(_ -> {
            ListCell<Collation> cell = Choices.cell(CollationPicker::paint);
            cell.setPrefWidth(LIST_WIDTH);
            return cell;
        });
        setButtonCell(Choices.cell(
                (cell, collation) -> cell.setGraphic(Widgets.wholeOnHover(Widgets.label(collation.name(), "mono")))));
        accessibleTextProperty().bind(chosen.map(collation -> "Collation " + collation));
        chosen.subscribe(collation -> {
            if (getItems().isEmpty() || getItems().getFirst().serverKind() != collation.serverKind()) {
                offer(Collations.of(collation.serverKind()).all().stream()
                        .sorted(CollationNames.BY_USE)
                        .toList());
            }
        });
    }

    private static void paint(ListCell<Collation> cell, Collation collation) {
        cell.setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
        cell.setGraphic(Layouts.row(
                Widgets.unclipped(collation.name(), "mono"),
                new Spacer(),
                Widgets.muted(collation.language().orElse(""))));
    }
}
