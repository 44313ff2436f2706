package org.shardscope.app.operations.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.routing.DeniedTable;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.routing.TableRoutes;
import org.shardscope.client.topology.TabletType;

/**
 * A cluster's routing rules and denied tables at one moment, and what they mean together.
 *
 * @param widerRules where each whole keyspace or shard is sent
 */
public record RoutingPicture(
        List<String> keyspaces, TableRoutes routes, List<DeniedTable> denied, Map<String, String> widerRules) {

    /** Blocks. */
    public static RoutingPicture read(Admin admin, List<String> keyspaces) throws ClusterException {
        List<DeniedTable> denied = new ArrayList<>();
        for (String keyspace : keyspaces) {
            denied.addAll(admin.deniedTables().of(keyspace));
        }
        return new RoutingPicture(
                keyspaces, admin.routing().routes(), denied, admin.routing().widerRules());
    }

    /** Where queries by this name go. Empty for a name with no keyspace and no rule, which the VSchemas decide. */
    Optional<RoutedName> destination(RoutedName name, TabletType type) {
        return routes.destination(name, type)
                .or(() -> Optional.of(name).filter(own -> !own.keyspace().isEmpty()));
    }

    boolean isDenied(RoutedName table, TabletType type) {
        return denied.stream().anyMatch(each -> each.name().equals(table) && each.type() == type);
    }

    public Status state(RoutedName name) {
        for (TabletType type : RoutedName.TRAFFIC) {
            Optional<RoutedName> destination = destination(name, type);
            if (destination.isEmpty()) {
                continue;
            }
            RoutedName table = destination.get();
            if (table.table().isEmpty()) {
                return new Status("Disabled", Tone.WARNING);
            }
            if (!keyspaces.contains(table.keyspace())) {
                return new Status("No such keyspace", Tone.DANGER);
            }
            if (isDenied(table, type) && !hasWiderRules(table.keyspace())) {
                return new Status("Leads to a denied table", Tone.DANGER);
            }
        }
        return writesAreSplit(name)
                ? new Status("Writes go to both sides", Tone.DANGER)
                : new Status("In use", Tone.NEUTRAL);
    }

    /** A name that leads to a table whose own name leads elsewhere. Rules are not followed in a chain. */
    private boolean writesAreSplit(RoutedName name) {
        return routes.destination(name, TabletType.PRIMARY)
                .filter(table -> !destination(table, TabletType.PRIMARY).equals(Optional.of(table)))
                .isPresent();
    }

    Status state(DeniedTable table) {
        if (hasWiderRules(table.name().keyspace())) {
            return new Status("See the wider rules", Tone.WARNING);
        }
        return getsQueries(table.name(), table.type())
                ? new Status("Queries fail", Tone.DANGER)
                : new Status("Gets no queries", Tone.NEUTRAL);
    }

    boolean getsQueries(RoutedName table, TabletType type) {
        return destination(table, type).equals(Optional.of(table))
                || routes.names().stream()
                        .anyMatch(name -> destination(name, type).equals(Optional.of(table)));
    }

    private boolean hasWiderRules(String keyspace) {
        return widerRules.entrySet().stream()
                .anyMatch(rule -> rule.getValue().equals(keyspace)
                        || rule.getKey().split("[/@]", -1)[0].equals(keyspace));
    }
}
