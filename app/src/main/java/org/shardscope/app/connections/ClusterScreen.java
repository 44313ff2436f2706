package org.shardscope.app.connections;

import java.util.Optional;
import java.util.function.Function;
import javafx.scene.Node;
import javafx.scene.layout.StackPane;
import javafx.util.Subscription;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;

/** Stands in for a screen that needs a cluster: shows progress or the failure, and builds the screen once it is open. */
public final class ClusterScreen implements Screen {
    private final StackPane root = new StackPane();
    private final CurrentCluster cluster;
    private final Function<ClusterConnection, Screen> factory;
    private final Subscription subscription;
    private Optional<Screen> screen = Optional.empty();

    public ClusterScreen(CurrentCluster cluster, Function<ClusterConnection, Screen> factory) {
        this.cluster = cluster;
        this.factory = factory;
        subscription = cluster.stateProperty().subscribe(this::show);
    }

    private void show(ConnectionState state) {
        screen.ifPresent(Screen::close);
        screen = Optional.empty();
        root.getChildren()
                .setAll(
                        switch (state) {
                            case ConnectionState.Opening(String step) ->
                                StateView.loading(cluster.name() + " is starting", step);
                            case ConnectionState.Failed(String reason) ->
                                StateView.error(cluster.name() + " could not start", reason)
                                        .withAction("Try again", Feather.REFRESH_CW, cluster::retry);
                            case ConnectionState.Open(ClusterConnection connection) -> {
                                Screen built = factory.apply(connection);
                                screen = Optional.of(built);
                                yield built.view();
                            }
                        });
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
    public Optional<String> unsavedWork() {
        return screen.flatMap(Screen::unsavedWork);
    }

    @Override
    public void close() {
        subscription.unsubscribe();
        screen.ifPresent(Screen::close);
    }
}
