package org.shardscope.app.operations.routing;

import atlantafx.base.controls.Spacer;
import java.util.List;
import java.util.Locale;
import javafx.scene.Node;
import javafx.scene.control.Label;
import javafx.scene.layout.VBox;
import org.kordamp.ikonli.feather.Feather;
import org.shardscope.app.admin.AdminPane;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Layouts;
import org.shardscope.app.ui.Panel;
import org.shardscope.app.ui.StateView;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Widgets;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.table.Rows;
import org.shardscope.client.admin.routing.DeniedTable;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.topology.TabletType;

/** Where each table's name leads, and which shards refuse which tables. */
public final class RoutingPane implements AdminPane {
    private final RoutingModel model;
    private final VBox root = Layouts.column();

    private record RuleRow(RoutedName name, List<String> destinations, Status state) {
        static RuleRow of(RoutedName name, RoutingPicture picture) {
            return new RuleRow(
                    name,
                    RoutedName.TRAFFIC.stream()
                            .map(type -> picture.destination(name, type)
                                    .map(RoutedName::toString)
                                    .filter(text -> !text.isEmpty())
                                    .orElse(Words.NONE))
                            .toList(),
                    picture.state(name));
        }

        String destination(TabletType type) {
            return destinations.get(RoutedName.TRAFFIC.indexOf(type));
        }
    }

    private record DeniedRow(DeniedTable table, Status state) {}

    public RoutingPane(AdminWorkspace workspace) {
        model = new RoutingModel(workspace);
        Rows<RuleRow> rules = new Rows<RuleRow>("routing-rules", RuleRow::name)
                .wide("Name in a query", 200, row -> row.name().toString())
                .wide("Primary", 200, row -> row.destination(TabletType.PRIMARY))
                .wide("Replica", 200, row -> row.destination(TabletType.REPLICA))
                .wide("Rdonly", 200, row -> row.destination(TabletType.RDONLY))
                .status("State", 200, RuleRow::state);
        rules.follow(
                model.picture(),
                picture -> picture.routes().names().stream()
                        .map(name -> RuleRow.of(name, picture))
                        .toList(),
                StateView.empty(
                        Feather.SHUFFLE,
                        "No routing rules",
                        "A rule sends a table's name to another keyspace. Moving tables makes them."));
        Label wider = Widgets.notice("wider-rules", Tone.WARNING);
        model.picture()
                .stateProperty()
                .subscribe(state -> wider.setText(state.value()
                        .filter(picture -> !picture.widerRules().isEmpty())
                        .map(picture -> "Wider rules send whole shards or keyspaces on: "
                                + Words.list(picture.widerRules().entrySet().stream()
                                        .map(rule -> rule.getKey() + " to " + rule.getValue())
                                        .toList())
                                + ".")
                        .orElse("")));
        root.getChildren()
                .addAll(
                        wider,
                        Layouts.even(new Panel(
                                "Routing rules",
                                rules.view(),
                                new Spacer(),
                                rules.button(
                                        "remove-rules",
                                        "Remove rules…",
                                        _ -> true,
                                        row -> model.removeRules(row.name())),
                                Widgets.smallButton(
                                        "route-a-table",
                                        "Route a table…",
                                        () -> model.route(rules.selected().map(RuleRow::name))))));
        if (workspace.capabilities().deniesTables()) {
            root.getChildren().add(Layouts.even(deniedTables(rules)));
        }
    }

    private Panel deniedTables(Rows<RuleRow> rules) {
        Rows<DeniedRow> denied = new Rows<DeniedRow>(
                        "denied-tables",
                        row -> row.table().name().rule(row.table().type()))
                .wide("Table", 200, row -> row.table().name().toString())
                .wide("Shards", 400, row -> Words.list(row.table().shards()))
                .text("Tablets", 200, row -> row.table().type().name().toLowerCase(Locale.ROOT))
                .status("State", 200, DeniedRow::state);
        denied.follow(
                model.picture(),
                picture -> picture.denied().stream()
                        .map(table -> new DeniedRow(table, picture.state(table)))
                        .toList(),
                StateView.empty(
                        Feather.UNLOCK,
                        "No table is denied",
                        "A move denies its tables on the side that does not take the writes."));
        return new Panel(
                "Denied tables",
                denied.view(),
                new Spacer(),
                denied.button("allow-table", "Allow…", _ -> true, row -> model.allow(row.table())),
                Widgets.smallButton(
                        "deny-table",
                        "Deny a table…",
                        () -> model.deny(rules.selected().map(RuleRow::name))));
    }

    @Override
    public Node view() {
        return root;
    }

    @Override
    public void tick() {
        model.picture().tick();
    }

    @Override
    public boolean showsOneKeyspace() {
        return false;
    }
}
