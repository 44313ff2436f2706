package org.shardscope.app.workbench.plan.locate;

import atlantafx.base.theme.Styles;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import javafx.beans.binding.Bindings;
import javafx.scene.Node;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ScrollPane;
import javafx.scene.control.TextField;
import javafx.scene.layout.BorderPane;
import javafx.scene.layout.HBox;
import javafx.scene.layout.VBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.keyrange.KeyRangeBar;
import org.shardscope.app.workbench.api.SqlOpener;
import org.shardscope.app.workbench.plan.locate.LocateViewModel.Found;
import org.shardscope.app.workbench.plan.locate.LocateViewModel.TableVindex;
import org.shardscope.app.workbench.plan.locate.RowLocator.Place;
import org.shardscope.client.ClusterClient;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.vindex.KeyspaceId;
import org.shardscope.engine.catalog.vindex.LookupVindex;

/** "Where is this row?": a value's keyspace ids on the keyspace's shards. */
public final class LocatePane extends BorderPane {
    private final LocateViewModel model;
    private final SqlOpener opener;
    private final List<TextField> fields = new ArrayList<>();
    private final HBox values = new HBox(8);

    public LocatePane(ClusterClient client, SqlOpener opener, Tasks tasks) {
        this.opener = opener;
        model = new LocateViewModel(client, tasks);
        ComboBox<@Nullable TableVindex> key = new ComboBox<>();
        Bindings.bindContent(key.getItems(), model.keys());
        key.setId("locate-key");
        key.setAccessibleText("Table and vindex");
        key.setPrefWidth(300);
        key.valueProperty().bindBidirectional(model.keyProperty());
        model.keyProperty().subscribe(this::askFor);
        Button find = Widgets.button("Find", Feather.SEARCH, this::find);
        find.setId("locate");
        find.disableProperty().bind(model.keyProperty().isNull());
        HBox form = new HBox(key, values, find);
        form.getStyleClass().add("plan-form");
        setTop(form);
        Label leftOut = Widgets.message("plan-note");
        leftOut.textProperty().bind(model.leftOutProperty());
        setBottom(leftOut);
        model.stateProperty().subscribe(this::show);
        setMinSize(0, 0);
    }

    /** Reads the tables anew, and starts on one of those named. */
    public void shown(Set<String> likelyTables) {
        model.load(likelyTables);
    }

    public void close() {
        model.close();
    }

    private void askFor(@Nullable TableVindex key) {
        fields.clear();
        for (String column : key == null ? List.<String>of() : key.columns()) {
            TextField field = new TextField();
            field.setPromptText("Value of " + column);
            field.setAccessibleText(field.getPromptText());
            field.getStyleClass().add("locate-value");
            field.setOnAction(_ -> find());
            fields.add(field);
        }
        values.getChildren().setAll(fields);
    }

    private void find() {
        model.find(fields.stream().map(TextField::getText).toList());
    }

    private void show(LocateViewModel.State state) {
        setCenter(
                switch (state) {
                    case LocateViewModel.Phase.LOADING -> StateView.loading("Asking the cluster", "");
                    case LocateViewModel.Phase.READY ->
                        StateView.empty(
                                Feather.MAP_PIN,
                                "Where is this row?",
                                "Type a value, without quotes, to see its keyspace id and its shard.");
                    case LocateViewModel.Failed(String title, String reason) ->
                        StateView.empty(Feather.MAP_PIN, title, reason);
                    case Found found
                    when found.location().places().isEmpty() ->
                        StateView.empty(
                                Feather.MAP_PIN,
                                "The lookup table has no entry for this value",
                                found.vindex().vindex() instanceof LookupVindex lookup && lookup.writeOnly()
                                        ? "The vindex is write_only, so it may not know all rows yet."
                                        : "So a query for it goes to no shard.");
                    case Found found -> result(found);
                });
    }

    private Node result(Found found) {
        List<Place> places = found.location().places();
        List<KeyspaceId> ids =
                places.stream().flatMap(place -> place.ids().stream()).toList();
        List<String> shards = places.stream().map(Place::shard).toList();
        KeyRangeBar bar = new KeyRangeBar();
        bar.show(
                found.table().shards().stream()
                        .map(shard -> new KeyRangeBar.Segment(
                                shard.name(), "", shards.contains(shard.name()) ? Tone.ACCENT : Tone.NEUTRAL))
                        .toList(),
                ids.stream()
                        .map(id -> new KeyRangeBar.Marker(id, ids.size() == 1 ? id.toString() : ""))
                        .toList());
        Label answer =
                Widgets.wrapped((shards.size() == 1 ? "Shard " : "Shards ") + String.join(", ", shards), "state-title");
        answer.setId("locate-answer");
        Label detail = Widgets.wrapped(how(found, ids) + " " + presence(places), Styles.TEXT_MUTED);
        detail.setId("locate-detail");
        HBox actions = new HBox(
                8,
                Widgets.button(
                        "Open a query for it",
                        Feather.EXTERNAL_LINK,
                        () -> opener.open(
                                found.location().select(),
                                found.table().keyspace().name())),
                Widgets.button(
                        "Copy keyspace id",
                        Feather.COPY,
                        () -> Widgets.copyToClipboard(
                                ids.stream().map(KeyspaceId::toString).collect(Collectors.joining("\n")))));
        VBox box = new VBox(bar, answer, detail, actions);
        box.getStyleClass().add("locate-result");
        ScrollPane scroller = new ScrollPane(box);
        scroller.setFitToWidth(true);
        return scroller;
    }

    private static String how(Found found, List<KeyspaceId> ids) {
        String outcome = ids.size() == 1 ? "the keyspace id " + ids.getFirst() : Words.count(ids.size(), "keyspace id");
        if (found.vindex().vindex() instanceof LookupVindex lookup) {
            return "The lookup table " + lookup.table() + " gives " + outcome + ".";
        }
        boolean spellingMatters = found.vindex().columns().stream()
                .anyMatch(column -> !ColumnValues.keepsEqualTogether(
                        found.vindex(), found.table().column(column)));
        return "The " + found.vindex().vindex().type() + " vindex gives " + outcome + "."
                + (spellingMatters ? " An equal value that is spelt otherwise can lie on another shard." : "");
    }

    private static String presence(List<Place> places) {
        if (places.getFirst().rows().isEmpty()) {
            return "The column has no index, so the rows were not looked for.";
        }
        int rows = places.stream().mapToInt(place -> place.rows().orElse(0)).sum();
        if (rows > RowLocator.MAX_ROWS) {
            return "More than " + Words.count(RowLocator.MAX_ROWS, "row") + " there have this value.";
        }
        return rows == 0
                ? "No row there has this value now."
                : Words.count(rows, "row") + " there " + (rows == 1 ? "has" : "have") + " this value.";
    }
}
