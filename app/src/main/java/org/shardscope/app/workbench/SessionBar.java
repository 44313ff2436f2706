package org.shardscope.app.workbench;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Stream;
import javafx.beans.property.SimpleBooleanProperty;
import javafx.beans.value.ObservableValue;
import javafx.scene.control.Button;
import javafx.scene.control.ComboBox;
import javafx.scene.control.Label;
import javafx.scene.control.ListCell;
import javafx.scene.control.Tooltip;
import javafx.scene.layout.HBox;
import org.jspecify.annotations.Nullable;
import org.kordamp.ikonli.Ikon;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Tasks;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.workbench.keys.Activation;
import org.shardscope.app.workbench.session.TabSession.Transaction;
import org.shardscope.app.workbench.session.TargetParts;
import org.shardscope.app.workbench.tabs.QueryTab;
import org.shardscope.app.workbench.tabs.WorkbenchServices;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** Where a tab's statements go, and whether it has a transaction open. */
final class SessionBar extends HBox {
    private static final String ALL_SHARDS = "All shards";

    private final QueryTab tab;
    private final WorkbenchServices workspace;
    private final boolean sharded;
    private final ComboBox<String> keyspace = new ComboBox<>();
    private final ComboBox<String> shard = new ComboBox<>();
    private final ComboBox<String> tabletType = new ComboBox<>();

    private List<String> keyspaces = List.of();
    private boolean showing;

    SessionBar(QueryTab tab, WorkbenchServices workspace) {
        this.tab = tab;
        this.workspace = workspace;
        ClusterConnection connection = workspace.context().connection();
        sharded = connection.capabilities().sharded();

        getStyleClass().addAll("bar", "session-bar");
        keyspace.setPromptText(sharded ? "No keyspace" : "No database");
        picker(keyspace, "keyspace", sharded ? "Keyspace" : "Database", chosen -> parts().in(chosen));
        Widgets.showWhile(keyspace, new SimpleBooleanProperty(tab.browser().isEmpty()));
        tab.browser()
                .ifPresent(table -> getChildren()
                        .add(Widgets.label(table.viewProperty().get().keyspace(), "strong")));
        if (sharded) {
            picker(
                    shard,
                    "shard",
                    "Shard. One shard gets statements unplanned, and no vindex checks the rows",
                    chosen -> new TargetParts(
                            parts().keyspace(), chosen.equals(ALL_SHARDS) ? "" : chosen, parts().tabletType()));
            picker(
                    tabletType,
                    "tablet-type",
                    "Tablet type",
                    chosen -> new TargetParts(parts().keyspace(), parts().shard(), chosen));
        }
        Label readOnly = Widgets.badge("Read-only", Tone.ACCENT);
        readOnly.setId("read-only");
        Widgets.showWhile(readOnly, connection.readOnlyProperty());
        getChildren().addAll(readOnly, new Spacer());
        addTransaction();
        tab.target().subscribe(_ -> show());
        readChoices();
    }

    private TargetParts parts() {
        return TargetParts.parse(tab.target().getValue(), sharded);
    }

    private void picker(ComboBox<String> box, String id, String description, Function<String, TargetParts> target) {
        box.setId(id);
        box.setAccessibleText(description);
        // The stock cell shows the prompt only until there has been a value.
        box.setButtonCell(new ListCell<>() {
            @Override
            protected void updateItem(@Nullable String item, boolean empty) {
                super.updateItem(item, empty);
                setText(item == null ? box.getPromptText() : item);
            }
        });
        box.setTooltip(new Tooltip(description));
        box.disableProperty()
                .bind(tab.runner()
                        .runningProperty()
                        .or(tab.session().transactionProperty().isEqualTo(Transaction.OPEN)));
        box.setOnShowing(_ -> {
            show();
            readChoices();
        });
        box.valueProperty().subscribe((_, chosen) -> {
            if (!showing && chosen != null) {
                tab.retarget(target.apply(chosen).toString());
                // Until the server has agreed, the session is where it was.
                workspace.context().tasks().foreground().execute(this::show);
            }
        });
        getChildren().add(box);
    }

    /** A choice that cannot be read is only not offered: the schema tree says why. */
    private void readChoices() {
        Tasks tasks = workspace.context().tasks();
        tasks.run(
                workspace.schema()::keyspaces,
                names -> {
                    keyspaces = names;
                    show();
                },
                _ -> {});
    }

    private void show() {
        TargetParts parts = parts();
        List<Shard> shards = workspace
                .context()
                .connection()
                .topology()
                .current()
                .keyspace(parts.keyspace())
                .map(Keyspace::shards)
                .orElse(List.of());
        Stream<String> types = shards.stream()
                .flatMap(each -> each.tablets().stream())
                .map(Tablet::type)
                .filter(type -> type == TabletType.REPLICA || type == TabletType.RDONLY)
                .sorted()
                .map(type -> type.name().toLowerCase(Locale.ROOT));
        showing = true;
        fill(keyspace, keyspaces.stream(), parts.keyspace());
        fill(
                shard,
                Stream.concat(Stream.of(ALL_SHARDS), shards.stream().map(Shard::name)),
                parts.shard().isEmpty() ? ALL_SHARDS : parts.shard());
        fill(tabletType, Stream.concat(Stream.of(TargetParts.PRIMARY), types), parts.tabletType());
        showing = false;
    }

    private static void fill(ComboBox<String> box, Stream<String> choices, String value) {
        List<String> items = Stream.concat(choices, Stream.of(value))
                .filter(item -> !item.isEmpty())
                .distinct()
                .toList();
        if (!items.equals(box.getItems())) {
            // A box goes on showing the item at its old index unless its value changes.
            box.setValue(null);
            box.getItems().setAll(items);
        }
        box.setValue(value.isEmpty() ? null : value);
    }

    private void addTransaction() {
        ObservableValue<Transaction> state = tab.session().transactionProperty();
        Label badge = Widgets.badge("", Tone.NEUTRAL);
        badge.setId("transaction");
        state.subscribe(transaction -> {
            switch (transaction) {
                case NONE -> mark(badge, "No transaction", Tone.NEUTRAL);
                case OPEN -> mark(badge, "Transaction open", Tone.WARNING);
                case LOST -> mark(badge, "Transaction lost", Tone.DANGER);
            }
        });
        getChildren()
                .addAll(
                        button("Begin", Feather.CORNER_DOWN_RIGHT, "BEGIN", state.map(now -> now == Transaction.NONE)),
                        button("Commit", Feather.CHECK, "COMMIT", state.map(now -> now == Transaction.OPEN)),
                        button("Roll back", Feather.ROTATE_CCW, "ROLLBACK", state.map(now -> now != Transaction.NONE)),
                        badge);
    }

    private static void mark(Label badge, String text, Tone tone) {
        badge.setText(text);
        tone.applyTo(badge);
    }

    private Button button(String label, Ikon icon, String sql, ObservableValue<Boolean> shown) {
        Button button = Widgets.button(label, icon, () -> tab.transact(sql));
        button.setId(label.toLowerCase(Locale.ROOT).replace(' ', '-'));
        button.getStyleClass().add("compact");
        button.setFocusTraversable(false);
        button.disableProperty().bind(tab.runner().runningProperty());
        Activation.once(button);
        Widgets.showWhile(button, shown);
        return button;
    }
}
