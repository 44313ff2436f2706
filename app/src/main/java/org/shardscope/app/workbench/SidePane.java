package org.shardscope.app.workbench;

import atlantafx.base.theme.Styles;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.VBox;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.history.HistoryPane;
import org.shardscope.app.workbench.history.HistoryViewModel;
import org.shardscope.app.workbench.schema.SchemaPane;

/** The schema and the history, one at a time. */
final class SidePane extends VBox {
    private final TabPane pages = new TabPane();
    private final SchemaPane schema;
    private final HistoryPane history;

    SidePane(SchemaPane schema, HistoryViewModel historyModel, SqlOpener opener) {
        this.schema = schema;
        history = new HistoryPane(historyModel, opener);
        Tab historyPage = new Tab("History", history);
        historyPage.setId("history-tab");
        historyPage.selectedProperty().subscribe((_, selected) -> historyModel.setShown(selected));
        pages.getTabs().addAll(new Tab("Schema", schema), historyPage);
        pages.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        pages.getStyleClass().addAll(Styles.DENSE, "pages");
        getStyleClass().add("panel");
        getChildren().add(Layouts.growing(pages));
    }

    void findTable() {
        pages.getSelectionModel().selectFirst();
        schema.focus();
    }

    void searchHistory() {
        pages.getSelectionModel().selectLast();
        history.focus();
    }

    void refreshSchema() {
        schema.refresh();
    }
}
