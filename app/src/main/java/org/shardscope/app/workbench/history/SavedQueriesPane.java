package org.shardscope.app.workbench.history;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import javafx.geometry.Pos;
import javafx.scene.control.Button;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.keys.Activation;
import org.shardscope.app.workbench.keys.Keys;
import org.shardscope.app.workbench.store.SavedQueries;
import org.shardscope.app.workbench.text.SqlStatement;

/** The saved queries. Opening one puts it in a new tab, and runs nothing. */
public final class SavedQueriesPane extends VBox {
    private final TextField search = new TextField();

    public SavedQueriesPane(SavedQueriesViewModel model, Consumer<SavedQueries.Named> open, Runnable saveCurrent) {
        ListView<SavedQueries.Named> list = new ListView<>(model.matches());
        list.setId("saved-queries");

        list.setAccessibleText("Saved queries");
        list.setFixedCellSize(42);
        list.setCellFactory(_ -> Choices.cell(SavedQueriesPane::paint));
        Label whyEmpty = Widgets.wrapped("", "state-detail");
        whyEmpty.textProperty().bind(model.whyEmpty());
        list.setPlaceholder(whyEmpty);
        Supplier<Optional<SavedQueries.Named>> selected =
                () -> Optional.ofNullable(list.getSelectionModel().getSelectedItem());
        Runnable delete = () -> selected.get().ifPresent(model::delete);
        Activation.on(list, () -> selected.get().ifPresent(open));
        Command.bind(list, () -> List.of(Command.of("Delete", Keys.DELETE, delete)));
        list.setContextMenu(new ContextMenu(
                Widgets.item("open-query", "Open", () -> selected.get().ifPresent(open)),
                Widgets.item("delete-query", "Delete…", delete)));

        search.setId("saved-search");
        search.setPromptText("Search");
        search.setAccessibleText("Search the saved queries");
        search.textProperty().bindBidirectional(model.searchProperty());
        search.setOnAction(_ -> {
            list.requestFocus();
            list.getSelectionModel().selectFirst();
        });
        Button save = Widgets.iconButton("Save the query under a name…", Feather.STAR, saveCurrent);
        save.setId("save-query");
        HBox bar = new HBox(Layouts.growing(search), save);
        bar.getStyleClass().add("bar");
        getChildren().addAll(bar, Layouts.growing(list));
    }

    public void focus() {
        search.requestFocus();
        search.selectAll();
    }

    private static void paint(ListCell<SavedQueries.Named> line, SavedQueries.Named query) {
        VBox lines = new VBox(
                1,
                Widgets.label(query.name(), "strong"),
                Widgets.label(SqlStatement.summary(query.text(), 120), "mono", Styles.TEXT_MUTED));
        lines.setAlignment(Pos.CENTER_LEFT);
        line.setGraphic(lines);
        line.setAccessibleText(query.name());
        line.setTooltip(Widgets.longTooltip(SqlStatement.summary(query.text(), 800)));
    }
}
