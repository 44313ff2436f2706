package org.shardscope.app.workbench.browse;

import atlantafx.base.controls.CustomTextField;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.keys.Keys;
import org.shardscope.app.workbench.store.BrowsedTable;

/** A table's filter, and the way through its pages. */
public final class BrowseBar extends VBox {
    private final TableBrowser browser;
    private final Dialogs dialogs;
    private final Consumer<String> openSql;
    private final CustomTextField filter = new CustomTextField();

    public BrowseBar(TableBrowser browser, Dialogs dialogs, Consumer<String> openSql) {
        this.browser = browser;
        this.dialogs = dialogs;
        this.openSql = openSql;
        filter.setId("table-filter");
        filter.setLeft(Widgets.label("WHERE", "mono", Styles.TEXT_MUTED));
        filter.setPromptText("A condition, then Enter");
        filter.setAccessibleText("Filter the table by a condition");
        filter.setOnAction(_ -> browser.filter(filter.getText()));
        Button clear = button("clear-filter", "Clear the filter", Feather.X, () -> {
            filter.clear();
            browser.filter("");
        });
        clear.visibleProperty().bind(filter.textProperty().isNotEmpty());
        filter.setRight(clear);
        browser.viewProperty().map(BrowsedTable::filter).subscribe(condition -> {
            filter.setText(condition);
            filter.end();
        });

        Label reach = Widgets.badge("", Tone.NEUTRAL);
        reach.setId("filter-reach");
        reach.textProperty().bind(browser.reachProperty());
        reach.textProperty().subscribe(text -> (text.startsWith("One") ? Tone.SUCCESS : Tone.NEUTRAL).applyTo(reach));
        Widgets.showWhile(reach, reach.textProperty().isNotEmpty());
        Label place = Widgets.unclipped("", Styles.TEXT_MUTED);
        place.setId("page-place");
        place.textProperty().bind(browser.placeProperty());
        Button first = button("first-page", "First page", Feather.CHEVRONS_LEFT, browser::first);
        Button previous = button("previous-page", "Previous page", Feather.CHEVRON_LEFT, browser::previous);
        Button next = button("next-page", "Next page", Feather.CHEVRON_RIGHT, browser::next);
        first.disableProperty().bind(browser.atStart());
        previous.disableProperty().bind(browser.atStart());
        next.disableProperty().bind(browser.atEnd());
        // They are disabled while a page is read, which would send the focus elsewhere.
        Stream.of(first, previous, next).forEach(button -> button.setFocusTraversable(false));
        HBox bar = new HBox(
                Layouts.growing(filter),
                button("filter-by-column", "Filter by a column…", Feather.FILTER, () -> filterByColumn(0)),
                reach,
                first,
                previous,
                place,
                next,
                button("reread", "Read the rows again", Feather.REFRESH_CW, browser::refresh),
                button("open-as-sql", "Open as SQL", Feather.CODE, this::openAsSql));
        bar.getStyleClass().addAll("bar", "browse-bar");
        Label problem = Widgets.message("notice");
        problem.setId("table-problem");
        problem.textProperty().bind(browser.problemProperty());
        getChildren().addAll(bar, problem);
    }

    public List<Command> commands(int column) {
        return List.of(
                Command.of("Filter the table", Keys.FILTER, this::focus),
                Command.of("Filter by a column…", Keys.FILTER_BY_COLUMN, () -> filterByColumn(column)),
                Command.of("Next page", Keys.NEXT_PAGE, browser::next),
                Command.of("Previous page", Keys.PREVIOUS_PAGE, browser::previous),
                Command.of("First page", browser::first),
                Command.of("Read the rows again", Keys.REFRESH, browser::refresh),
                Command.of("Filter and read the rows", Keys.RUN, () -> browser.filter(filter.getText()))
                        .when(() -> !filter.getText()
                                .equals(browser.viewProperty().get().filter())),
                Command.of("Open as SQL", this::openAsSql));
    }

    public void focus() {
        filter.requestFocus();
    }

    public void insert(String text) {
        filter.replaceSelection(text);
    }

    private void filterByColumn(int column) {
        dialogs.propose(ColumnFilter.ask(browser, column));
    }

    private void openAsSql() {
        browser.sql().ifPresent(sql -> openSql.accept(sql + ";\n"));
    }

    private static Button button(String id, String description, Ikon icon, Runnable action) {
        Button button = Widgets.iconButton(description, icon, action);
        button.setId(id);
        return button;
    }
}
