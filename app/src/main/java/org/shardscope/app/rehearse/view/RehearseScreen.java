package org.shardscope.app.rehearse.view;

import static java.util.stream.Collectors.joining;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import javafx.beans.property.StringProperty;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.TextArea;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.advise.AdviceText;
import org.shardscope.app.connections.ScreenContext;
import org.shardscope.app.connections.profile.LocalProfile;
import org.shardscope.app.rehearse.Rehearsal;
import org.shardscope.app.rehearse.view.RehearseViewModel.Origin;
import org.shardscope.app.ui.FormGrid;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Page;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.Screen;
import org.shardscope.app.ui.Segments;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Widgets;

/** Makes a local cluster from a dump, or from a keyspace of the connection. */
public final class RehearseScreen implements Screen {
    private static final int MOST_SHARDS = 16;
    private static final int MOST_REPLICAS = 2;

    private final ScreenContext context;
    private final Consumer<LocalProfile> opener;
    private final RehearseViewModel model;
    private final Page page;

    /** {@code opener} saves a new local cluster as a connection, and switches to it. */
    public RehearseScreen(ScreenContext context, Consumer<LocalProfile> opener) {
        this.context = context;
        this.opener = opener;
        model = new RehearseViewModel(context);
        BorderPane form = new BorderPane();
        model.origin.subscribe(origin -> form.setCenter(Layouts.scrolling(form(origin))));
        Node origins = new Segments<>(
                List.of(Origin.values()), origin -> origin == Origin.DUMP ? "A dump" : "This connection", model.origin);
        Panel source = new Panel("Start from", Layouts.growing(form), origins);
        source.disableProperty().bind(model.stateProperty().map(RehearseViewModel.Working.class::isInstance));
        BorderPane result = new BorderPane();
        model.stateProperty().subscribe(state -> result.setCenter(viewOf(state)));
        page = new Page(
                "Rehearse",
                "Try an application or a change on a new cluster, on this computer",
                new HBox(
                        12,
                        Layouts.evenlyWide(source),
                        Layouts.evenlyWide(new Panel("The new cluster", Layouts.growing(result)))));
    }

    private Node form(Origin origin) {
        FormGrid form = new FormGrid(1);
        if (origin == Origin.DUMP) {
            form.row("Dump", file("dump", model.dump, "From mysqldump or phpMyAdmin"))
                    .row("Workload", file("workload", model.workload, "A general log, to choose keys by"))
                    .row("VSchema", file("VSchema", model.vschema, "The advisor's best"))
                    .row("Keyspace", FormGrid.text("rehearse-name", model.name, "The dump's database"))
                    .row("Shards", FormGrid.count(model.shards, 1, MOST_SHARDS));
        } else if (model.canCopy()) {
            ComboBox<String> keyspace = new ComboBox<>(model.keyspaces);
            keyspace.setId("rehearse-keyspace");
            keyspace.setMaxWidth(Double.MAX_VALUE);
            keyspace.valueProperty().bindBidirectional(model.keyspace);
            form.row("Keyspace", keyspace)
                    .hint("Its tables, VSchema and shard ranges are copied. Nothing is changed on "
                            + context.connection().name() + ".")
                    .row("Rows", FormGrid.check("rehearse-rows", "Copy them to this computer too", model.rows))
                    .hint("They are read in chunks, from replicas where there are some, and as the throttler allows.");
        } else {
            return StateView.empty(
                    Feather.COPY,
                    "This needs vtctld",
                    "Only a connection with vtctld can read a keyspace's VSchema. A dump needs none.");
        }
        return form.row("Replicas of each", FormGrid.count(model.replicas, 0, MOST_REPLICAS))
                .row("Server", file("server", model.server, "The installed mariadbd or mysqld"))
                .row(
                        "Folder",
                        FormGrid.path(
                                "rehearse-folder",
                                model.folder,
                                "A new or empty one",
                                () -> context.dialogs().chooseFolder("The cluster's folder")))
                .row("", Widgets.mainButton("make-cluster", "Make cluster", model::make));
    }

    private Node file(String what, StringProperty path, String prompt) {
        return FormGrid.path(
                "rehearse-" + what.toLowerCase(Locale.ROOT),
                path,
                prompt,
                () -> context.dialogs().openFile("Choose the " + what));
    }

    private Node viewOf(RehearseViewModel.State state) {
        return switch (state) {
            case RehearseViewModel.Idle _ ->
                StateView.empty(
                        Feather.COPY,
                        "Press Make cluster",
                        "It gets servers of its own, and becomes one of your connections.");
            case RehearseViewModel.Working _ ->
                StateView.working("Making the cluster", model.stepProperty(), model::reset);
            case RehearseViewModel.Failed(String reason) -> StateView.error("No cluster was made", reason);
            case RehearseViewModel.Made(Rehearsal rehearsal, LocalProfile profile) -> {
                TextArea account = Widgets.readable("rehearsal-notes");
                account.setText(
                        Stream.concat(rehearsal.advice().map(AdviceText::chosen).stream(), rehearsal.notes().stream())
                                .collect(joining("\n\n")));
                account.setWrapText(true);
                Button open = Widgets.mainButton("open-rehearsal", "Open it", () -> {
                    model.reset();
                    opener.accept(profile);
                });
                HBox heading = Layouts.row(Widgets.label(profile.name() + " is ready."), new Spacer(), open);
                heading.getStyleClass().add("panel-header");
                yield new VBox(heading, Layouts.growing(account));
            }
        };
    }

    @Override
    public Node view() {
        return page;
    }

    @Override
    public void shown() {
        model.listKeyspaces();
    }

    @Override
    public Optional<String> unsavedWork() {
        return Optional.of("A cluster is still being made.")
                .filter(_ -> model.stateProperty().get() instanceof RehearseViewModel.Working);
    }
}
