package org.shardscope.app.workbench.history;

import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.function.Consumer;
import javafx.geometry.Pos;
import javafx.scene.control.ContextMenu;
import javafx.scene.control.ListCell;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.keys.Activation;
import org.shardscope.app.workbench.keys.Keys;
import org.shardscope.app.workbench.store.SavedQueries;
import org.shardscope.app.workbench.text.SqlStatement;

/** The saved queries. Opening one puts it in a new tab, and runs nothing. */
public final class SavedQueriesPane extends SearchedList<SavedQueries.Named> {
    public SavedQueriesPane(SavedQueriesViewModel model, Consumer<SavedQueries.Named> open, Runnable saveCurrent) {
        super(
                model.searchProperty(),
                model.whyEmpty(),
                Widgets.iconButton("Save the query under a name…", Feather.STAR, saveCurrent),
                "save-query");
        Widgets.named("saved-queries", list).setItems(model.matches());
        list.setCellFactory(_ -> Choices.cell(SavedQueriesPane::paint));
        Runnable delete = onSelected(model::delete);
        Activation.on(list, onSelected(open));
        Command.bind(list, () -> List.of(Command.of("Delete", Keys.DELETE, delete)));
        list.setContextMenu(new ContextMenu(
                Widgets.item("open-query", "Open", onSelected(open)), Widgets.item("delete-query", "Delete…", delete)));
        search.setId("saved-search");
        search.setAccessibleText("Search the saved queries");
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
