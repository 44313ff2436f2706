package org.shardscope.app.workbench;

import atlantafx.base.theme.Styles;
import java.util.function.Supplier;
import javafx.scene.control.IndexRange;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.VBox;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.workbench.browse.TableBrowser;
import org.shardscope.app.workbench.history.HistoryPane;
import org.shardscope.app.workbench.history.HistoryViewModel;
import org.shardscope.app.workbench.history.SavedQueriesPane;
import org.shardscope.app.workbench.history.SavedQueriesViewModel;
import org.shardscope.app.workbench.schema.SchemaPane;
import org.shardscope.app.workbench.tabs.OpenTabs;

/** The schema, the saved queries and the history, one at a time. */
final class SidePane extends VBox {
    private final TabPane pages = new TabPane();
    private final SchemaPane schema;
    private final HistoryPane history;
    private final SavedQueriesPane saved;
    private final SavedQueriesViewModel savedModel;
    private final Supplier<OpenTabs> tabs;

    SidePane(
            SchemaPane schema,
            HistoryViewModel historyModel,
            SavedQueriesViewModel savedModel,
            Supplier<OpenTabs> tabs) {
        this.savedModel = savedModel;
        this.tabs = tabs;
        saved = new SavedQueriesPane(savedModel, query -> tabs.get().open(query), this::saveQuery);
        this.schema = schema;
        history = new HistoryPane(historyModel, (sql, target) -> tabs.get().open(sql, target));
        Tab historyPage = new Tab("History", history);
        historyPage.setId("history-tab");
        historyPage.selectedProperty().subscribe((_, selected) -> historyModel.setShown(selected));
        pages.getTabs().addAll(new Tab("Schema", schema), new Tab("Saved", saved), historyPage);
        pages.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        pages.getStyleClass().addAll(Styles.DENSE, "pages", "side-pages");
        getStyleClass().add("panel");
        getChildren().add(Layouts.growing(pages));
    }

    void findTable() {
        pages.getSelectionModel().selectFirst();
        schema.focus();
    }

    void findSaved() {
        pages.getSelectionModel().select(1);
        saved.focus();
    }

    /** The current tab's selection, or else all of its SQL. */
    void saveQuery() {
        tabs.get().current().ifPresent(tab -> {
            IndexRange selection = tab.selectionProperty().get();
            String text = tab.browser()
                    .flatMap(TableBrowser::sql)
                    .orElse(tab.textProperty().get());
            savedModel.save(
                    tab.title(),
                    selection.getLength() == 0 ? text : text.substring(selection.getStart(), selection.getEnd()),
                    tab.target().getValue(),
                    () -> pages.getSelectionModel().select(1));
        });
    }

    void searchHistory() {
        pages.getSelectionModel().selectLast();
        history.focus();
    }

    void refreshSchema() {
        schema.refresh();
    }
}
