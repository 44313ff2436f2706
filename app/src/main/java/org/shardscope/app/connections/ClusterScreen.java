package org.shardscope.app.connections;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import javafx.scene.Node;
import javafx.scene.layout.StackPane;
import javafx.util.Subscription;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Screen;

/** Stands in for a screen that needs a connection: builds it when that opens, and closes it when that closes. */
public final class ClusterScreen implements Screen {
    private final StackPane root = new StackPane();
    private final ConnectionSlot slot;
    private final BiFunction<ClusterConnection, Lifetime, Screen> factory;
    private final Supplier<Node> whileNotOpen;
    private final Subscription subscription;
    private Lifetime lifetime = new Lifetime();
    private Optional<Screen> screen = Optional.empty();

    public ClusterScreen(
            ConnectionSlot slot, BiFunction<ClusterConnection, Lifetime, Screen> factory, Supplier<Node> whileNotOpen) {
        this.slot = slot;
        this.factory = factory;
        this.whileNotOpen = whileNotOpen;
        slot.attach(this);
        subscription = slot.stateProperty().subscribe(_ -> rebuild());
    }

    private void rebuild() {
        lifetime.close();
        lifetime = new Lifetime();
        screen = Optional.empty();
        screen = slot.connection().map(connection -> factory.apply(connection, lifetime));
        screen.ifPresent(built -> lifetime.own(built::close));
        root.getChildren().setAll(screen.map(Screen::view).orElseGet(whileNotOpen));
        if (root.getScene() != null) {
            root.applyCss();
            shown();
        }
    }

    public Optional<Screen> built() {
        return screen;
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void shown() {
        screen.ifPresent(Screen::shown);
    }

    @Override
    public List<Command> commands() {
        return screen.map(Screen::commands).orElseGet(Screen.super::commands);
    }

    @Override
    public Optional<String> unsavedWork() {
        return screen.flatMap(Screen::unsavedWork);
    }

    @Override
    public void close() {
        subscription.unsubscribe();
        slot.detach(this);
        lifetime.close();
    }
}
