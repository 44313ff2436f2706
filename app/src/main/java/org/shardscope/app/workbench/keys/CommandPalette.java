package org.shardscope.app.workbench.keys;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.HBox;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Widgets;

/** Lies over the screen, and finds a command by any words of its title. */
public final class CommandPalette extends StackPane {
    private static final int LINE_HEIGHT = 28;
    private static final int LINES = 12;

    private final TextField query = new TextField();
    private final ListView<Command> matches = new ListView<>();
    private final Runnable onClose;
    private List<Command> commands = List.of();

    public CommandPalette(Runnable onClose) {
        this.onClose = onClose;
        query.setId("palette-query");
        query.setAccessibleText("Find a command");
        query.setPromptText("Type a command");
        query.textProperty().subscribe(this::filter);
        matches.setId("palette-matches");
        matches.setFixedCellSize(LINE_HEIGHT);
        matches.setFocusTraversable(false);
        matches.setPlaceholder(Widgets.muted("No such command"));
        matches.setCellFactory(_ -> Choices.cell(this::paint));
        matches.prefHeightProperty()
                .bind(Bindings.size(matches.getItems())
                        .map(count -> Math.clamp(count.intValue(), 2, LINES) * LINE_HEIGHT + 4));
        VBox box = new VBox(query, matches);
        box.getStyleClass().add("palette");
        box.setMaxSize(520, USE_PREF_SIZE);
        getChildren().add(box);
        getStyleClass().add("palette-shade");
        setVisible(false);
        addEventFilter(KeyEvent.KEY_PRESSED, this::onKey);
        setOnMouseClicked(event -> {
            if (event.getTarget().equals(this)) {
                close();
            }
        });
    }

    public void open(List<Command> all) {
        commands = all.stream()
                .filter(command -> command.available().getAsBoolean())
                .toList();
        query.clear();
        filter();
        setVisible(true);
        query.requestFocus();
    }

    private void filter() {
        List<String> words = List.of(query.getText().toLowerCase(Locale.ROOT).split(" ", -1));
        matches.getItems()
                .setAll(commands.stream()
                        .filter(command ->
                                words.stream().allMatch(command.title().toLowerCase(Locale.ROOT)::contains))
                        .toList());
        select(0);
    }

    private void select(int index) {
        if (!matches.getItems().isEmpty()) {
            int line = Math.floorMod(index, matches.getItems().size());
            matches.getSelectionModel().select(line);
            matches.scrollTo(Math.max(0, line - LINES + 1));
        }
    }

    private void onKey(KeyEvent event) {
        switch (event.getCode()) {
            case ESCAPE -> close();
            case DOWN, TAB -> select(matches.getSelectionModel().getSelectedIndex() + 1);
            case UP -> select(matches.getSelectionModel().getSelectedIndex() - 1);
            case ENTER ->
                Optional.ofNullable(matches.getSelectionModel().getSelectedItem())
                        .ifPresent(this::run);
            default -> {
                return;
            }
        }
        event.consume();
    }

    private void run(Command command) {
        close();
        command.action().run();
    }

    private void close() {
        onClose.run();
        setVisible(false);
    }

    private void paint(ListCell<Command> line, Command command) {
        line.setOnMouseClicked(_ -> Optional.ofNullable(line.getItem()).ifPresent(this::run));
        line.setGraphic(new HBox(
                Widgets.label(command.title()),
                new Spacer(),
                Widgets.muted(command.keys().map(Keys::text).orElse(""))));
    }
}
