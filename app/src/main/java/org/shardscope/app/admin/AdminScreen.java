package org.shardscope.app.admin;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.scene.Node;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Tab;
import javafx.scene.control.TabPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.actions.ActivityBar;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;

/** The frame of an administration screen: a keyspace chooser, its panes, and its actions' progress. It polls only while on show. */
public class AdminScreen implements Screen {

    private final AdminWorkspace workspace;
    private final Map<String, Function<AdminWorkspace, AdminPane>> factories;
    private final Map<String, AdminPane> panes = new HashMap<>();
    private final ComboBox<String> chooser = new ComboBox<>();
    private final HBox keyspaceChoice;
    private final StackPane area = new StackPane();
    private final TabPane tabs = new TabPane();
    private final Page page;
    private String current = "";

    /**
     * Builds each pane when it is first opened.
     *
     * @param factories by the titles of their tabs, in order; a lone pane gets no tab
     */
    protected AdminScreen(
            AdminWorkspace workspace,
            String title,
            String subtitle,
            Map<String, Function<AdminWorkspace, AdminPane>> factories) {
        this.workspace = workspace;
        this.factories = factories;
        chooser.setAccessibleText(workspace.capabilities().sharded() ? "Keyspace" : "Database");
        keyspaceChoice = Layouts.row(Widgets.muted(chooser.getAccessibleText()), chooser);
        area.setMinSize(0, 0);
        VBox content = new VBox(Layouts.growing(area), new ActivityBar(workspace.actions()));
        page = new Page(title, subtitle, content, keyspaceChoice);
        page.getStylesheets().add(Look.resource(AdminScreen.class, "admin.css"));
        bindChooser();

        for (String name : factories.keySet()) {
            Tab tab = new Tab(name);
            tab.setId("tab-" + name.toLowerCase(Locale.ROOT).replace(' ', '-'));
            tabs.getTabs().add(tab);
        }
        tabs.setTabClosingPolicy(TabPane.TabClosingPolicy.UNAVAILABLE);
        tabs.getStyleClass().add("admin-tabs");
        tabs.setMinHeight(Region.USE_PREF_SIZE);
        if (factories.size() > 1) {
            content.getChildren().addFirst(tabs);
        }
        tabs.getSelectionModel().selectedItemProperty().subscribe(tab -> open(tab.getText()));
        workspace.keyspaceProperty().subscribe((_, _) -> open(current));
        workspace
                .context()
                .lifetime()
                .whileShown(page, Duration.ofSeconds(1), () -> pane(current).tick());
    }

    private void bindChooser() {
        chooser.setId("keyspace");

        Runnable update = () -> {
            String chosen = workspace.keyspaceProperty().get();
            chooser.getItems().setAll(workspace.keyspaceNames());
            chooser.setValue(chosen);
        };
        update.run();
        workspace.keyspaceNames().subscribe(update);
        workspace.keyspaceProperty().subscribe(chooser::setValue);
        chooser.valueProperty().subscribe(name -> {
            if (workspace.keyspaceNames().contains(name)) {
                workspace.keyspaceProperty().set(name);
            }
        });
    }

    /** A tab or keyspace that it lacks leaves that choice as it is. */
    public final void choose(String tab, String keyspace) {
        if (workspace.keyspaceNames().contains(keyspace)) {
            workspace.keyspaceProperty().set(keyspace);
        }
        tabs.getTabs().stream().filter(each -> each.getText().equals(tab)).forEach(tabs.getSelectionModel()::select);
    }

    /** Adds buttons beside the keyspace chooser. */
    protected final void addControls(Node... controls) {
        keyspaceChoice.getChildren().addAll(controls);
    }

    protected final AdminPane pane(String name) {
        return panes.computeIfAbsent(
                name, _ -> Objects.requireNonNull(factories.get(name)).apply(workspace));
    }

    private boolean reachable(AdminPane pane) {
        return !pane.needsVtctld() || workspace.admin().client().hasVtctld();
    }

    private void open(String name) {
        current = name;
        AdminPane pane = pane(name);
        boolean reachable = reachable(pane);
        keyspaceChoice.setVisible(reachable && pane.showsOneKeyspace());
        if (!reachable) {
            area.getChildren()
                    .setAll(StateView.empty(Feather.LINK, "This needs vtctld", "Add its address to this connection."));
            return;
        }
        Node view = pane.showsOneKeyspace()
                        && workspace.keyspaceProperty().get().isEmpty()
                ? workspace.capabilities().sharded()
                        ? StateView.empty(
                                Feather.DATABASE, "The cluster has no keyspace", "Create one on the Topology screen.")
                        : StateView.empty(Feather.DATABASE, "No database was found", "")
                : pane.view();
        if (!area.getChildren().contains(view)) {
            area.getChildren().setAll(view);
            pane.shown();
            pane.tick();
        } else {
            pane.keyspaceChosen();
        }
    }

    @Override
    public final Node view() {
        return page;
    }

    @Override
    public final void shown() {
        workspace.listDatabases();
        pane(current).shown();
        pane(current).tick();
    }

    @Override
    public final List<Command> commands() {
        Stream<Command> ofPanes = tabs.getTabs().stream().flatMap(tab -> {
            AdminPane pane = pane(tab.getText());
            Stream<Command> inside = reachable(pane) ? pane.commands().stream() : Stream.empty();
            return factories.size() > 1 ? Command.ofTab(tab, inside) : inside;
        });
        return Stream.concat(ofPanes, Command.offeredBy(keyspaceChoice)).toList();
    }

    @Override
    public final Optional<String> unsavedWork() {
        return workspace
                .actions()
                .unfinished()
                .or(() -> panes.values().stream()
                        .flatMap(pane -> pane.unsavedWork().stream())
                        .findFirst());
    }

    @Override
    public final void close() {

        panes.values().forEach(Screen::close);
    }
}
