package org.shardscope.app.collation.controls;

import atlantafx.base.controls.Spacer;
import javafx.beans.property.ObjectProperty;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.text.CollationNames;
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
        setCellFactory(_ -> new Choice(true));
        setButtonCell(new Choice(false));
        accessibleTextProperty().bind(chosen.map(collation -> "Collation " + collation));
        chosen.subscribe(collation -> {
            if (getItems().isEmpty() || getItems().getFirst().serverKind() != collation.serverKind()) {
                offer(Collations.of(collation.serverKind()).all().stream()
                        .sorted(CollationNames.BY_USE)
                        .toList());
            }
        });
    }

    private static final class Choice extends ListCell<Collation> {
        private final Label name = Widgets.label("", "mono");
        private final Label language = Widgets.muted("");
        private final HBox row;

        Choice(boolean withLanguage) {
            row = withLanguage ? Layouts.row(name, new Spacer(), language) : Layouts.row(name);
            setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
            if (withLanguage) {
                name.setMinWidth(USE_PREF_SIZE);
                setPrefWidth(LIST_WIDTH);
            }
        }

        @Override
        protected void updateItem(@Nullable Collation collation, boolean empty) {
            super.updateItem(collation, empty);
            setGraphic(collation == null ? null : row);
            if (collation != null) {
                name.setText(collation.name());
                language.setText(collation.language().orElse(""));
            }
        }
    }
}
