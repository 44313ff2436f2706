package org.shardscope.app.collation.controls;

import atlantafx.base.controls.Spacer;
import java.util.Comparator;
import javafx.beans.property.ObjectProperty;
import javafx.collections.FXCollections;
import javafx.geometry.Bounds;
import javafx.scene.control.Button;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.stage.Popup;
import javafx.stage.PopupWindow;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;

/** Shows a collation, and opens a searchable list of the others that its kind of server has. */
public final class CollationPicker extends Button {
    private static final int ROWS_ABOVE_SELECTION = 5;

    private final ObjectProperty<Collation> chosen;
    private final Popup popup = new Popup();
    private final TextField search = Widgets.searchField("Name or language");
    private final ListView<Collation> list = ExplorerParts.list(FXCollections.observableArrayList());

    public CollationPicker(String id, ObjectProperty<Collation> chosen) {
        this.chosen = chosen;
        setId(id);
        getStyleClass().add("collation-picker");
        Label name = Widgets.label("", "mono");
        name.textProperty().bind(chosen.map(Collation::name));
        accessibleTextProperty().bind(chosen.map(collation -> "Collation " + collation));
        setGraphic(Layouts.row(name, new Spacer(), new FontIcon(Feather.CHEVRON_DOWN)));
        setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
        setOnAction(_ -> open());

        list.setFocusTraversable(false);
        list.setPlaceholder(Widgets.muted("No collation matches"));
        list.setCellFactory(_ -> new Choice());
        search.textProperty().addListener(_ -> fill());
        VBox content = new VBox(search, list);
        content.getStyleClass().addAll("panel", "collation-list");
        content.getStylesheets().add(ExplorerParts.STYLESHEET);
        content.addEventFilter(KeyEvent.KEY_PRESSED, this::press);
        popup.getContent().add(content);
        popup.setAutoHide(true);
        popup.setAnchorLocation(PopupWindow.AnchorLocation.CONTENT_TOP_RIGHT);
    }

    private void open() {
        search.clear();
        fill();
        Bounds bounds = localToScreen(getLayoutBounds());
        popup.show(getScene().getWindow(), bounds.getMaxX(), bounds.getMaxY() + 4);
        search.requestFocus();
        select(list.getItems().indexOf(chosen.get()));
    }

    private void fill() {
        String typed = search.getText().strip();
        list.getItems()
                .setAll(Collations.of(chosen.get().serverKind()).all().stream()
                        .filter(collation -> CollationNames.matches(collation, typed))
                        .sorted(Comparator.<Collation, Boolean>comparing(
                                        collation -> !collation.name().equalsIgnoreCase(typed))
                                .thenComparing(CollationNames.BY_USE))
                        .toList());
        select(0);
    }

    private void press(KeyEvent key) {
        switch (key.getCode()) {
            case DOWN -> select(list.getSelectionModel().getSelectedIndex() + 1);
            case UP -> select(list.getSelectionModel().getSelectedIndex() - 1);
            case ENTER -> choose(list.getSelectionModel().getSelectedItem());
            case ESCAPE -> popup.hide();
            default -> {
                return;
            }
        }
        key.consume();
    }

    private void select(int index) {
        if (index >= 0 && index < list.getItems().size()) {
            list.getSelectionModel().select(index);
            list.scrollTo(Math.max(0, index - ROWS_ABOVE_SELECTION));
        }
    }

    private void choose(@Nullable Collation collation) {
        if (collation != null) {
            popup.hide();
            chosen.set(collation);
        }
    }

    private final class Choice extends ListCell<Collation> {
        private final Label name = Widgets.unclipped("", "mono");
        private final Label language = Widgets.muted("");
        private final HBox row = Layouts.row(name, new Spacer(), language);

        Choice() {
            setPrefWidth(0);
            setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
            setOnMouseClicked(_ -> choose(getItem()));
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
