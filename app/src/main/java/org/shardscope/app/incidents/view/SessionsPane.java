package org.shardscope.app.incidents.view;

import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.Optional;
import javafx.beans.binding.Bindings;
import javafx.geometry.Insets;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.incidents.history.IncidentHistory;
import org.shardscope.app.incidents.session.SessionMoment;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.app.ui.table.TableColumns;

/** The sessions of one moment, with those that wait under their blockers. */
final class SessionsPane {
    private static final double INDENT = 14;
    private static final int DEEPEST_INDENT = 4;

    /** A moment this near to the picked one stands for it. */
    private static final long NEAR = 2000;

    private final Rows<SessionLine> rows = new Rows<>("sessions", SessionLine::key);
    private final IncidentsViewModel model;
    private final Tasks tasks;

    SessionsPane(IncidentsViewModel model, Tasks tasks) {
        this.model = model;
        this.tasks = tasks;
        rows.view()
                .getColumns()
                .add(TableColumns.fixed(TableColumns.<SessionLine, SessionLine>painted(
                        "State", 210, line -> line, (cell, line) -> {
                            HBox mark = Layouts.row(Widgets.dot(line.status().tone()));
                            if (!line.above().isEmpty()) {
                                mark.getChildren().addFirst(new FontIcon(Feather.CORNER_DOWN_RIGHT));
                                mark.setPadding(new Insets(
                                        0,
                                        0,
                                        0,
                                        INDENT
                                                * Math.min(
                                                        DEEPEST_INDENT,
                                                        line.above().size() - 1)));
                            }
                            cell.setGraphic(mark);
                            cell.setText(line.status().text());
                        })));
        rows.number(
                "Age", 70, line -> age(Duration.ofSeconds(line.seen().session().age())));
        DetailPane.addStatement(rows, "Statement", SessionLine::statement);
        rows.text(
                        "App",
                        74,
                        line -> line.seen()
                                .statement()
                                .map(WatchedStatement::tag)
                                .orElse(""))
                .text("User", 70, line -> line.seen().session().user());
        if (model.source.sharded()) {
            rows.text("Shard", 84, line -> line.seen().server().parent().name());
        }
        rows.text(
                        model.source.sharded() ? "Tablet" : "Server",
                        134,
                        line -> line.seen().server().tablet())
                .number(
                        "Id",
                        56,
                        line -> line.seen().session().connection() > 0
                                ? String.valueOf(line.seen().session().connection())
                                : Words.NONE);
        rows.follow(model.sessions.stateProperty(), IncidentsViewModel.Sessions::lines, SessionsPane::whenEmpty);
        // A blocker that appears is what the user came for, but one that the user has picked stays picked.
        model.sessions
                .stateProperty()
                .map(state -> state.value().stream()
                        .flatMap(read -> read.lines().stream().limit(1))
                        .filter(SessionLine::isRootBlocker)
                        .map(SessionLine::key)
                        .findFirst())
                .subscribe(root -> root.filter(_ -> rows.selected()
                                .filter(SessionLine::isRootBlocker)
                                .isEmpty())
                        .ifPresent(rows::select));
    }

    DetailPane pane(Optional<SessionKiller> killer) {
        Label moment = Widgets.muted("");
        moment.setId("sessions-moment");
        moment.textProperty()
                .bind(model.sessions
                        .stateProperty()
                        .map(state -> state.value().map(SessionsPane::caption).orElse("")));
        Button earlier = Widgets.iconButton("The kept moment before", Feather.CHEVRON_LEFT, () -> step(false));
        earlier.setId("moment-before");
        HBox controls = Layouts.row(
                moment, earlier, Widgets.iconButton("The kept moment after", Feather.CHEVRON_RIGHT, () -> step(true)));
        killer.ifPresent(kills -> {
            Button kill = Widgets.smallButton(
                    "kill-session", "Kill…", () -> rows.selected().ifPresent(line -> kills.propose(line.seen())));
            kill.getStyleClass().addAll(Styles.DANGER, Styles.BUTTON_OUTLINED);
            kill.disableProperty()
                    .bind(Bindings.createBooleanBinding(
                            () -> rows.selected().filter(this::canBeKilled).isEmpty(),
                            rows.selectedProperty(),
                            model.tick));
            controls.getChildren().add(kill);
        });
        return new DetailPane(
                DetailPane.describing(
                        rows,
                        SessionLine::statement,
                        rows.selectedProperty()
                                .map(line -> line.map(SessionLine::facts).orElse(""))),
                controls);
    }

    /** Without a transaction or a lock, nothing tells that its connection still serves the same client. */
    private boolean canBeKilled(SessionLine line) {
        return (line.seen().session().transaction() != null
                        || !line.node().waiters().isEmpty())
                && model.tick.get().stream()
                        .flatMap(tick -> tick.moment().sessions().stream())
                        .anyMatch(now -> now.continues(line.seen()));
    }

    private void step(boolean later) {
        IncidentHistory history = model.source.incidents();
        model.sessions
                .value()
                .flatMap(IncidentsViewModel.Sessions::moment)
                .map(SessionMoment::time)
                .ifPresent(time -> tasks.run(
                        () -> later ? history.momentAfter(time) : history.momentBefore(time),
                        found -> found.ifPresent(moment -> model.open(moment.time())),
                        _ -> model.sessions.refresh()));
    }

    private static String age(Duration age) {
        return age.toMinutes() == 0 ? Words.span(age) : Words.period(age);
    }

    private static String caption(IncidentsViewModel.Sessions read) {
        return read.moment()
                .map(moment -> {
                    long away = read.asked().map(asked -> moment.time() - asked).orElse(0L);
                    String time = read.asked().isEmpty() ? "Now" : "At " + Figures.moment(moment.time());
                    return time
                            + (Math.abs(away) <= NEAR
                                    ? ""
                                    : ", the nearest kept: %s %s"
                                            .formatted(
                                                    Words.period(Duration.ofMillis(Math.abs(away))),
                                                    away < 0 ? "earlier" : "later"))
                            + (moment.unread().isEmpty()
                                    ? ""
                                    : "  ·  %s unknown"
                                            .formatted(
                                                    Words.count(moment.unread().size(), "server")))
                            + (moment.omitted() == 0 ? "" : "  ·  %,d left out".formatted(moment.omitted()));
                })
                .orElse("");
    }

    private static Node whenEmpty(IncidentsViewModel.Sessions read) {
        return read.moment()
                .map(moment -> moment.unread().isEmpty()
                        ? StateView.empty(
                                Feather.MOON,
                                "No session is active",
                                "None runs a statement or has a transaction open at this moment.")
                        : StateView.error(
                                "Not every server's sessions are known",
                                "Unknown on %s."
                                        .formatted(Words.list(moment.unread().stream()
                                                .map(Subject::name)
                                                .toList()))))
                .orElseGet(() -> read.asked().isEmpty()
                        ? StateView.loading("Asking the servers", "")
                        : StateView.empty(Feather.CLOCK, "No sessions were recorded", ""));
    }
}
