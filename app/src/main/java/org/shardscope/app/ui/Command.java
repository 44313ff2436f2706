package org.shardscope.app.ui;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ButtonBase;
import javafx.scene.control.CheckBox;
import javafx.scene.control.Labeled;
import javafx.scene.control.MenuButton;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;
import javafx.scene.layout.Pane;
import org.jspecify.annotations.Nullable;

/**
 * Something that the user can ask for by name, and perhaps by a key.
 *
 * @param place the screens, tabs and menus that lead to it, the outermost first
 * @param harmless it only shows something or opens a form, so it may be asked for from another screen
 */
public record Command(
        String title,
        List<String> place,
        Optional<KeyCombination> keys,
        Runnable action,
        BooleanSupplier available,
        boolean harmless) {
    public static Command of(String title, Runnable action) {
        return new Command(title, List.of(), Optional.empty(), action, () -> true, title.endsWith("…"));
    }

    public static Command of(String title, KeyCombination keys, Runnable action) {
        return new Command(title, List.of(), Optional.of(keys), action, () -> true, title.endsWith("…"));
    }

    public static Command showing(String title, Runnable show) {
        return new Command(title, List.of(), Optional.empty(), show, () -> true, true);
    }

    public Command when(BooleanSupplier condition) {
        return new Command(title, place, keys, action, condition, harmless);
    }

    public Command in(String name) {
        return new Command(
                title, Stream.concat(Stream.of(name), place.stream()).toList(), keys, action, available, harmless);
    }

    /** The command as seen from outside its screen or tab: it leads there, and acts only if that is harmless. */
    public Command behind(Runnable reveal) {
        Runnable lead = () -> {
            reveal.run();
            if (harmless && available.getAsBoolean()) {
                action.run();
            }
        };
        return new Command(title, place, Optional.empty(), lead, () -> true, true);
    }

    /** The buttons, menu items and tabs in a node, which need not be in a window. Those in rows of data or beside a form's fields are left out. */
    public static Stream<Command> offeredBy(@Nullable Node node) {
        if (node == null || !node.isVisible()) {
            return Stream.empty();
        }
        return switch (node) {
            case MenuButton menu ->
                menu.getItems().stream()
                        .filter(item -> item.isVisible() && item.getOnAction() != null && item.getText() != null)
                        .map(item -> of(item.getText(), item::fire)
                                .when(() -> !item.isDisable() && !menu.isDisabled())
                                .in(name(menu)));
            case CheckBox _ -> Stream.empty();
            case Pane field when field.getStyleClass().contains("field-row") -> Stream.empty();
            case ButtonBase button ->
                Stream.of(name(button))
                        .filter(name -> !name.isEmpty())
                        .map(name -> (button.getParent() instanceof Segments
                                        ? showing(name, button::fire)
                                        : of(name, button::fire))
                                .when(() -> !button.isDisabled()));
            case TabPane tabs ->
                tabs.getTabs().stream()
                        .filter(tab -> tab.getText() != null)
                        .flatMap(tab -> ofTab(tab, offeredBy(tab.getContent())));
            case SplitPane split -> split.getItems().stream().flatMap(Command::offeredBy);
            case ScrollPane scroll -> offeredBy(scroll.getContent());
            case Pane pane -> pane.getChildren().stream().flatMap(Command::offeredBy);
            default -> Stream.empty();
        };
    }

    /** The tab itself, and what it holds. */
    public static Stream<Command> ofTab(Tab tab, Stream<Command> inside) {
        Runnable select = () -> tab.getTabPane().getSelectionModel().select(tab);
        return Stream.concat(
                Stream.of(showing(tab.getText(), select)),
                inside.map(command -> (tab.isSelected() ? command : command.behind(select)).in(tab.getText())));
    }

    private static String name(Labeled control) {
        return Stream.of(control.getText(), control.getAccessibleText())
                .filter(name -> name != null && !name.isBlank())
                .findFirst()
                .orElse("");
    }

    /** Has the keys of these commands work anywhere inside a node. */
    public static void bind(Node node, Supplier<List<Command>> commands) {
        // A held key repeats, and must not repeat a write.
        Set<KeyCode> held = new HashSet<>();
        node.addEventFilter(KeyEvent.KEY_RELEASED, _ -> held.clear());
        node.focusWithinProperty().subscribe(held::clear);
        node.addEventFilter(KeyEvent.KEY_PRESSED, event -> {
            Optional<Command> match = commands.get().stream()
                    .filter(command ->
                            command.keys.filter(keys -> keys.match(event)).isPresent()
                                    && command.available.getAsBoolean())
                    .findFirst();
            if (match.isEmpty()) {
                held.clear();
                return;
            }
            event.consume();
            if (held.add(event.getCode())) {
                match.get().action.run();
            }
        });
    }
}
