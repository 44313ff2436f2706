package org.shardscope.app.incidents.view;

import static java.util.Objects.requireNonNull;

import atlantafx.base.controls.Spacer;
import java.time.Duration;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javafx.beans.binding.Bindings;
import javafx.collections.ObservableList;
import javafx.geometry.Orientation;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.SplitPane;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.actions.Activity;
import org.shardscope.app.actions.ActivityBar;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.incidents.IncidentDrill;
import org.shardscope.app.incidents.report.SpanReport;
import org.shardscope.app.incidents.view.IncidentsViewModel.Detail;
import org.shardscope.app.monitor.MonitorScreen;
import org.shardscope.app.monitor.chart.ScopePicker;
import org.shardscope.app.monitor.chart.TimeAxis;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.queries.LiveQueriesPanel;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Dividers;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Lifetime;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Segments;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.support.AtomicFile;

/** What loaded the servers and who blocked whom: the load over time, and under it the details of a span or a moment. */
public final class IncidentsScreen implements Screen {
    /** The recorder's newest second is looked for this often. */
    private static final Duration LOOK_PERIOD = Duration.ofMillis(200);

    private final IncidentsViewModel model;
    private final Tasks tasks;
    private final Dialogs dialogs;
    private final Optional<Actions> actions;
    private final Label saved = Widgets.muted("");
    private final Page page;

    public IncidentsScreen(IncidentSource source, Tasks tasks, Dialogs dialogs, Node... moreControls) {
        this.tasks = tasks;
        this.dialogs = dialogs;
        model = new IncidentsViewModel(source, tasks);
        actions = source.live().map(live -> new Actions(live.context()));
        Optional<SessionKiller> killer = source.live().map(live -> new SessionKiller(live, actions.orElseThrow()));

        StatementsPane statements = new StatementsPane(model, tasks);
        FindingPanes findings = new FindingPanes(model);
        Map<Detail, Supplier<DetailPane>> panes = new EnumMap<>(Detail.class);
        panes.put(Detail.STATEMENTS, statements::pane);
        panes.put(Detail.SESSIONS, () -> new SessionsPane(model, tasks).pane(killer));
        panes.put(Detail.BLOCKERS, findings::blockers);
        panes.put(Detail.DEADLOCKS, findings::deadlocks);
        panes.put(Detail.ALERTS, findings::alerts);
        source.live()
                .filter(_ -> source.sharded())
                .ifPresent(live -> panes.put(Detail.LIVE_QUERIES, () -> {
                    LiveQueriesPanel queries = new LiveQueriesPanel(live.context(), actions.orElseThrow());
                    return new DetailPane(queries.view(), queries.controls());
                }));

        SplitPane parts = new SplitPane(
                new LoadPanel(model, statements::show),
                Layouts.column(IncidentNotices.blocker(model, killer), Layouts.growing(details(panes))));
        parts.setOrientation(Orientation.VERTICAL);
        Dividers.place(parts, "incidents", 0.4);
        VBox content = Layouts.column(IncidentNotices.limits(model), Layouts.growing(parts));
        actions.ifPresent(all -> content.getChildren().add(new ActivityBar(all)));

        Button report = Widgets.button("Report…", Feather.FILE_TEXT, this::saveReport);
        report.setId("save-report");
        report.setTooltip(new Tooltip("Save a page about the selected span, or about all the time shown"));
        saved.setId("report-saved");
        HBox controls = Layouts.row(saved);
        source.live()
                .map(IncidentSource.Live::context)
                .filter(context -> context.connection().capabilities().managesServers())
                .ifPresent(context -> controls.getChildren().add(drillButton(context.connection())));
        controls.getChildren().add(report);
        controls.getChildren().addAll(moreControls);
        page = new Page("Incidents", "", content, controls);
        page.besideTitle(new ScopePicker(
                model.axis,
                model.findings
                        .stateProperty()
                        .map(state -> state.value().map(SpanFindings::servers).orElse(List.of())),
                source.sharded()));
        page.getStyleClass().addAll("monitor", "incidents");
        page.getStylesheets()
                .addAll(
                        Look.resource(MonitorScreen.class, "monitor.css"),
                        Look.resource(IncidentsScreen.class, "incidents.css"));
        model.inSight.bind(Lifetime.inSight(page));
        source.live().ifPresent(live -> live.context().lifetime().whileShown(page, LOOK_PERIOD, model::follow));
    }

    /** A tab is built when it is first shown. */
    private VBox details(Map<Detail, Supplier<DetailPane>> panes) {
        List<Detail> offered = List.copyOf(panes.keySet());
        Segments<Detail> tabs = new Segments<>(offered, detail -> detail.title, model.detail);
        for (int i = 0; i < offered.size(); i++) {
            Detail detail = offered.get(i);
            Button tab = (Button) tabs.getChildren().get(i);
            tab.setId("tab-" + detail.name().toLowerCase(Locale.ROOT).replace('_', '-'));
            tab.textProperty()
                    .bind(model.findings
                            .stateProperty()
                            .map(state -> detail.title
                                    + state.value()
                                            .map(found -> count(found, detail))
                                            .filter(count -> count > 0)
                                            .map("  %,d"::formatted)
                                            .orElse("")));
        }
        HBox header = new HBox();
        header.getStyleClass().add("panel-header");
        header.getChildren().addAll(tabs, picked(), new Spacer(), new Region());
        VBox panel = new VBox(header, new Region());
        panel.getStyleClass().add("panel");
        panel.setMinHeight(0);
        Map<Detail, DetailPane> built = new EnumMap<>(Detail.class);
        model.detail.subscribe(detail -> {
            DetailPane pane = built.computeIfAbsent(
                    detail, _ -> requireNonNull(panes.get(detail)).get());
            // Keys would go nowhere once the table that had the focus is gone.
            boolean hadFocus = panel.getChildren().getLast().isFocusWithin()
                    || header.getChildren().getLast().isFocusWithin();
            header.getChildren().set(header.getChildren().size() - 1, pane.controls());
            panel.getChildren().set(1, Layouts.growing(pane.content()));
            if (hadFocus) {
                tabs.getChildren().get(offered.indexOf(detail)).requestFocus();
            }
        });
        return panel;
    }

    private static long count(SpanFindings found, Detail detail) {
        return switch (detail) {
            case BLOCKERS -> found.blockings().size();
            case DEADLOCKS -> found.deadlocks().size();
            case ALERTS ->
                found.events().stream()
                        .filter(event -> event.kind() == Event.Kind.ALERT)
                        .count();
            case STATEMENTS, SESSIONS, LIVE_QUERIES -> 0;
        };
    }

    /** Names the selected span or the picked moment, and lets it go. */
    private Node picked() {
        TimeAxis axis = model.axis;
        Button picked = Widgets.smallButton("picked", "", axis::unpick);
        picked.setGraphic(new FontIcon(Feather.X));
        picked.setTooltip(new Tooltip("Describe all the time shown again (Esc on the chart)"));
        picked.textProperty()
                .bind(Bindings.createStringBinding(
                        () -> axis.selectionProperty()
                                .get()
                                .map(span -> "%s from %s"
                                        .formatted(
                                                Words.period(Duration.ofMillis(span.length())),
                                                Figures.moment(span.start())))
                                .or(() -> axis.pinnedProperty().get().stream()
                                        .mapToObj(Figures::moment)
                                        .findFirst())
                                .orElse(""),
                        axis.selectionProperty(),
                        axis.pinnedProperty()));
        Widgets.showWhile(picked, picked.textProperty().isNotEmpty());
        return picked;
    }

    private Node drillButton(ClusterConnection connection) {
        Button drill = new Button("Stage an incident", new FontIcon(Feather.ZAP));
        drill.setId("incident-drill");
        drill.setMinWidth(Region.USE_PREF_SIZE);
        drill.setTooltip(new Tooltip("Real locks and a slow query for %s, in two tables of the drill's own"
                .formatted(Words.span(IncidentDrill.LONGEST))));
        drill.setOnAction(_ -> connection.topology().current().mainKeyspace().ifPresent(keyspace -> {
            model.axis.resume();
            model.axis.drill(Subject.CLUSTER);
            actions.orElseThrow()
                    .performHarmless(
                            IncidentDrill.action(connection.client(), keyspace.name(), IncidentDrill.LONGEST), _ -> {});
        }));
        // Two drills would drop each other's tables.
        ObservableList<Activity> activities = actions.orElseThrow().activities();
        Runnable follow =
                () -> drill.setDisable(actions.orElseThrow().unfinished().isPresent());
        activities.subscribe(() -> {
            follow.run();
            activities.forEach(activity -> activity.outcomeProperty().subscribe((_, _) -> follow.run()));
        });
        return drill;
    }

    private void saveReport() {
        Interval span = model.axis.described();
        saved.setText("");
        dialogs.saveFile(
                        "Save a report of this time",
                        "incident-%s.html".formatted(Figures.clock(span.start(), "yyyy-MM-dd-HHmmss")))
                .ifPresent(file -> tasks.run(
                        () -> {
                            SpanReport report = SpanReport.read(model.source.monitor(), model.source.incidents(), span);
                            String text = file.toString().endsWith(".json") ? report.json() : report.html();
                            AtomicFile.write(file, out -> out.write(text));
                            return file;
                        },
                        _ -> saved.setText("Saved " + file.getFileName()),
                        failure -> dialogs.error("The report was not saved", failure)));
    }

    /** Shows the sessions of that moment. */
    public void open(long time) {
        model.open(time);
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public Optional<String> unsavedWork() {
        return actions.flatMap(Actions::unfinished);
    }

    @Override
    public void close() {
        model.inSight.unbind();
        model.inSight.set(false);
    }
}
