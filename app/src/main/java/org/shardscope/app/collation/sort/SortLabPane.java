package org.shardscope.app.collation.sort;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import javafx.collections.FXCollections;
import javafx.css.PseudoClass;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.CheckBox;
import javafx.scene.control.ContentDisplay;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextArea;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.collation.controls.CollationPicker;
import org.shardscope.app.collation.controls.ExplorerParts;
import org.shardscope.app.collation.sort.Ranking.Entry;
import org.shardscope.app.collation.sort.SortLabViewModel.Lane;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.collation.text.Glyphs;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** The Sort lab tab. */
public final class SortLabPane extends HBox {
    private static final PseudoClass TIED = PseudoClass.getPseudoClass("tied");
    private static final PseudoClass FIRST = PseudoClass.getPseudoClass("first");
    private static final int LONGEST_SHOWN = 200;

    private final SortLabViewModel model;

    public SortLabPane(SortLabViewModel model) {
        this.model = model;
        getStyleClass().add("explorer-tab");
        Button add = Widgets.iconButton(
                "Add a third collation",
                Feather.PLUS,
                () -> model.thirdLaneProperty().set(true));
        Widgets.showWhile(add, model.thirdLaneProperty().not());
        Button remove = Widgets.iconButton(
                "Remove this collation",
                Feather.X,
                () -> model.thirdLaneProperty().set(false));
        VBox third = lane(2, remove);
        Widgets.showWhile(third, model.thirdLaneProperty());
        getChildren().addAll(input(), lane(0), lane(1, add), third);
    }

    private Panel input() {
        TextArea text = new TextArea();
        text.setId("sort-lines");
        text.setPromptText("Paste a list, one value a line");
        text.textProperty().bindBidirectional(model.textProperty());
        CheckBox escapes = new CheckBox("Escapes");
        escapes.setTooltip(new Tooltip("Read " + Escapes.HINT));
        escapes.selectedProperty().bindBidirectional(model.escapesProperty());
        Label problem = Widgets.message(Styles.DANGER, "lane-note");
        problem.textProperty().bind(model.problemProperty());
        Panel panel = new Panel("List", new VBox(Layouts.growing(text), problem), new Spacer(), escapes);
        panel.getStyleClass().add("sort-input");
        return panel;
    }

    private VBox lane(int index, Node... buttons) {
        Lane lane = model.lanes().get(index);
        CollationPicker picker = new CollationPicker("sort-collation-" + index, lane.collation());
        picker.setMaxWidth(Double.MAX_VALUE);
        HBox header = Layouts.row(Layouts.growing(picker));
        header.getChildren().addAll(buttons);
        header.getStyleClass().add("lane-header");

        ListView<Entry> list = ExplorerParts.list(FXCollections.observableArrayList());
        Widgets.named("sorted-" + index, list);
        list.getStyleClass().add("ranking");
        list.setCellFactory(_ -> new EntryCell());
        list.setPlaceholder(Widgets.muted("Nothing to sort"));
        list.getSelectionModel().selectedItemProperty().addListener((_, _, entry) -> {
            if (entry != null) {
                model.markedLineProperty().set(entry.line());
            }
        });
        model.markedLineProperty().addListener((_, _, _) -> mark(list));
        Label summary = Widgets.label("", "row-name", "lane-note");
        Label warning = Widgets.message(Styles.WARNING, "lane-note");
        lane.ranking().subscribe(ranking -> {
            list.getItems().setAll(ranking.entries());
            summary.setText(Words.number(ranking.distinct(), 0) + " distinct of "
                    + Words.count(ranking.entries().size(), "value"));
            warning.setText(ranking.warning().orElse(""));
            mark(list);
        });
        VBox panel = new VBox(header, Layouts.growing(list), warning, summary);
        panel.getStyleClass().add("panel");
        return Layouts.evenlyWide(panel);
    }

    private void mark(ListView<Entry> list) {
        int line = model.markedLineProperty().get();
        list.getItems().stream()
                .filter(entry -> entry.line() == line)
                .findFirst()
                .ifPresentOrElse(
                        entry -> {
                            if (!entry.equals(list.getSelectionModel().getSelectedItem())) {
                                list.getSelectionModel().select(entry);
                                list.scrollTo(entry);
                            }
                        },
                        list.getSelectionModel()::clearSelection);
    }

    private static final class EntryCell extends ListCell<Entry> {
        private final Label rank = Widgets.unclipped("", "rank");
        private final Label text = new Label();
        private final Label ties = Widgets.badge("", Tone.SUCCESS);
        private final HBox row = Layouts.row(rank, text, new Spacer(), ties);

        EntryCell() {
            setPrefWidth(0);
            setContentDisplay(ContentDisplay.GRAPHIC_ONLY);
        }

        @Override
        protected void updateItem(@Nullable Entry entry, boolean empty) {
            super.updateItem(entry, empty);
            setGraphic(entry == null ? null : row);
            pseudoClassStateChanged(TIED, entry != null && entry.ties() > 1);
            pseudoClassStateChanged(FIRST, entry != null && entry.place() == 0);
            if (entry != null) {
                rank.setText(entry.place() == 0 ? Integer.toString(entry.rank()) : "=");
                text.setText(
                        entry.text().isEmpty()
                                ? "‹empty›"
                                : Glyphs.visible(Glyphs.shortened(entry.text(), LONGEST_SHOWN)));
                ties.setText(entry.ties() + " equal");
                ties.setVisible(entry.ties() > 1 && entry.place() == 0);
            }
        }
    }
}
