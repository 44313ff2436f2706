package org.shardscope.app.shell;

import static java.util.stream.Collectors.joining;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.control.TextField;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.ui.Choices;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Widgets;

/** Lies over the screen, and finds a command by any words of its title and place. */
final class CommandPalette extends StackPane {
    private static final int LINE_HEIGHT = 28;
    private static final int LINES = 12;

    private final TextField query = Widgets.searchField("Find a screen, an action, a table or a tablet");
    private final ListView<Line> matches = new ListView<>();
    private final Runnable onRun;
    private Offer offer = new Offer();
    private @Nullable Node focusBefore;

    private record Line(Ikon icon, Command command, String title, String place) {
        boolean has(String word) {
            return title.contains(word) || place.contains(word);
        }

        /** The whole title first, then its start, then any part of it. */
        int distance(String typed) {
            return typed.isEmpty() || title.equals(typed)
                    ? 0
                    : title.startsWith(typed) ? 1 : title.contains(typed) ? 2 : 3;
        }
    }

    /** What one opening of the palette lists. */
    final class Offer {
        private final List<Line> lines = new ArrayList<>();

        boolean stands() {
            return isVisible() && equals(offer);
        }

        /** The selection stays with its line if the user has moved it. */
        void add(Ikon icon, Stream<Command> commands) {
            commands.filter(command -> command.available().getAsBoolean())
                    .forEach(command -> lines.add(new Line(
                            icon, command, folded(command.title()), folded(String.join(" ", command.place())))));
            if (stands()) {
                Line chosen = matches.getSelectionModel().getSelectedIndex() > 0
                        ? matches.getSelectionModel().getSelectedItem()
                        : null;
                filter();
                select(Math.max(0, matches.getItems().indexOf(chosen)));
            }
        }
    }

    CommandPalette(Runnable onRun) {
        this.onRun = onRun;
        query.setId("palette-query");
        query.textProperty().subscribe(this::filter);
        matches.setId("palette-matches");
        matches.setAccessibleText("Matches");
        matches.setFixedCellSize(LINE_HEIGHT);
        matches.setFocusTraversable(false);
        matches.setPlaceholder(Widgets.muted("Nothing has that name"));
        matches.setCellFactory(_ -> Choices.cell(this::paint));
        matches.prefHeightProperty()
                .bind(Bindings.size(matches.getItems())
                        .map(count -> Math.clamp(count.intValue(), 2, LINES) * LINE_HEIGHT + 4));
        VBox box = new VBox(query, matches);
        box.getStyleClass().add("palette");
        box.setMaxSize(620, USE_PREF_SIZE);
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

    Offer open() {
        if (!isVisible()) {
            focusBefore = getScene().getFocusOwner();
        }
        offer = new Offer();
        query.clear();
        setVisible(true);
        query.requestFocus();
        return offer;
    }

    void close() {
        if (isVisible() && focusBefore != null) {
            focusBefore.requestFocus();
        }
        focusBefore = null;
        offer = new Offer();
        setVisible(false);
    }

    private static String folded(String text) {
        return text.toLowerCase(Locale.ROOT).replace('.', ' ').strip();
    }

    private void filter() {
        String typed = folded(query.getText());
        List<String> words = List.of(typed.split(" ", -1));
        matches.getItems()
                .setAll(offer.lines.stream()
                        .filter(line -> words.stream().allMatch(line::has))
                        .sorted(Comparator.comparingInt(line -> line.distance(typed)))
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

    private void run(Line line) {
        close();
        onRun.run();
        if (line.command().available().getAsBoolean()) {
            line.command().action().run();
        }
    }

    private void paint(ListCell<Line> cell, Line line) {
        Command command = line.command();
        cell.setOnMouseClicked(_ -> Optional.ofNullable(cell.getItem()).ifPresent(this::run));
        cell.setAccessibleText(command.title() + ", " + line.place());
        cell.setGraphic(Layouts.row(
                new FontIcon(line.icon()),
                Widgets.unclipped(command.title(), "palette-title"),
                Widgets.muted(
                        command.place().stream().filter(name -> !name.isEmpty()).collect(joining(" › "))),
                new Spacer(),
                Widgets.unclipped(command.keys().map(Keyboard::text).orElse(""), Styles.TEXT_MUTED)));
    }
}
