package org.shardscope.app.workbench.grid;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javafx.scene.control.MenuItem;
import javafx.scene.input.Clipboard;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.app.workbench.browse.Relation;
import org.shardscope.app.workbench.edit.CellValue;
import org.shardscope.app.workbench.edit.RowEdits;
import org.shardscope.app.workbench.keys.Keys;
import org.shardscope.app.workbench.rows.CellRange;
import org.shardscope.app.workbench.rows.Format;
import org.shardscope.app.workbench.rows.ResultSql;
import org.shardscope.app.workbench.rows.RowSource;
import org.shardscope.app.workbench.run.Exporter;
import org.shardscope.app.workbench.run.FetchedResult;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;
import org.shardscope.client.sql.ResultColumn;

/** What the grid's keys and its menu do with the selection. */
final class GridCommands {
    private final ResultGrid grid;
    private final FetchedResult result;
    private final QueryTab tab;
    private final RowEdits edits;
    private final WorkbenchServices services;
    private final CellEditor editor;
    private List<Relation> relations = List.of();

    GridCommands(ResultGrid grid, CellEditor editor, FetchedResult result, QueryTab tab, WorkbenchServices services) {
        this.grid = grid;
        this.editor = editor;
        this.result = result;
        this.tab = tab;
        this.services = services;
        edits = tab.edits(result);
        // A key that cannot be read is only not offered.
        edits.tableProperty()
                .subscribe(table -> table.ifPresent(known -> services.context()
                        .tasks()
                        .run(() -> Relation.of(known, services.schema()), found -> relations = found, _ -> {})));
    }

    List<Command> copying() {
        Exporter exporter = tab.exporter();
        return List.of(
                Command.of("Copy", Keys.COPY, onRange(range -> exporter.copy(result, grid.rows(), range, false))),
                Command.of("Copy with header", onRange(range -> exporter.copy(result, grid.rows(), range, true))),
                Command.of("Copy as JSON", onRange(range -> exporter.copyAs(result, grid.rows(), range, Format.JSON))),
                Command.of("Copy as SQL", onRange(range -> exporter.copyAs(result, grid.rows(), range, Format.SQL))));
    }

    List<Command> changingCells() {
        return List.of(
                Command.of("Change the value", Keys.EDIT, editor::begin),
                Command.of(
                        "Paste into each cell",
                        Keys.PASTE,
                        onRange(range -> Optional.ofNullable(
                                        Clipboard.getSystemClipboard().getString())
                                .ifPresent(text -> edits.type(rows(range), columns(range), text)))),
                Command.of(
                        "Set to NULL",
                        Keys.SET_NULL,
                        onRange(range -> edits.set(rows(range), columns(range), CellValue.NULL))),
                Command.of(
                        "Set to DEFAULT",
                        Keys.SET_DEFAULT,
                        onRange(range -> edits.set(rows(range), columns(range), CellValue.DEFAULT))));
    }

    List<Command> changingRows() {
        return List.of(
                Command.of("Add a row", Keys.ADD_ROW, this::add),
                Command.of("Duplicate the rows", Keys.DUPLICATE, this::duplicate),
                Command.of("Delete the rows", Keys.DELETE, this::delete),
                Command.of(
                                "Put the rows back as they were",
                                onRange(range -> edits.revert(Set.copyOf(rows(range))::contains)))
                        .when(this::changed),
                Command.of("Undo the last change", Keys.UNDO, edits::undo));
    }

    /** To other rows, by the cursor's value. */
    List<Command> leading() {
        Stream<Command> filters = tab.browser().stream()
                .map(table -> Command.of("Filter by this value", onRow(row -> {
                    ResultColumn column = grid.rows().columns().get(grid.cursorColumn());
                    table.narrow(ResultSql.equal(column.name(), column, row[grid.cursorColumn()]));
                })));
        return Stream.concat(filters, Stream.of(Command.of("Follow a foreign key", Keys.FOLLOW, this::follow)))
                .toList();
    }

    /** Takes the cursor's column to its parent, or offers the keys that there are. */
    private void follow() {
        List<Relation> here = relations.stream()
                .filter(relation -> relation.own().contains(grid.cursorColumn()))
                .toList();
        List<Command> ways =
                (here.isEmpty() ? relations : here).stream().map(this::follow).toList();
        if (ways.size() == 1) {
            ways.getFirst().action().run();
        } else if (ways.isEmpty()) {
            edits.problemProperty().set("No foreign key leads from or to these columns.");
        } else {
            grid.showMenu(ways.stream().map(GridCommands::item));
        }
    }

    List<Command> ways() {
        return relations.stream().map(this::follow).toList();
    }

    private Command follow(Relation relation) {
        List<ResultColumn> columns = result.rows().columns();
        return Command.of(relation.title(columns), onRow(row -> {
            try {
                services.browse().accept(relation.from(columns, row));
            } catch (InvalidEntry e) {
                edits.problemProperty().set(Words.reason(e));
            }
        }));
    }

    void add() {
        if (edits.add()) {
            toLastRow();
        }
    }

    void duplicate() {
        onRange(range -> edits.duplicate(rows(range), this::toLastRow)).run();
    }

    void delete() {
        onRange(range -> edits.delete(rows(range))).run();
    }

    private void toLastRow() {
        grid.requestFocus();
        grid.moveTo(Integer.MAX_VALUE, 0, false);
    }

    boolean changed() {
        return !edits.changesProperty().get().isEmpty();
    }

    static MenuItem item(Command command) {
        MenuItem item = new MenuItem(command.title());
        item.setMnemonicParsing(false);
        item.setOnAction(_ -> command.action().run());
        command.keys().ifPresent(item::setAccelerator);
        return item;
    }

    private List<Integer> rows(CellRange range) {
        // One more than can be changed is enough to be refused.
        return IntStream.rangeClosed(range.top(), range.bottom())
                .limit(RowEdits.MOST_ROWS + 1)
                .map(grid.rows()::original)
                .boxed()
                .toList();
    }

    private static List<Integer> columns(CellRange range) {
        return IntStream.rangeClosed(range.left(), range.right()).boxed().toList();
    }

    private Runnable onRange(Consumer<CellRange> action) {
        return () -> grid.rangeProperty().get().ifPresent(action);
    }

    private Runnable onRow(Consumer<byte[] @Nullable []> action) {
        return onRange(range -> {
            RowSource rows = grid.rows();
            services.context()
                    .tasks()
                    .run(
                            () -> rows.row(range.row()),
                            action,
                            failure -> edits.problemProperty().set(Words.reason(failure)));
        });
    }
}
