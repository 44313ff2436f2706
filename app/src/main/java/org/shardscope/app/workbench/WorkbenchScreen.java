package org.shardscope.app.workbench;

import atlantafx.base.theme.Styles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import javafx.beans.value.ObservableValue;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tooltip;
import javafx.scene.input.KeyCombination;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.across.CrossSession;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.actions.ActivityBar;
import org.shardscope.app.bulk.view.BulkJobs;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.ui.Command;
import org.shardscope.app.ui.Dividers;
import org.shardscope.app.ui.Keyboard;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.history.HistoryViewModel;
import org.shardscope.app.workbench.history.SavedQueriesViewModel;
import org.shardscope.app.workbench.keys.Activation;
import org.shardscope.app.workbench.keys.Keys;
import org.shardscope.app.workbench.parameters.ParameterValues;
import org.shardscope.app.workbench.run.ResultLimits;
import org.shardscope.app.workbench.run.Runner;
import org.shardscope.app.workbench.schema.SchemaCatalog;
import org.shardscope.app.workbench.schema.SchemaPane;
import org.shardscope.app.workbench.schema.SchemaSource;
import org.shardscope.app.workbench.schema.WholeValues;
import org.shardscope.app.workbench.session.GuardedSession;
import org.shardscope.app.workbench.session.TargetParts;
import org.shardscope.app.workbench.store.BrowsedTable;
import org.shardscope.app.workbench.store.SavedQueries;
import org.shardscope.app.workbench.store.SavedTabs;
import org.shardscope.app.workbench.store.StatementHistory;
import org.shardscope.app.workbench.tabs.OpenTabs;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;
import org.shardscope.client.topology.Keyspace;

/** The schema and history beside tabs of SQL, each with its own session and results. */
public final class WorkbenchScreen implements Screen, SqlOpener {
    private final ScreenContext context;
    private final SchemaCatalog catalog;
    private final OpenTabs tabs;
    private final TabArea area;
    private final SidePane side;
    private final Actions jobs;
    private final BulkJobs bulk;
    private final Page root;
    private volatile boolean closed;

    public WorkbenchScreen(ScreenContext context) {
        this(context, ResultLimits.DEFAULT);
    }

    WorkbenchScreen(ScreenContext given, ResultLimits limits) {
        context = untilClosed(given);
        ClusterConnection connection = context.connection();
        Path folder = connection.dataFolder().resolve("workbench");
        String keyspace = connection
                .topology()
                .current()
                .mainKeyspace()
                .map(Keyspace::name)
                .orElse("");
        List<Example> examples = connection.capabilities().managesServers() && keyspace.equals(Example.KEYSPACE)
                ? Example.ALL
                : List.of();

        catalog = new SchemaCatalog(connection);
        jobs = new Actions(context);
        bulk = new BulkJobs(context, jobs);
        HistoryViewModel history = new HistoryViewModel(new StatementHistory(folder), context);
        side = new SidePane(
                new SchemaPane(catalog, context, new TreeActions()),
                history,
                new SavedQueriesViewModel(new SavedQueries(folder), context),
                this::tabs);
        WorkbenchServices workspace = new WorkbenchServices(
                context,
                catalog,
                new Runner.Surroundings(
                        context.tasks(),
                        folder,
                        limits,
                        history::add,
                        side::refreshSchema,
                        this::crossSession,
                        new WholeValues(catalog)),
                new ParameterValues(context, catalog, folder),
                this,
                this::browse);
        tabs = new OpenTabs(workspace, new SavedTabs(folder.resolve("tabs")), keyspace);
        area = new TabArea(
                tabs,
                workspace,
                icon(Keys.NEW_TAB, "New tab", Feather.PLUS),
                icon(Keys.OPEN, "Open a file", Feather.FOLDER),
                icon(Keys.SAVE, "Save", Feather.SAVE));

        SplitPane all = new SplitPane(side, area);
        Dividers.place(all, "schema", 0.25);
        SplitPane.setResizableWithParent(side, false);
        root = new Page("Workbench", "", new VBox(Layouts.growing(all), new ActivityBar(jobs)), controls(examples));
        Command.bind(root, this::commands);
        root.getStyleClass().add("workbench");
        root.getStylesheets().add(Look.resource(WorkbenchScreen.class, "workbench.css"));
        tabs.restore(examples.isEmpty() ? "" : examples.getFirst().sql());
    }

    /** Results that arrive after closing must start nothing more, as the app's threads may have stopped. */
    private ScreenContext untilClosed(ScreenContext given) {
        Executor background = work -> {
            if (!closed) {
                given.tasks().background().execute(work);
            }
        };
        return new ScreenContext(
                given.connection(),
                new Tasks(background, given.tasks().foreground()),
                given.dialogs(),
                given.navigator(),
                given.openConnections(),
                given.lifetime());
    }

    private CrossSession crossSession() {
        return new CrossSession(context.openConnections(), GuardedSession::unattended);
    }

    @Override
    public List<Command> commands() {
        List<Command> all = new ArrayList<>(Commands.of(tabs, area.current(), side));
        tabs.current()
                .ifPresent(tab -> all.add(Command.of(
                        "Run an UPDATE or DELETE in chunks…",
                        () -> bulk.runInChunks(
                                tab.statement().orElse(""), tab.target().getValue()))));
        return all;
    }

    public SchemaSource schema() {
        return catalog;
    }

    public void importInto(String keyspace, String table) {
        bulk.importInto(keyspace, table);
    }

    public void openTable(String keyspace, String table) {
        browse(BrowsedTable.of(keyspace, table));
    }

    private void browse(BrowsedTable table) {
        tabs.browse(table, targetIn(table.keyspace()));
    }

    /** All of the keyspace, on the current tab's type of tablet. */
    private String targetIn(String keyspace) {
        String current = tabs.current().map(tab -> tab.target().getValue()).orElse("");
        return TargetParts.parse(current, context.connection().capabilities().sharded())
                .in(keyspace)
                .toString();
    }

    private OpenTabs tabs() {
        return tabs;
    }

    private Node[] controls(List<Example> examples) {
        ObservableValue<Boolean> running = tabs.currentProperty()
                .flatMap(tab -> tab.runner().runningProperty())
                .orElse(true);
        Button cancel = button("Cancel", Feather.SQUARE, Keys.CANCEL, "Stop the running statement");
        cancel.disableProperty()
                .bind(tabs.currentProperty()
                        .flatMap(QueryTab::working)
                        .map(working -> !working)
                        .orElse(true));
        Button script = button("Run script", Feather.FAST_FORWARD, Keys.RUN_SCRIPT, "Run all of this tab's statements");
        Button run = button("Run", Feather.PLAY, Keys.RUN, "Run the statement under the caret, or the selection");
        run.getStyleClass().add(Styles.ACCENT);
        Button explain =
                button("Explain", Feather.GIT_MERGE, Keys.EXPLAIN, "Show the plan without running the statement");
        Stream.of(explain, script, run)
                .forEach(button -> button.disableProperty().bind(running));
        return new Node[] {exampleMenu(examples), explain, cancel, script, run};
    }

    private Button button(String label, Ikon icon, KeyCombination keys, String description) {
        Button button = Widgets.button(label, icon, () -> press(keys));
        button.setId(label.toLowerCase(Locale.ROOT).replace(' ', '-'));
        button.setTooltip(new Tooltip(description + " (" + Keyboard.text(keys) + ")"));
        Activation.once(button);
        return button;
    }

    private Button icon(KeyCombination keys, String description, Ikon icon) {
        Button button = Widgets.iconButton(description + " (" + Keyboard.text(keys) + ")", icon, () -> press(keys));
        button.setId(description.toLowerCase(Locale.ROOT).replace(' ', '-'));
        return button;
    }

    /** A button does what its keys do, and leaves the keyboard in the editor. */
    private void press(KeyCombination keys) {
        area.focusEditor();
        commands().stream()
                .filter(command -> command.keys().equals(Optional.of(keys)))
                .forEach(command -> command.action().run());
    }

    private Node exampleMenu(List<Example> examples) {
        MenuButton menu = new MenuButton("Examples", new FontIcon(Feather.BOOK_OPEN));
        menu.setId("examples");
        menu.setMinWidth(Region.USE_PREF_SIZE);
        menu.setVisible(!examples.isEmpty());
        menu.setManaged(!examples.isEmpty());
        for (Example example : examples) {
            MenuItem item = new MenuItem(example.title());
            item.setOnAction(_ -> tabs.open(example.sql(), Example.KEYSPACE).runScript());
            menu.getItems().add(item);
        }
        return menu;
    }

    @Override
    public void open(String sql, String target) {
        tabs.open(sql, target);
    }

    /** Opens the statement in a new tab, and shows its plan. */
    public void explain(String sql, String target) {
        tabs.open(sql, target);
        area.current().ifPresent(TabView::explain);
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void shown() {
        area.focusEditor();
    }

    @Override
    public Optional<String> unsavedWork() {
        return Optional.of(String.join(" ", tabs.atRisk()))
                .filter(risks -> !risks.isEmpty())
                .map(risks -> "In the Workbench, " + risks)
                .or(jobs::unfinished);
    }

    @Override
    public void close() {
        area.close();
        tabs.closeAll();
        context.tasks().background().execute(catalog::close);
        closed = true;
    }

    private final class TreeActions implements SchemaPane.Actions {
        @Override
        public void open(String sql, String keyspace) {
            tabs.open(sql, targetIn(keyspace));
        }

        @Override
        public void browse(String keyspace, String table) {
            openTable(keyspace, table);
        }

        @Override
        public void importInto(String keyspace, String table) {
            bulk.importInto(keyspace, table);
        }

        @Override
        public void insert(String text) {
            area.current().ifPresent(view -> view.insert(text));
        }
    }
}
