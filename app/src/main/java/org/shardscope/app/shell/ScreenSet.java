package org.shardscope.app.shell;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.ReadOnlyObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.scene.Node;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.admin.AdminScreen;
import org.shardscope.app.advise.view.AdviseScreen;
import org.shardscope.app.check.view.CheckScreen;
import org.shardscope.app.collation.CollationScreen;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterScreen;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.health.view.HealthScreen;
import org.shardscope.app.incidents.IncidentRecorder;
import org.shardscope.app.incidents.view.IncidentSource;
import org.shardscope.app.incidents.view.IncidentsScreen;
import org.shardscope.app.monitor.MonitorScreen;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.operations.OperationsScreen;
import org.shardscope.app.rehearse.view.RehearseScreen;
import org.shardscope.app.schema.SchemaScreen;
import org.shardscope.app.topology.TopologyScreen;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Navigator;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.workbench.WorkbenchScreen;
import org.shardscope.app.workbench.schema.SchemaSource;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;

/** One connection's screens. Once built, a screen lives until its connection closes, whatever is on show. */
final class ScreenSet implements Navigator {
    private final Map<Destination, Screen> screens = new EnumMap<>(Destination.class);
    private final ObjectProperty<Optional<Event>> unseenAlert = new SimpleObjectProperty<>(Optional.empty());
    private final ConnectionSlot slot;
    private final WindowNavigation navigation;

    /** Set with the Monitor, which is built first whenever the connection opens. */
    private @Nullable Watchers watchers;

    private record Watchers(MonitorScreen monitor, IncidentRecorder incidents) {}

    ScreenSet(ConnectionSlot slot, WindowNavigation navigation) {
        this.slot = slot;
        this.navigation = navigation;
        // It records and alerts while it is not shown.
        var _ = screen(Destination.MONITOR);
    }

    Screen screen(Destination place) {
        return place == Destination.CONNECTIONS
                ? navigation.connectionsScreen()
                : screens.computeIfAbsent(place, this::create);
    }

    private Screen create(Destination place) {
        return switch (place) {
            case MONITOR -> onConnection(place, this::monitor);
            case WORKBENCH -> onConnection(place, WorkbenchScreen::new);
            case INCIDENTS -> onConnection(place, this::incidents);
            case HEALTH -> onConnection(place, HealthScreen::new);
            case TOPOLOGY -> onConnection(place, TopologyScreen::new);
            case SCHEMA -> onConnection(place, SchemaScreen::new);
            case OPERATIONS -> onConnection(place, OperationsScreen::new);
            case REHEARSE -> onConnection(place, context -> new RehearseScreen(context, navigation::addAndShow));
            case SHARDING_KEYS -> onConnection(place, context -> new AdviseScreen(context, navigation::addAndShow));
            case VITESS_CHECK -> onConnection(place, CheckScreen::new);
            case COLLATIONS -> new CollationScreen(slot);
            case CONNECTIONS -> throw new IllegalArgumentException("All connections share that screen");
        };
    }

    /** Incidents are recorded for as long as the Monitor records, and their alerts go the same way. */
    private Screen monitor(ScreenContext context) {
        MonitorScreen monitor = new MonitorScreen(context, navigation.vault());
        ClusterConnection connection = context.connection();
        IncidentRecorder incidents =
                new IncidentRecorder(connection, monitor.recording().recorder()::announce);
        context.lifetime().own(() -> context.tasks().background().execute(incidents::close));
        watchers = new Watchers(monitor, incidents);
        context.lifetime().watch(monitor.recording().latestAlertProperty(), unseenAlert::set);
        context.lifetime().own(() -> watchers = null);
        return monitor;
    }

    private Screen incidents(ScreenContext context) {
        Watchers open = requireNonNull(watchers);
        IncidentSource.Live live =
                new IncidentSource.Live(context, open.monitor().recording(), open.incidents());
        return new IncidentsScreen(IncidentSource.of(live, open.monitor().axis()), context.tasks(), context.dialogs());
    }

    /** The newest alert, until the user opens a moment. */
    ReadOnlyObjectProperty<Optional<Event>> unseenAlertProperty() {
        return unseenAlert;
    }

    private Screen onConnection(Destination place, Function<ScreenContext, Screen> factory) {
        return new ClusterScreen(
                slot,
                (connection, lifetime) ->
                        place.needsShards() && !connection.capabilities().sharded()
                                ? needsShards(place, connection)
                                : factory.apply(context(connection, lifetime)),
                () -> NotOpenView.of(slot, navigation));
    }

    private ScreenContext context(ClusterConnection connection, Lifetime lifetime) {
        return new ScreenContext(
                connection,
                slot.tasks(),
                navigation.dialogs(),
                this,
                navigation.connections().openConnections(),
                lifetime);
    }

    private Screen needsShards(Destination place, ClusterConnection connection) {
        Node notice = StateView.empty(
                        place.icon(),
                        place.title() + " needs a sharded cluster",
                        connection.name()
                                + " is a plain server, with no shards or tablets. The workbench and the collation checks work on it.")
                .withAction("Go to the workbench", Destination.WORKBENCH.icon(), () -> show(Destination.WORKBENCH));
        return () -> notice;
    }

    @Override
    public void show(Destination place) {
        navigation.go(slot, place);
    }

    @Override
    public void showTab(Destination place, String tab, String keyspace) {
        showBuilt(place, AdminScreen.class).ifPresent(screen -> screen.choose(tab, keyspace));
    }

    @Override
    public void openSql(String sql, String target) {
        showBuilt(Destination.WORKBENCH, WorkbenchScreen.class).ifPresent(workbench -> workbench.open(sql, target));
    }

    @Override
    public void openPlan(String sql, String target) {
        showBuilt(Destination.WORKBENCH, WorkbenchScreen.class).ifPresent(workbench -> workbench.explain(sql, target));
    }

    @Override
    public void showMoment(long time) {
        unseenAlert.set(Optional.empty());
        showBuilt(Destination.INCIDENTS, IncidentsScreen.class).ifPresent(incidents -> incidents.open(time));
    }

    void openTable(String keyspace, String table) {
        showBuilt(Destination.WORKBENCH, WorkbenchScreen.class)
                .ifPresent(workbench -> workbench.openTable(keyspace, table));
    }

    void showTablet(Shard shard, Tablet tablet) {
        showBuilt(Destination.TOPOLOGY, TopologyScreen.class).ifPresent(topology -> topology.showTablet(shard, tablet));
    }

    /** Empty while the connection is not open. */
    Optional<SchemaSource> schema() {
        return built(Destination.WORKBENCH, WorkbenchScreen.class).map(WorkbenchScreen::schema);
    }

    private <T extends Screen> Optional<T> showBuilt(Destination place, Class<T> type) {
        show(place);
        return built(place, type);
    }

    private <T extends Screen> Optional<T> built(Destination place, Class<T> type) {
        return screen(place) instanceof ClusterScreen screen
                ? screen.built().filter(type::isInstance).map(type::cast)
                : Optional.empty();
    }

    void close() {
        screens.values().forEach(Screen::close);
    }
}
