package org.shardscope.app.ui;

import java.util.Optional;
import javafx.scene.Scene;
import javafx.scene.control.SplitPane;

/** Keeps each divider where the user last dragged it, in the memory of the window that shows it. */
public final class Dividers {
    /** Positions from 0 to 1, by name. */
    public interface Memory {
        Optional<Double> divider(String name);

        void setDivider(String name, double position);
    }

    private Dividers() {}

    public static void rememberIn(Scene scene, Memory memory) {
        scene.getProperties().put(Memory.class, memory);
    }

    /** Places the divider of a pane that has two items. */
    public static void place(SplitPane pane, String name, double usual) {
        pane.setDividerPositions(usual);
        pane.sceneProperty()
                .subscribe(() ->
                        memory(pane).flatMap(memory -> memory.divider(name)).ifPresent(pane::setDividerPositions));
        // Layout moves a divider too, as when the window shrinks, and that is not the user's choice.
        pane.getDividers().getFirst().positionProperty().subscribe((_, position) -> {
            if (pane.getChildrenUnmodifiable().stream()
                    .anyMatch(
                            child -> child.isPressed() && child.getStyleClass().contains("split-pane-divider"))) {
                memory(pane).ifPresent(memory -> memory.setDivider(name, position.doubleValue()));
            }
        });
    }

    private static Optional<Memory> memory(SplitPane pane) {
        return Optional.ofNullable(pane.getScene())
                .map(scene -> (Memory) scene.getProperties().get(Memory.class));
    }
}
