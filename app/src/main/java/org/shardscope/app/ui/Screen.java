package org.shardscope.app.ui;

import java.util.List;
import java.util.Optional;
import javafx.scene.Node;

/** One page of the window. It is built when first opened, and all its methods run on the JavaFX thread. */
public interface Screen {
    /** The same node on every call. */
    Node view();

    /** The user has just switched to this screen: the moment to take the keyboard focus. */
    default void shown() {}

    /** What the palette offers of this screen. It may ask before the screen has ever been shown. */
    default List<Command> commands() {
        return Command.offeredBy(view()).toList();
    }

    /** What the user would lose if the window closed now, as a sentence. */
    default Optional<String> unsavedWork() {
        return Optional.empty();
    }

    /** Stops the screen's background work, without waiting for it. */
    default void close() {}
}
