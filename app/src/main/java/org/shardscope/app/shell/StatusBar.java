package org.shardscope.app.shell;

import static java.util.stream.Collectors.joining;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import javafx.beans.property.ReadOnlyBooleanProperty;
import javafx.beans.property.ReadOnlyBooleanWrapper;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.Label;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Region;
import javafx.util.Subscription;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.actions.Refusal;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ConnectStep;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.Surveyor;
import org.shardscope.app.connections.view.ConnectionLook;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.ui.Question;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.client.Endpoint;
import org.shardscope.client.topology.Topology;

/** Which connection the window shows, whether it answers, what it lacks, and whether it may be changed. */
final class StatusBar extends HBox {
    private static final String SEPARATOR = "  ·  ";

    private static final String UNLOCKING =
            "This is production. Writes and administrative actions will be sent until you lock it again or close it.";

    private final WindowNavigation navigation;
    private final Function<ConnectionSlot, ScreenSet> screens;
    private final ReadOnlyBooleanWrapper writable = new ReadOnlyBooleanWrapper();
    private final Subscription following;
    private Subscription watching = Subscription.EMPTY;

    StatusBar(WindowNavigation navigation, Function<ConnectionSlot, ScreenSet> screens) {
        this.screens = screens;
        this.navigation = navigation;
        getStyleClass().add("status-bar");
        var current = navigation.connections().currentProperty();
        // Two connections may be in equal states, so a change of connection is followed as well.
        following = current.flatMap(ConnectionSlot::stateProperty)
                .subscribe(_ -> show(current.get()))
                .and(current.flatMap(ConnectionSlot::profileProperty).subscribe((_, _) -> show(current.get())));
    }

    ReadOnlyBooleanProperty writableProperty() {
        return writable.getReadOnlyProperty();
    }

    private void show(ConnectionSlot slot) {
        watching.unsubscribe();
        writable.set(false);
        Region dot = Widgets.dot(ConnectionLook.tone(slot));
        Label detail = Widgets.muted(ConnectionLook.state(slot));
        detail.setId("status-detail");
        getChildren().setAll(dot, Widgets.unclipped(slot.profile().name(), "status-name"), detail);
        if (slot.profile().production()) {
            getChildren().add(1, Widgets.unclipped("PRODUCTION", "strong"));
        }
        slot.connection().ifPresent(connection -> {
            watching = connection.topology().subscribe(slot.tasks().foreground(), snapshot -> {
                (snapshot.failure().isEmpty() ? Tone.SUCCESS : Tone.DANGER).applyTo(dot);
                detail.setText(snapshot.failure().orElseGet(() -> summary(connection, snapshot.topology())));
            });
            addControls(slot, connection);
        });
    }

    private static String summary(ClusterConnection connection, Topology topology) {
        if (!connection.capabilities().sharded()) {
            return connection
                    .client()
                    .server()
                    .map(server -> "Version " + server.version())
                    .orElse("Open");
        }
        return connection
                        .local()
                        .map(cluster -> cluster.serverDescription() + SEPARATOR)
                        .orElse("")
                + Surveyor.summary(topology, SEPARATOR);
    }

    private void addControls(ConnectionSlot slot, ClusterConnection connection) {
        List<ConnectStep> lacks = ConnectionLook.shortcomings(slot);
        if (!lacks.isEmpty()) {
            Button limited = button(
                    lacks.size() == 1 ? lacks.getFirst().title() : "Limited",
                    Feather.INFO,
                    () -> navigation.edit(slot));
            limited.setId("limited");
            limited.getStyleClass().add("limited");
            limited.setTooltip(new Tooltip(lacks.stream()
                    .map(lack -> lack.title() + ": " + lack.detail())
                    .collect(joining("\n"))));
            getChildren().add(limited);
        }
        Endpoint gateway = connection.client().gateway();
        getChildren()
                .addAll(
                        new Spacer(),
                        alert(screens.apply(slot)),
                        Widgets.unclipped(
                                connection.capabilities().sharded() ? "Gateway" : "Server", Styles.TEXT_MUTED),
                        Widgets.label(gateway.toString()));
        if (connection.capabilities().managesServers()) {
            getChildren()
                    .add(Widgets.iconButton(
                            "Copy the gateway's password",
                            Feather.KEY,
                            () -> Widgets.copyToClipboard(gateway.password())));
        }
        getChildren().add(lock(connection));
    }

    /** A desktop's notification cannot lead back into the window, so this does. */
    private Button alert(ScreenSet set) {
        ObservableValue<Optional<Event>> unseen = set.unseenAlertProperty();
        Button button = button(
                "",
                Feather.ALERT_OCTAGON,
                () -> unseen.getValue().map(Event::time).ifPresent(set::showMoment));
        button.setId("latest-alert");
        button.getStyleClass().add("alert");
        button.setMinWidth(0);
        button.setMnemonicParsing(false);
        button.managedProperty().bind(button.visibleProperty());
        watching = watching.and(unseen.subscribe(alert -> {
            button.setVisible(alert.isPresent());
            alert.ifPresent(event -> {
                button.setText(Figures.moment(event.time()) + "  " + event.text());
                button.setTooltip(Widgets.longTooltip(event.text() + "\nClick to open its moment."));
            });
        }));
        return button;
    }

    private Button lock(ClusterConnection connection) {
        Button lock = button("", Feather.LOCK, () -> {
            if (!connection.readOnly() || !connection.production()) {
                connection.setReadOnly(!connection.readOnly());
            } else if (mayUnlock(connection)) {
                unlockProduction(connection);
            }
        });
        lock.setId("lock");
        watching = watching.and(connection.readOnlyProperty().subscribe(readOnly -> {
            writable.set(!readOnly);
            lock.setText(readOnly ? "Read-only · Unlock" : "Writable · Lock");
            lock.setGraphic(new FontIcon(readOnly ? Feather.LOCK : Feather.UNLOCK));
        }));
        return lock;
    }

    private boolean mayUnlock(ClusterConnection connection) {
        return navigation
                .dialogs()
                .confirm(new Question("Allow changes on " + connection.name() + "?", UNLOCKING, "Unlock"));
    }

    /** It stays locked unless the audit log has taken the entry. */
    private void unlockProduction(ClusterConnection connection) {
        Action unlock = new Action("Allow changes", UNLOCKING, "Unlock", _ -> "The connection was unlocked.");
        Consumer<Exception> stillLocked =
                failure -> navigation.dialogs().error(connection.name() + " is still read-only", failure);
        navigation
                .tasks()
                .run(
                        () -> AuditLog.of(connection).run(unlock, _ -> {}),
                        outcome -> {
                            if (outcome.done()) {
                                connection.setReadOnly(false);
                            } else {
                                stillLocked.accept(new Refusal(outcome.message()));
                            }
                        },
                        stillLocked);
    }

    private static Button button(String text, Feather icon, Runnable action) {
        Button button = Widgets.button(text, icon, action);
        button.getStyleClass().addAll(Styles.FLAT, "status-button");
        return button;
    }

    void close() {
        following.unsubscribe();
        watching.unsubscribe();
    }
}
