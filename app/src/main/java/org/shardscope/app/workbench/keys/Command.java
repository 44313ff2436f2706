package org.shardscope.app.workbench.keys;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.input.KeyCode;
import javafx.scene.input.KeyCombination;
import javafx.scene.input.KeyEvent;

/** Something that the user can ask for by name, and perhaps by a key. */
public record Command(String title, Optional<KeyCombination> keys, Runnable action, BooleanSupplier available) {
    public static Command of(String title, Runnable action) {
        return new Command(title, Optional.empty(), action, () -> true);
    }

    public static Command of(String title, KeyCombination keys, Runnable action) {
        return new Command(title, Optional.of(keys), action, () -> true);
    }

    public Command when(BooleanSupplier condition) {
        return new Command(title, keys, action, condition);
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
