package org.shardscope.app.collation;

import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.layout.StackPane;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.BackgroundTask;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Topology;

/** A tab that works on a connection's keyspaces, or on a plain server's databases. It lists them when first shown. */
final class DatabaseTab implements Screen {
    private final StackPane root = new StackPane();
    private final ClusterConnection connection;
    private final Lifetime lifetime;
    private final BackgroundTask listing;
    private final BiFunction<SessionSource, List<String>, Screen> factory;
    private Optional<Screen> content = Optional.empty();

    DatabaseTab(
            ClusterConnection connection,
            Tasks tasks,
            Lifetime lifetime,
            BiFunction<SessionSource, List<String>, Screen> factory) {
        this.connection = connection;
        this.factory = factory;
        this.lifetime = lifetime;
        listing = lifetime.task(tasks);
    }

    @Override
    public void shown() {
        content.ifPresentOrElse(Screen::shown, () -> {
            show(StateView.loading("Listing the databases", ""));
            listing.run(
                    this::databases,
                    this::fill,
                    failure -> show(StateView.error("The databases could not be listed", Words.reason(failure))
                            .withAction("Try again", Feather.REFRESH_CW, this::shown)));
        });
    }

    private List<String> databases() throws ClusterException {
        if (!connection.capabilities().sharded()) {
            return connection.keyspaceNames();
        }
        Topology topology = connection.topology().current();
        return Stream.concat(topology.mainKeyspace().stream(), topology.keyspaces().stream())
                .map(Keyspace::name)
                .distinct()
                .toList();
    }

    private void fill(List<String> databases) {
        if (databases.isEmpty()) {
            show(StateView.empty(Feather.DATABASE, connection.name() + " has no database to check", ""));
            return;
        }
        Screen screen = factory.apply(connection.client()::openSession, databases);
        content = Optional.of(screen);
        lifetime.own(screen::close);
        show(screen.view());
        root.applyCss();
        screen.shown();
    }

    private void show(Node node) {
        root.getChildren().setAll(node);
    }

    @Override
    public Node view() {
        return root;
    }
}
