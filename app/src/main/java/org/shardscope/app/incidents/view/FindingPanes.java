package org.shardscope.app.incidents.view;

import com.google.common.base.CaseFormat;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import javafx.scene.Node;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.LockNode;
import org.shardscope.app.incidents.session.SeenDeadlock;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;

/** The span's blockers, deadlocks and alerts, each of which opens on its moment. */
record FindingPanes(IncidentsViewModel model) {
    private static final int MOST_ROWS = 1000;

    DetailPane blockers() {
        Rows<Blocking> rows = new Rows<>(
                "blockers",
                blocking -> List.of(
                        blocking.blocker().server(),
                        blocking.blocker().session().connection(),
                        blocking.time().start()));
        rows.text("Began", 130, blocking -> Figures.moment(blocking.time().start()))
                .number(
                        "Lasted",
                        80,
                        blocking -> Words.span(Duration.ofMillis(blocking.time().length())))
                .count("Waiters", 70, Blocking::waiters)
                .text(
                        "Blocker",
                        300,
                        blocking -> (blocking.inferred() ? "probably " : "")
                                + blocking.blocker().name());
        DetailPane.addStatement(
                rows,
                "Its last statement",
                blocking -> line(blocking)
                        .seen()
                        .statement()
                        .map(WatchedStatement::text)
                        .orElse("not known"));
        Node open = follow(
                rows,
                SpanFindings::blockings,
                Blocking::worstAt,
                Feather.UNLOCK,
                "No lasting blocker was seen in this time");
        return new DetailPane(
                DetailPane.describing(
                        rows,
                        blocking -> line(blocking).statement(),
                        rows.selectedProperty()
                                .map(row -> row.map(blocking -> line(blocking).facts())
                                        .orElse(""))),
                open);
    }

    private static SessionLine line(Blocking blocking) {
        return new SessionLine(new LockNode(blocking.blocker(), "", true, List.of()), List.of());
    }

    DetailPane deadlocks() {
        Rows<SeenDeadlock> rows = new Rows<>("deadlocks", deadlock -> deadlock);
        rows.text("Time", 130, deadlock -> Figures.moment(deadlock.time()))
                .text("Server", 140, deadlock -> deadlock.server().name());
        DetailPane.addStatement(rows, "Rolled back", deadlock -> statements(deadlock, true));
        DetailPane.addStatement(rows, "Went on", deadlock -> statements(deadlock, false));
        Node open = follow(
                rows, SpanFindings::deadlocks, SeenDeadlock::time, Feather.REPEAT, "No deadlock was seen in this time");
        return new DetailPane(
                DetailPane.describing(
                        rows,
                        deadlock -> deadlock.sides().stream()
                                .map(side -> "Connection %d: %s".formatted(side.connection(), side.statement()))
                                .collect(Collectors.joining("\n")),
                        rows.selectedProperty()
                                .map(row -> row.stream()
                                        .flatMap(deadlock -> deadlock.sides().stream())
                                        .map(side -> "Connection %d waited for %s%s."
                                                .formatted(
                                                        side.connection(),
                                                        side.wanted(),
                                                        side.rolledBack() ? ", and was rolled back" : ""))
                                        .collect(Collectors.joining(" ")))),
                open);
    }

    private static String statements(SeenDeadlock deadlock, boolean rolledBack) {
        return deadlock.sides().stream()
                .filter(side -> side.rolledBack() == rolledBack)
                .map(SeenDeadlock.Side::statement)
                .collect(Collectors.joining("; "));
    }

    DetailPane alerts() {
        Rows<Event> rows = new Rows<>("alerts", event -> event);
        rows.text("Time", 130, event -> Figures.moment(event.time()))
                .status(
                        "Kind",
                        100,
                        event -> new Status(
                                CaseFormat.UPPER_UNDERSCORE.to(
                                        CaseFormat.UPPER_CAMEL, event.kind().name()),
                                event.kind() == Event.Kind.ALERT ? Tone.DANGER : Tone.NEUTRAL))
                .wide("What happened", 800, Event::text);
        Node open = follow(rows, SpanFindings::events, Event::time, Feather.BELL, "No alert or event in this time");
        VBox content = new VBox(Layouts.even(rows.view()));
        model.source
                .live()
                .ifPresent(live -> content.getChildren()
                        .add(new WebhookSetting(live.recording().webhook())));
        return new DetailPane(content, open);
    }

    /** Returns the button that opens the selected row's moment. */
    private <T> Node follow(
            Rows<T> rows,
            Function<SpanFindings, List<T>> found,
            ToLongFunction<T> time,
            Feather icon,
            String whenEmpty) {
        Node empty = StateView.empty(icon, whenEmpty, "");
        rows.follow(
                model.findings.stateProperty(),
                findings -> found.apply(findings).stream().limit(MOST_ROWS).toList(),
                _ -> empty);
        Consumer<T> open = row -> model.open(time.applyAsLong(row));
        rows.onOpen(open);
        return rows.button("open-moment", "Open its moment", _ -> true, open);
    }
}
