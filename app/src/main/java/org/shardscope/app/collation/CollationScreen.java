package org.shardscope.app.collation;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.collation.audit.view.AuditTab;
import org.shardscope.app.collation.compare.AllCollationsPane;
import org.shardscope.app.collation.compare.AllCollationsViewModel;
import org.shardscope.app.collation.compare.ServerCheckViewModel;
import org.shardscope.app.collation.compare.StringComparePane;
import org.shardscope.app.collation.compare.StringCompareViewModel;
import org.shardscope.app.collation.controls.ExplorerParts;
import org.shardscope.app.collation.migration.view.MigrationTab;
import org.shardscope.app.collation.server.SessionSource;
import org.shardscope.app.collation.sort.SortLabPane;
import org.shardscope.app.collation.sort.SortLabViewModel;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterScreen;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.ConnectionState;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Segments;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tasks;
import org.shardscope.collations.ServerKind;

/** The collation explorer. */
public final class CollationScreen implements Screen {
    private final ObjectProperty<ServerKind> server = new SimpleObjectProperty<>(ServerKind.MYSQL);
    private final TabPane tabs = new TabPane();
    private final Map<Tab, Screen> onCluster = new HashMap<>();
    private final Page page;

    public CollationScreen(ConnectionSlot cluster) {
        Tasks tasks = cluster.tasks();
        StringCompareViewModel comparison = new StringCompareViewModel(server, tasks);
        ServerCheckViewModel serverCheck =
                new ServerCheckViewModel(comparison, cluster.stateProperty().map(CollationScreen::sessions), tasks);
        addTab("Compare", () -> new StringComparePane(comparison, serverCheck));
        AllCollationsViewModel all = new AllCollationsViewModel(comparison, tasks);
        all.activeProperty()
                .bind(addTab("All collations", () -> new AllCollationsPane(all, tabs.getSelectionModel()::selectFirst))
                        .selectedProperty());
        addTab("Sort lab", () -> new SortLabPane(new SortLabViewModel(server, tasks)));
        addClusterTab(
                "Migration check", cluster, (sessions, keyspaces) -> new MigrationTab(sessions, keyspaces, tasks));
        addClusterTab("Audit", cluster, (sessions, keyspaces) -> new AuditTab(sessions, keyspaces, tasks));
        tabs.getSelectionModel().selectFirst();
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);

        HBox serverChoice =
                new Segments<>(List.of(ServerKind.MYSQL, ServerKind.MARIADB), CollationNames::label, server);
        // The cluster's tabs take the kind of server from the cluster.
        serverChoice
                .visibleProperty()
                .bind(tabs.getSelectionModel().selectedItemProperty().map(tab -> !onCluster.containsKey(tab)));
        page = new Page(
                "Collations", "See why strings match, and what a change of collation would break", tabs, serverChoice);
        page.getStylesheets().add(ExplorerParts.STYLESHEET);
    }

    /** Its content is built when it is first opened. */
    private Tab addTab(String title, Supplier<Node> content) {
        Tab tab = new Tab(title);
        tab.selectedProperty().addListener((_, _, selected) -> {
            if (selected && tab.getContent() == null) {
                tab.setContent(content.get());
            }
        });
        tabs.getTabs().add(tab);
        return tab;
    }

    private void addClusterTab(
            String title, ConnectionSlot cluster, BiFunction<SessionSource, List<String>, Screen> factory) {
        Screen screen = new ClusterScreen(
                cluster,
                (connection, lifetime) -> new DatabaseTab(connection, cluster.tasks(), lifetime, factory),
                () -> StateView.empty(
                        Feather.POWER, cluster.profile().name() + " is not open", "This check reads its tables."));
        Tab tab = addTab(title, screen::view);
        onCluster.put(tab, screen);
        Runnable refresh = () -> {
            if (tab.isSelected()) {
                screen.shown();
            }
        };
        tab.selectedProperty().addListener((_, _, _) -> refresh.run());
        cluster.stateProperty().addListener((_, _, _) -> refresh.run());
    }

    private static Optional<SessionSource> sessions(ConnectionState state) {
        return state instanceof ConnectionState.Open(ClusterConnection connection)
                ? Optional.of(connection.client()::openSession)
                : Optional.empty();
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void shown() {
        Tab tab = tabs.getSelectionModel().getSelectedItem();
        Optional.ofNullable(onCluster.get(tab)).ifPresent(Screen::shown);
        Optional.ofNullable(tab.getContent().lookup(".text-input")).ifPresent(Node::requestFocus);
    }

    @Override
    public void close() {
        onCluster.values().forEach(Screen::close);
    }
}
