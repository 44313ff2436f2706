package org.shardscope.app.monitor;

import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Function;
import javafx.beans.property.ObjectProperty;
import javafx.beans.property.SimpleObjectProperty;
import javafx.geometry.Pos;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.ListView;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.monitor.board.Remarks;
import org.shardscope.app.monitor.board.ThrottleExplanation;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.ui.Segments;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;

/** Why apps are throttled now or at the picked moment, and the events on the charts. */
final class WhyPanel extends VBox {
    private static final String WHY = "Why throttled";
    private static final String EVENTS = "Events";

    /** A list's selection also moves when its items are replaced, which is not the user's choice. */
    private boolean updating;

    /** {@code showSessions} leads to the sessions of the picked moment. Without shards there is no throttler to explain. */
    WhyPanel(MonitorViewModel monitor, Remarks remarks, boolean sharded, Runnable showSessions) {
        getStyleClass().addAll("panel", "why");
        ObjectProperty<String> tab = new SimpleObjectProperty<>(sharded ? WHY : EVENTS);
        Label moment = Widgets.elided("", Styles.TEXT_MUTED);
        moment.setAlignment(Pos.CENTER_RIGHT);
        moment.setId("why-moment");
        Button unpin = Widgets.iconButton(
                "Back to now", Feather.X, () -> monitor.axis().pin(OptionalLong.empty()));
        unpin.setId("unpin");
        Widgets.showWhile(unpin, monitor.axis().pinnedProperty().map(OptionalLong::isPresent));
        Button sessions = Widgets.smallButton("moment-sessions", "Sessions", showSessions);
        Widgets.showWhile(sessions, unpin.visibleProperty());

        Label verdict = Widgets.wrapped("", Styles.TEXT_MUTED, "verdict");
        ListView<ThrottleExplanation.Finding> findings = list("findings", verdict, WhyPanel::findingView);
        Runnable show = () -> monitor.explanationProperty()
                .get()
                .ifPresentOrElse(
                        explanation -> {
                            moment.setText(
                                    monitor.axis().pinnedProperty().get().isEmpty()
                                            ? "Now, or click a chart"
                                            : when(explanation.time()));
                            verdict.setText(remarks.noReasons().orElse(explanation.verdict()));
                            setIfChanged(findings, explanation.findings());
                        },
                        () -> {
                            moment.setText("");
                            verdict.setText("Click a moment on a chart.");
                            setIfChanged(findings, List.of());
                        });
        monitor.explanationProperty().subscribe(show);
        monitor.axis().pinnedProperty().subscribe(show);
        ListView<Event> events =
                list("events", Widgets.muted("Nothing happened in the time shown."), WhyPanel::eventView);
        monitor.boardProperty()
                .subscribe(
                        board -> setIfChanged(events, board.timeline().events().reversed()));
        events.getSelectionModel().selectedItemProperty().addListener((_, _, event) -> {
            if (event != null && !updating) {
                monitor.axis().pin(OptionalLong.of(event.time()));
            }
        });
        Widgets.showWhile(findings, tab.isEqualTo(WHY));
        Widgets.showWhile(events, tab.isEqualTo(EVENTS));
        HBox header = new HBox(
                sharded
                        ? new Segments<>(List.of(WHY, EVENTS), Function.identity(), tab)
                        : Widgets.label(EVENTS, "panel-title"),
                moment,
                sessions,
                unpin);
        header.getStyleClass().add("chart-tools");
        getChildren().addAll(header, findings, events);
    }

    private static String when(Interval time) {
        return time.length() > 15_000
                ? "The worst of %s from %s"
                        .formatted(Words.period(Duration.ofMillis(time.length())), Figures.moment(time.start()))
                : "At " + Figures.moment(time.end());
    }

    private <T> void setIfChanged(ListView<T> list, List<T> items) {
        if (!items.equals(list.getItems())) {
            updating = true;
            list.getItems().setAll(items);
            updating = false;
        }
    }

    private static <T> ListView<T> list(String id, Node placeholder, Function<T, Node> view) {
        ListView<T> list = Widgets.named(id, new ListView<>());
        list.setPlaceholder(placeholder);
        list.setCellFactory(_ -> {
            ListCell<T> cell = new ListCell<>();
            cell.setPrefWidth(0); // So that its text wraps.
            cell.graphicProperty().bind(cell.itemProperty().map(view));
            return cell;
        });
        VBox.setVgrow(list, Priority.ALWAYS);
        return list;
    }

    private static Node findingView(ThrottleExplanation.Finding finding) {
        Label headline = Widgets.label(finding.headline(), "strong", "finding-headline");
        headline.setGraphic(Widgets.dot(
                switch (finding.severity()) {
                    case STALLED -> Tone.DANGER;
                    case REFUSED -> Tone.WARNING;
                    case WOULD_BE_REFUSED -> Tone.NEUTRAL;
                }));
        return new Entry(headline, Widgets.wrapped(finding.detail(), "finding-detail"));
    }

    private static Node eventView(Event event) {
        return new Entry(Widgets.wrapped(Figures.moment(event.time()) + "   " + event.text(), "event-text"));
    }

    /** A cell asks its graphic for a height without giving it a width, so wrapped text needs the list's. */
    private static final class Entry extends VBox {
        private static final double CELL_MARGINS = 34;

        Entry(Node... lines) {
            super(lines);
        }

        @Override
        protected double computePrefHeight(double width) {
            return super.computePrefHeight(computePrefWidth(-1));
        }

        @Override
        protected double computePrefWidth(double height) {
            return getParent() instanceof ListCell<?> cell ? cell.getListView().getWidth() - CELL_MARGINS : 0;
        }
    }
}
