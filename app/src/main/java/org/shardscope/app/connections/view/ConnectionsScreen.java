package org.shardscope.app.connections.view;

import atlantafx.base.controls.Spacer;
import atlantafx.base.theme.Styles;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import javafx.beans.Observable;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.MenuButton;
import javafx.scene.control.MenuItem;
import javafx.scene.layout.HBox;
import javafx.scene.layout.Priority;
import javafx.scene.layout.StackPane;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.kordamp.ikonli.javafx.FontIcon;
import org.shardscope.app.connections.ConnectStep;
import org.shardscope.app.connections.ConnectionList;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.Connector;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.connections.profile.Profile;
import org.shardscope.app.connections.profile.ProfileType;
import org.shardscope.app.ui.Dialogs;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Look;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Widgets;

/** The saved connections, and a form for the chosen one. */
public final class ConnectionsScreen implements Screen {
    private final ConnectionList connections;
    private final ConnectionsViewModel model;
    private final ProfileList list;
    private final StackPane formArea = new StackPane();
    private final StepList steps = new StepList();
    private final Button test;
    private final Button save;
    private final Button reconnect;
    private final Button close;
    private final Button remove;
    private final Button open;
    private final Page page;

    /** {@code goTo} takes the user to a connection's own screens. */
    public ConnectionsScreen(
            ConnectionList connections,
            Connector connector,
            Tasks tasks,
            Dialogs dialogs,
            Consumer<ConnectionSlot> goTo) {
        this.connections = connections;
        model = new ConnectionsViewModel(connections, connector, tasks, dialogs);
        Runnable saveAndOpen = () -> model.save(slot -> {
            slot.open();
            goTo.accept(slot);
        });
        list = new ProfileList(connections, model, saveAndOpen);
        test = button("test-connection", "Test connection", Feather.ZAP, model::test);
        save = button("save-connection", "Save", Feather.SAVE, () -> model.save(_ -> {}));
        reconnect = button("reconnect", "Reconnect", Feather.REFRESH_CW, model::reconnect);
        close = button("close-connection", "Close", Feather.POWER, model::close);
        remove = button("remove-connection", "Remove", Feather.TRASH_2, model::delete);
        open = button("open-connection", "Open", Feather.ARROW_RIGHT, saveAndOpen);
        open.getStyleClass().add(Styles.ACCENT);

        HBox buttons = new HBox(test, remove, new Spacer(), reconnect, close, save, open);
        buttons.getStyleClass().add("form-buttons");
        formArea.setMinSize(0, 0);
        VBox editor = new VBox(Layouts.growing(formArea), steps, buttons);
        editor.getStyleClass().add("panel");
        HBox.setHgrow(editor, Priority.ALWAYS);
        Panel saved = new Panel("Saved", list);
        saved.getStyleClass().add("profiles");
        page = new Page(
                "Connections",
                "Vitess clusters, plain servers and local clusters. Several can be open at once",
                new HBox(12, saved, editor),
                newMenu());
        page.getStylesheets().add(Look.resource(ConnectionsScreen.class, "connections.css"));

        model.draftProperty()
                .subscribe(draft -> formArea.getChildren()
                        .setAll(
                                switch (draft) {
                                    case LocalDraft local -> LocalForm.of(local, connector.data(), dialogs);
                                    case RemoteDraft remote -> new RemoteForm(remote, dialogs, connector.data(), tasks);
                                }));
        for (Observable source : List.of(
                model.draftProperty(),
                model.changedProperty(),
                model.diagnosis().steps(),
                model.diagnosis().testingProperty(),
                connections.slots())) {
            source.subscribe(this::refresh);
        }
        refresh();
    }

    private static Button button(String id, String text, Feather icon, Runnable action) {
        Button button = Widgets.button(text, icon, action);
        button.setId(id);
        button.managedProperty().bind(button.visibleProperty());
        return button;
    }

    private MenuButton newMenu() {
        MenuButton menu = new MenuButton("New connection", new FontIcon(Feather.PLUS));
        menu.setId("new-connection");
        for (ProfileType kind :
                List.of(ProfileType.VITESS, ProfileType.KUBERNETES, ProfileType.PLAIN, ProfileType.LOCAL)) {
            MenuItem item = new MenuItem(kind.label());
            item.setId("new-" + kind.name().toLowerCase(Locale.ROOT));
            item.setOnAction(_ -> create(kind));
            menu.getItems().add(item);
        }
        return menu;
    }

    public void create(ProfileType kind) {
        model.create(kind);
        formArea.applyCss();
        Optional.ofNullable(formArea.lookup("#profile-name")).ifPresent(Node::requestFocus);
    }

    public void select(ConnectionSlot slot) {
        model.select(slot);
    }

    private void refresh() {
        Profile profile = model.draftProperty().get().profile();
        Optional<ConnectionSlot> slot = model.slot();
        boolean changed = model.changedProperty().get();
        boolean testing = model.diagnosis().testingProperty().get();
        boolean wanted = slot.filter(ConnectionSlot::wanted).isPresent();
        boolean local = profile instanceof LocalProfile;
        test.setVisible(!local);
        test.setText(testing ? "Testing…" : "Test connection");
        remove.setVisible(slot.isPresent() && !profile.id().equals(LocalProfile.BUILT_IN.id()));
        reconnect.setVisible(
                !local && !changed && slot.flatMap(ConnectionSlot::connection).isPresent());
        close.setVisible(wanted);
        close.setText(local ? "Stop" : "Close");
        save.setDisable(!changed);
        save.setText(wanted && changed ? "Save and reconnect" : "Save");
        open.setText(slot.flatMap(ConnectionSlot::connection).isPresent() ? "Show" : local ? "Start" : "Open");
        List<ConnectStep> shown = model.diagnosis().steps();
        if (shown.isEmpty() && !testing) {
            shown = connections
                    .storeProblem()
                    .map(problem -> List.of(new ConnectStep("Saved connections", ConnectStep.Result.FAILED, problem)))
                    .or(() -> slot.map(ConnectionLook::shortcomings))
                    .orElse(List.of());
        }
        steps.show(shown);
        steps.setVisible(!shown.isEmpty());
        steps.setManaged(!shown.isEmpty());
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void shown() {
        list.requestFocus();
    }

    @Override
    public Optional<String> unsavedWork() {
        return model.changedProperty().get() ? Optional.of("Changes to a connection are not saved.") : Optional.empty();
    }
}
