package org.shardscope.app.collation.compare;

import atlantafx.base.theme.Styles;
import javafx.beans.binding.Bindings;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.compare.AllCollationsViewModel.Filter;
import org.shardscope.app.collation.controls.ExplorerParts;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.collations.Collation;

/** The All collations tab. */
public final class AllCollationsPane extends VBox {
    private final AllCollationsViewModel model;
    private final Runnable openCompare;

    public AllCollationsPane(AllCollationsViewModel model, Runnable openCompare) {
        this.model = model;
        this.openCompare = openCompare;
        getStyleClass().add("explorer-tab");
        TextField search = Widgets.searchField("Search by name or language");
        search.setId("collation-search");
        search.getStyleClass().add("beside-strings");
        search.textProperty().bindBidirectional(model.searchProperty());
        HBox inputs = StringComparePane.strings("all-", model.comparison());
        inputs.getChildren().add(search);

        HBox filters = Layouts.row();
        for (Facet facet : Facet.values()) {
            filters.getChildren().add(choice(model.filter(facet)));
        }
        Label status = Widgets.muted("");
        status.setId("all-status");
        status.textProperty().bind(model.statusProperty());

        HBox groups = new HBox(10);
        for (CollationVerdict outcome : CollationVerdict.values()) {
            groups.getChildren().add(group(outcome));
        }
        getChildren().addAll(ExplorerParts.card(inputs, filters), status, Layouts.growing(groups));
    }

    private static ComboBox<String> choice(Filter filter) {
        ComboBox<String> choice = new ComboBox<>(filter.choices());
        choice.valueProperty().bindBidirectional(filter.chosen());
        choice.setAccessibleText(filter.facet().any());
        choice.getStyleClass().add("facet");
        return Layouts.growing(choice);
    }

    private Panel group(CollationVerdict outcome) {
        ListView<Collation> list = ExplorerParts.list(model.group(outcome));
        list.setId("outcome-" + outcome);
        list.getStyleClass().addAll("mono", "outcome-list");
        list.setPlaceholder(Widgets.label("None", Styles.TEXT_SUBTLE, "list-placeholder"));
        list.setCellFactory(_ -> Choices.cell(this::paint));
        list.setOnKeyPressed(key -> {
            if (key.getCode() == KeyCode.ENTER) {
                open(list.getSelectionModel().getSelectedItem());
            }
        });
        Label count = Widgets.badge(
                "",
                switch (outcome) {
                    case EQUAL -> Tone.SUCCESS;
                    case BEFORE, AFTER -> Tone.ACCENT;
                    case NOT_HELD -> Tone.WARNING;
                });
        count.textProperty().bind(Bindings.size(list.getItems()).asString());
        return Layouts.evenlyWide(new Panel(outcome.title(), list, count));
    }

    private void open(@Nullable Collation collation) {
        if (collation != null) {
            model.comparison().collationProperty().set(collation);
            openCompare.run();
        }
    }

    private void paint(ListCell<Collation> cell, Collation collation) {
        cell.setText(collation.name());
        cell.setTooltip(new Tooltip(collation + "\n" + String.join(", ", CollationNames.traits(collation))));
        cell.setOnMouseClicked(_ -> open(cell.getItem()));
    }
}
