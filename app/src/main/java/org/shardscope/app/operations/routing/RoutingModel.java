package org.shardscope.app.operations.routing;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.Actions;
import org.shardscope.app.admin.AdminWorkspace;
import org.shardscope.app.ui.Polled;
import org.shardscope.app.ui.form.FormField;
import org.shardscope.app.ui.form.FormModel;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.admin.routing.DeniedTable;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.topology.TabletType;

/** The routing as last read, and the forms that change it. */
final class RoutingModel {
    private static final List<TabletType> READS = List.of(TabletType.REPLICA, TabletType.RDONLY);

    private final AdminWorkspace workspace;
    private final Polled<RoutingPicture> picture;

    RoutingModel(AdminWorkspace workspace) {
        this.workspace = workspace;
        picture = new Polled<>(workspace.tasks());
        picture.readFrom(() -> repairs().picture());
    }

    Polled<RoutingPicture> picture() {
        return picture;
    }

    private RoutingRepairs repairs() {
        return new RoutingRepairs(workspace.admin(), workspace.topology().current());
    }

    void route(Optional<RoutedName> chosen) {
        FormModel form = new FormModel("Route a table", "Route");
        TableFields table = new TableFields(form, "To keyspace", chosen);
        FormField.Choice<List<TabletType>> traffic = form.choice(
                "route-traffic",
                "Traffic",
                List.of(RoutedName.TRAFFIC, READS),
                types -> types.equals(READS) ? "Reads from replica and rdonly tablets" : "All reads and writes");
        propose(form, () -> {
            RoutedName destination = table.name();
            List<TabletType> types = traffic.chosen();
            return () -> repairs().route(destination, types);
        });
    }

    void removeRules(RoutedName name) {
        propose(
                new FormModel("Remove the routing rules of " + name.table() + "?", "Remove rules"),
                () -> () -> repairs().removeRules(name.table()));
    }

    void allow(DeniedTable denied) {
        propose(
                new FormModel("Allow " + denied.name() + "?", "Allow"),
                () -> () -> repairs().allow(denied));
    }

    void deny(Optional<RoutedName> chosen) {
        FormModel form = new FormModel("Deny a table", "Deny");
        TableFields table = new TableFields(form, "In keyspace", chosen);
        propose(form, () -> {
            RoutedName name = table.name();
            return () -> repairs().deny(name);
        });
    }

    private void propose(FormModel form, Actions.Entries<Callable<Action>> entries) {
        workspace.actions().proposeChecked(form, entries, _ -> picture.refresh());
    }

    private final class TableFields {
        private final FormField.Text table;
        private final FormField.Choice<String> keyspace;

        TableFields(FormModel form, String label, Optional<RoutedName> chosen) {
            table = form.text(
                    "route-table", "Table", chosen.map(RoutedName::table).orElse(""));
            keyspace = form.choice("route-keyspace", label, List.copyOf(workspace.keyspaceNames()), name -> name);
        }

        RoutedName name() throws InvalidEntry {
            table.require(!table.get().isBlank(), "");
            return new RoutedName(keyspace.chosen(), table.get().strip());
        }
    }
}
