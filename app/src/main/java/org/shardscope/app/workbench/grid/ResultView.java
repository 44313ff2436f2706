package org.shardscope.app.workbench.grid;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.animation.Animation;
import javafx.animation.KeyFrame;
import javafx.animation.Timeline;
import javafx.beans.binding.Bindings;
import javafx.beans.value.ObservableValue;
import javafx.geometry.Pos;
import javafx.geometry.Side;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.MenuButton;
import javafx.scene.control.SeparatorMenuItem;
import javafx.scene.control.SplitPane;
import javafx.scene.control.TextField;
import javafx.scene.control.ToggleButton;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.MouseEvent;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import javafx.util.Duration;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.workbench.edit.RowEdits;
import org.shardscope.app.workbench.keys.Keys;
import org.shardscope.app.workbench.rows.CellRange;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.run.Exporter;
import org.shardscope.app.workbench.run.FetchedResult;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;
import org.shardscope.app.workbench.text.SqlStatement;

/** One result: its grid and the viewer, with what there is to say of it above, and its count and controls below. */
final class ResultView extends BorderPane {
    private final FetchedResult result;
    private final QueryTab tab;
    private final RowEdits edits;
    private final ArrangedResult arranged;
    private final ResultGrid grid;
    private final ValueViewer viewer;
    private final CellEditor editor;
    private final GridCommands onSelection;
    private final Label summary = Widgets.unclipped("", Styles.TEXT_MUTED);
    private final Label cut = Widgets.message("notice");
    private final TextField search = Widgets.searchField("Search these rows");
    private final ToggleButton searching = toggle("search-rows", "", "Search these rows", Keys.FIND, Feather.SEARCH);
    private final ToggleButton viewing =
            toggle("view-value", "Value", "Show the whole of the selected value", Keys.VIEW_VALUE, Feather.SIDEBAR);
    private final Timeline growing = new Timeline(new KeyFrame(Duration.millis(150), _ -> update()));

    ResultView(FetchedResult result, QueryTab tab, WorkbenchServices services) {
        this.result = result;
        this.tab = tab;
        Tasks tasks = services.context().tasks();
        edits = tab.edits(result);
        arranged = new ArrangedResult(result, tab.browser(), services);
        grid = new ResultGrid(arranged, edits, tasks);
        grid.verticalProperty().set(result.statement().vertical());
        viewer = new ValueViewer(grid, edits, services.context(), tab.exporter());
        editor = new CellEditor(grid, edits, tasks, () -> {
            viewing.setSelected(true);
            viewer.edit();
        });
        onSelection = new GridCommands(grid, editor, result, tab, services);
        grid.addEventFilter(MouseEvent.MOUSE_CLICKED, event -> {
            if (event.getClickCount() == 2
                    && grid.isOnValue(event)
                    && grid.rangeProperty().get().isPresent()) {
                if (edits.refusal(grid.rows().original(grid.cursorRow()), grid.cursorColumn())
                        .isEmpty()) {
                    editor.begin();
                } else {
                    viewing.setSelected(true);
                }
            }
        });
        offerMenu();
        cut.setId("result-cut");
        Label remark = Widgets.message("notice");
        remark.setId("result-remark");
        remark.textProperty().bind(arranged.remarkProperty());
        setTop(new VBox(cut, remark, searchBar()));
        setCenter(withViewer());
        setBottom(new VBox(Widgets.dismissible("edit-problem", edits.problemProperty()), changes(), footer()));
        setMinSize(0, 0);
        growing.setCycleCount(Animation.INDEFINITE);
        Stream.<ObservableValue<?>>of(
                        sceneProperty(),
                        grid.problemProperty(),
                        arranged.rowsProperty(),
                        arranged.workingProperty(),
                        result.endingProperty())
                .forEach(value -> value.subscribe((_, _) -> update()));
        update();
    }

    /** Keeps the user's place and choices, where the same columns have been read again. */
    void succeed(ResultView earlier) {
        if (!earlier.result.rows().columns().equals(result.rows().columns())) {
            return;
        }
        grid.resemble(earlier.grid);
        viewing.setSelected(earlier.viewing.isSelected());
        searching.setSelected(earlier.searching.isSelected());
        search.setText(earlier.search.getText());
        arranged.arrange(earlier.arranged.wanted());
        boolean sameRows = earlier.result.statement().equals(result.statement());
        ResultGrid.Place place = earlier.grid.place(sameRows);
        result.endingProperty().subscribe((_, _) -> {
            if (getScene() != null) {
                getScene().getRoot().applyCss();
                getScene().getRoot().layout();
            }
            grid.resume(place);
        });
    }

    void close() {
        arranged.stop();
    }

    int cursorColumn() {
        return grid.cursorColumn();
    }

    /** {@code inFront}: the keys that the editor also has belong to the result. */
    List<Command> commands(boolean inFront) {
        List<Command> commands = new ArrayList<>(List.of(
                Command.of("Keep the typed value", Keys.RUN, this::keepTyping)
                        .when(() -> inFront && (editor.isOpen() || viewer.isEditing())),
                Command.of("Review and commit the changes…", Keys.SAVE, this::review)
                        .when(() -> inFront && (onSelection.changed() || editor.isOpen() || viewer.isEditing())),
                Command.of("Discard the changes", () -> edits.revert(_ -> true)).when(onSelection::changed),
                Command.of("Search these rows", Keys.FIND, this::beginSearch).when(() -> inFront)));
        if (grid.hasKeyboard()) {
            menu().forEach(commands::addAll);
            commands.addAll(onSelection.ways());
        }
        return commands;
    }

    private List<List<Command>> menu() {
        List<Command> looking = new ArrayList<>(List.of(
                Command.of("View the value", Keys.VIEW_VALUE, viewing::fire),
                Command.of(
                        "Show one row from top to bottom",
                        Keys.VIEW_ROW,
                        () -> grid.verticalProperty()
                                .set(!grid.verticalProperty().get())),
                Command.of("Sort by this column", Keys.SORT, () -> arranged.sortBy(grid.cursorColumn()))));
        looking.addAll(onSelection.leading());
        return List.of(onSelection.copying(), looking, onSelection.changingCells(), onSelection.changingRows());
    }

    private void offerMenu() {
        grid.setOnContextMenuRequested(event -> grid.showMenu(
                menu().stream()
                        .limit(edits.obstacleProperty().get().isEmpty() ? 4 : 2)
                        .flatMap(group -> Stream.concat(
                                Stream.of(new SeparatorMenuItem()),
                                group.stream()
                                        .filter(command -> command.available().getAsBoolean())
                                        .map(GridCommands::item)))
                        .skip(1),
                event.getScreenX(),
                event.getScreenY()));
    }

    private boolean keepTyping() {
        return editor.accept() && viewer.accept();
    }

    private void review() {
        if (keepTyping() && onSelection.changed()) {
            grid.requestFocus();
            edits.review();
        }
    }

    private void beginSearch() {
        searching.setSelected(true);
        search.requestFocus();
        search.selectAll();
    }

    private void update() {
        Optional<FetchedResult.Ending> ending = result.endingProperty().get();
        if (ending.isEmpty() && getScene() != null) {
            growing.play();
        } else {
            growing.stop();
        }
        grid.update();
        int found = arranged.rowsProperty().get().size();
        boolean some = found < result.rows().size() && ending.isPresent();
        String rows = Words.count(result.rows().size(), "row");
        boolean whole = ending.filter(end -> end.cut().isEmpty()).isPresent();
        summary.setText(ending.map(end -> (some ? Words.whole(found) + " of " : "")
                        + (whole ? "" : some ? "the first " : "First ") + rows + "  ·  "
                        + (arranged.workingProperty().get() ? "arranging…" : Words.elapsed(end.time())))
                .orElse(rows + " so far…"));
        cut.setText(ending.flatMap(FetchedResult.Ending::cut)
                .map(reason -> "This result is incomplete. " + SqlStatement.summary(reason, 260))
                .orElse(grid.problemProperty().get()));
        grid.setPlaceholder(Widgets.muted(
                some
                        ? "No row matches"
                        : whole ? "No rows" : ending.isEmpty() ? "Waiting for rows…" : "No rows had arrived"));
    }

    private Node withViewer() {
        SplitPane split = new SplitPane(grid);
        Stream.<ObservableValue<?>>of(grid.rangeProperty(), arranged.rowsProperty(), edits.changesProperty())
                .forEach(value -> value.subscribe((_, _) -> {
                    if (viewing.isSelected()) {
                        viewer.show();
                    }
                }));
        viewing.selectedProperty().subscribe((_, shown) -> {
            if (shown) {
                split.getItems().add(viewer);
                split.setDividerPositions(0.56);
                viewer.show();
            } else {
                viewer.accept();
                split.getItems().remove(viewer);
            }
        });
        return split;
    }

    private Node searchBar() {
        search.setId("result-search");
        search.textProperty().subscribe((_, text) -> arranged.search(text));
        search.setOnAction(_ -> {
            grid.requestFocus();
            grid.moveTo(0, grid.cursorColumn(), false);
        });
        search.setOnKeyPressed(event -> {
            if (event.getCode() == KeyCode.ESCAPE) {
                searching.setSelected(false);
            }
        });
        searching.setOnAction(_ -> (searching.isSelected() ? search : grid).requestFocus());
        searching.selectedProperty().subscribe((_, shown) -> {
            if (!shown) {
                search.clear();
                grid.requestFocus();
            }
        });
        HBox bar = new HBox(Layouts.growing(search));
        bar.getStyleClass().add("bar");
        Widgets.showWhile(bar, searching.selectedProperty());
        return bar;
    }

    private Node changes() {
        Label waiting = Widgets.label("");
        waiting.setId("changes");
        waiting.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> edits.summary()
                                + (edits.workingProperty().get() && onSelection.changed()
                                        ? "  ·  waiting for the server, which Esc cancels"
                                        : ""),
                        edits.changesProperty(),
                        edits.workingProperty()));
        Button discard = Widgets.smallButton("discard-changes", "Discard", () -> {
            grid.requestFocus();
            edits.revert(_ -> true);
        });

        Button review = Widgets.mainButton("review-changes", "Review and commit…", this::review);
        review.setTooltip(new Tooltip(Keyboard.text(Keys.SAVE)));
        // Tab out of the grid must not land on it. The palette has it too.
        discard.setFocusTraversable(false);
        HBox bar = new HBox(waiting, new Spacer(), discard, review);
        bar.getStyleClass().addAll("bar", "changes-bar");
        Stream.of(discard, review).forEach(button -> button.disableProperty().bind(edits.workingProperty()));
        Widgets.showWhile(bar, waiting.textProperty().isNotEmpty());
        return bar;
    }

    private Node footer() {
        Exporter exporter = tab.exporter();
        summary.setId("result-summary");
        ToggleButton row = toggle("view-row", "Row", "Show one row from top to bottom", Keys.VIEW_ROW, Feather.LIST);
        row.selectedProperty().bindBidirectional(grid.verticalProperty());

        MenuButton export = new MenuButton("Export", new FontIcon(Feather.DOWNLOAD));
        export.setId("export");
        export.getStyleClass().addAll(Styles.FLAT, "compact");
        export.setMinWidth(USE_PREF_SIZE);
        export.setPopupSide(Side.TOP);
        export.disableProperty()
                .bind(exporter.exportingProperty().or(result.endingProperty().isEqualTo(Optional.empty())));
        for (Format format : Format.values()) {
            export.getItems().add(Widgets.item("export-" + format.extension(), format.label() + "…", () -> {
                // The menu is disabled while it exports, which would send the focus out of the Workbench.
                grid.requestFocus();
                exporter.export(result, arranged.rowsProperty().get(), format);
            }));
        }
        Button copy = icon(
                "copy-all",
                "Copy all",
                Feather.COPY,
                () -> exporter.copy(result, grid.rows(), CellRange.all(grid.rows()), true));
        copy.disableProperty().bind(Bindings.isEmpty(grid.getItems()));

        HBox changing = new HBox(
                icon("add-row", "Add a row (" + Keyboard.text(Keys.ADD_ROW) + ")", Feather.PLUS, onSelection::add),
                icon(
                        "duplicate-rows",
                        "Duplicate the rows (" + Keyboard.text(Keys.DUPLICATE) + ")",
                        Feather.PLUS_SQUARE,
                        onSelection::duplicate),
                icon(
                        "delete-rows",
                        "Delete the rows (" + Keyboard.text(Keys.DELETE) + ")",
                        Feather.TRASH_2,
                        onSelection::delete));
        changing.setAlignment(Pos.CENTER);
        Widgets.showWhile(changing, edits.obstacleProperty().isEmpty());
        Button locked = icon("why-not-editable", "Why this result cannot be edited", Feather.LOCK, edits::add);
        locked.getTooltip().textProperty().bind(edits.obstacleProperty().map("This result cannot be edited. "::concat));
        Widgets.showWhile(locked, edits.obstacleProperty().isNotEmpty());

        HBox footer = new HBox(summary, new Spacer(), changing, locked, searching, row, viewing, copy, export);
        footer.getStyleClass().addAll("bar", "footer");
        return footer;
    }

    private static Button icon(String id, String description, Ikon icon, Runnable action) {
        Button button = Widgets.iconButton(description, icon, action);
        button.setId(id);
        return button;
    }

    private static ToggleButton toggle(String id, String text, String description, KeyCombination keys, Ikon icon) {
        ToggleButton button = new ToggleButton(text, new FontIcon(icon));
        button.setId(id);
        button.getStyleClass().addAll(Styles.FLAT, "compact");
        button.setMinWidth(USE_PREF_SIZE);
        button.setAccessibleText(description);
        button.setTooltip(new Tooltip(description + " (" + Keyboard.text(keys) + ")"));
        return button;
    }
}
