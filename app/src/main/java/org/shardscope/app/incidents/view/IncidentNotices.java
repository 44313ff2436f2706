package org.shardscope.app.incidents.view;

import atlantafx.base.theme.Styles;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javafx.beans.property.BooleanProperty;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.incidents.alerts.IncidentAlerts;
import org.shardscope.app.incidents.session.Blocking;
import org.shardscope.app.incidents.session.LockNode;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.activity.Limitation;

/** The lines that say who blocks others, and what cannot be seen. Each takes room only while it has something to say. */
final class IncidentNotices {
    private IncidentNotices() {}

    /** The present blocker, or else the worst of the described time. */
    static Node blocker(IncidentsViewModel model, Optional<SessionKiller> killer) {
        Label text = Widgets.label("");
        text.setId("blocker-notice");
        text.setGraphic(new FontIcon(Feather.LOCK));
        Supplier<Optional<LockNode>> present = () -> model.blocker.value().flatMap(Function.identity());
        Supplier<Optional<Blocking>> past = () -> model.findings.value().flatMap(SpanFindings::worst);
        Button kill = Widgets.smallButton(
                "kill-blocker",
                "Kill…",
                () -> present.get().ifPresent(root -> killer.orElseThrow().propose(root.seen())));
        kill.getStyleClass().add(Styles.DANGER);
        kill.managedProperty().bind(kill.visibleProperty());
        HBox bar = bar(
                text,
                Widgets.smallButton("show-blocker", "Show who waits", () -> {
                    if (present.get().isPresent()) {
                        model.axis.resume();
                        model.detail.set(IncidentsViewModel.Detail.SESSIONS);
                    } else {
                        past.get().ifPresent(blocking -> model.open(blocking.worstAt()));
                    }
                }),
                kill);
        Runnable show = () -> {
            kill.setVisible(present.get().isPresent());
            (kill.isVisible() ? Tone.DANGER : Tone.NEUTRAL).applyTo(bar);
            text.setText(present.get()
                    .map(root -> "Now: %s %sblocks %s. %s"
                            .formatted(
                                    root.seen().name(),
                                    root.inferred() ? "probably " : "",
                                    Words.count(root.waiterCount(), "session"),
                                    IncidentAlerts.doing(root.seen())))
                    .or(() -> past.get()
                            .map(worst -> "At %s, %s %sblocked %s for %s. %s"
                                    .formatted(
                                            Figures.moment(worst.time().start()),
                                            worst.blocker().name(),
                                            worst.inferred() ? "probably " : "",
                                            Words.count(worst.waiters(), "session"),
                                            Words.span(Duration.ofMillis(
                                                    worst.time().length())),
                                            worst.blocker()
                                                    .statement()
                                                    .map(last -> "Its last statement: " + last.text())
                                                    .orElse(""))))
                    .orElse(""));
        };
        model.blocker.stateProperty().subscribe(show);
        model.findings.stateProperty().subscribe(show);
        return bar;
    }

    /** The first problem with its remedy, and on request the others. */
    static Node limits(IncidentsViewModel model) {
        Label text = Widgets.wrapped("");
        text.setId("incident-limits");
        text.setGraphic(new FontIcon(Feather.EYE_OFF));
        BooleanProperty whole = new SimpleBooleanProperty();
        Button more = Widgets.smallButton("more-limits", "", () -> whole.set(!whole.get()));
        Widgets.showWhile(more, more.textProperty().isNotEmpty());
        HBox bar = bar(
                text,
                more,
                Widgets.iconButton(
                        "Copy", Feather.COPY, () -> Widgets.copyToClipboard(String.join("\n", problems(model)))));
        Tone.WARNING.applyTo(bar);
        Runnable show = () -> {
            List<String> all = problems(model);
            text.setText(all.stream().limit(whole.get() ? all.size() : 1).collect(Collectors.joining("\n")));
            more.setText(all.size() < 2 ? "" : whole.get() ? "Fewer" : "%d more".formatted(all.size() - 1));
        };
        Stream.of(whole, model.tick, model.findings.stateProperty(), model.load.stateProperty())
                .forEach(input -> input.subscribe(_ -> show.run()));
        return bar;
    }

    private static List<String> problems(IncidentsViewModel model) {
        Map<Limitation, String> limited = new TreeMap<>(Comparator.comparing(Limitation::problem));
        model.findings
                .value()
                .ifPresent(findings ->
                        findings.limitations().forEach(each -> limited.put(each.limitation(), each.servers())));
        model.tick
                .get()
                .filter(_ -> model.axis.isLive())
                .ifPresent(tick -> tick.limitations()
                        .forEach((limitation, servers) -> limited.put(
                                limitation,
                                Words.list(servers.stream().map(Subject::name).toList()))));
        Stream<String> failures = Stream.concat(
                        Stream.of(model.load.stateProperty().get().failure()),
                        model.source.live().stream()
                                .flatMap(live -> Stream.of(
                                        live.recorder().problem(),
                                        live.recording().webhook().problem())))
                .flatMap(Optional::stream);
        return Stream.concat(
                        failures,
                        limited.entrySet().stream()
                                .map(each -> "%s: %s %s"
                                        .formatted(
                                                each.getValue(),
                                                each.getKey().problem(),
                                                each.getKey().remedy())
                                        .strip()))
                .toList();
    }

    private static HBox bar(Label text, Node... controls) {
        text.setMaxWidth(Double.MAX_VALUE);
        text.setMinWidth(0);
        HBox bar = Layouts.row(Layouts.growing(text));
        bar.getChildren().addAll(controls);
        bar.getStyleClass().addAll("callout", "incident-notice");
        bar.setMinHeight(Region.USE_PREF_SIZE);
        Widgets.showWhile(bar, text.textProperty().isNotEmpty());
        return bar;
    }
}
