package org.shardscope.app.operations.routing;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.shardscope.app.actions.Action;
import org.shardscope.app.ui.Words;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.Admin;
import org.shardscope.client.admin.routing.DeniedTable;
import org.shardscope.client.admin.routing.RoutedName;
import org.shardscope.client.admin.routing.TableRoutes;
import org.shardscope.client.admin.workflow.Flow;
import org.shardscope.client.admin.workflow.Workflow;
import org.shardscope.client.admin.workflow.Workflows;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.TabletType;
import org.shardscope.client.topology.Topology;

/** Works out what a change of routing would do, from the cluster as it is now. Calls block, and change nothing. */
record RoutingRepairs(Admin admin, Topology topology) {
    private List<String> keyspaces() {
        return topology.keyspaces().stream().map(Keyspace::name).toList();
    }

    RoutingPicture picture() throws ClusterException {
        return RoutingPicture.read(admin, keyspaces());
    }

    /** Sends the table's name with no keyspace, and its name in each keyspace that its rules mention, to one place. */
    Action route(RoutedName destination, List<TabletType> types) throws ClusterException, InvalidEntry {
        String table = destination.table();
        InvalidEntry.unless(exists(destination), "%s has no table %s.".formatted(destination.keyspace(), table));
        RoutingPicture picture = picture();
        Set<String> qualifiers = new TreeSet<>(List.of("", destination.keyspace()));
        for (RoutedName name : namesOf(table, picture.routes())) {
            qualifiers.add(name.keyspace());
            RoutedName.TRAFFIC.forEach(type -> picture.routes()
                    .destination(name, type)
                    .filter(now -> now.table().equals(table))
                    .ifPresent(now -> qualifiers.add(now.keyspace())));
        }
        List<String> rules = qualifiers.stream()
                .flatMap(keyspace -> types.stream().map(new RoutedName(keyspace, table)::rule))
                .toList();
        TableRoutes wanted = TableRoutes.leading(rules, destination);
        boolean writes = types.contains(TabletType.PRIMARY);
        List<String> warnings = new ArrayList<>(aboutStreams(destination, writes));
        if (types.stream().anyMatch(type -> picture.isDenied(destination, type))) {
            warnings.add(destination + " is denied, so these queries fail until you allow it.");
        }
        return new Action(
                        "Route " + table + " to " + destination.keyspace(),
                        "%s of %s go to %s at once. No row is copied, and no stream is turned round, so that table must be current."
                                .formatted(
                                        writes ? "Reads and writes" : "Reads from replica and rdonly tablets",
                                        table,
                                        destination),
                        "Route",
                        Action.doing(
                                () -> admin.routing().replace(rules, picture.routes(), wanted),
                                "It goes to " + destination.keyspace() + "."))
                .withWarnings(warnings)
                .withDetails(changes(rules, picture.routes(), wanted));
    }

    Action removeRules(String table) throws ClusterException, InvalidEntry {
        Workflows.Listing moves = movesOf(table);
        if (!moves.workflows().isEmpty()) {
            throw new InvalidEntry("The workflow %s needs these rules. Complete or cancel it first."
                    .formatted(moves.workflows().getFirst().id()));
        }
        TableRoutes routes = admin.routing().routes();
        List<RoutedName> names = namesOf(table, routes);
        InvalidEntry.unless(!names.isEmpty(), table + " has no routing rules any more.");
        List<String> warnings = new ArrayList<>(moves.problems());
        for (RoutedName name : names) {
            routes.destination(name, TabletType.PRIMARY)
                    .filter(now -> !name.keyspace().isEmpty() && !now.equals(name))
                    .ifPresent(now ->
                            warnings.add("Clients that use %s no longer reach %s.".formatted(name.keyspace(), now)));
        }
        List<String> listing = admin.vschemas().all().entrySet().stream()
                .filter(each -> each.getValue().containsTables(table)
                        && !each.getValue().getRequireExplicitRouting())
                .map(each -> each.getKey())
                .toList();
        if (listing.size() != 1 && names.contains(new RoutedName("", table))) {
            warnings.add(
                    listing.isEmpty()
                            ? "No VSchema lists " + table + ", so clients with no default keyspace may not find it."
                            : "The VSchemas of %s list %s, so its name is ambiguous for clients with no default keyspace."
                                    .formatted(Words.list(listing), table));
        }
        List<String> rules =
                names.stream().flatMap(name -> name.rules().stream()).toList();
        return new Action(
                        "Remove the routing rules of " + table,
                        "Each query then goes to the keyspace that it names, or to its client's default.",
                        "Remove rules",
                        Action.doing(
                                () -> admin.routing().replace(rules, routes, TableRoutes.NONE),
                                "Gateways route " + table + " by the keyspace that a query names."))
                .withWarnings(warnings)
                .withDetails(changes(rules, routes, TableRoutes.NONE));
    }

    Action allow(DeniedTable denied) throws ClusterException {
        return new Action(
                        "Allow " + denied.name(),
                        "The %s tablets of %s take queries for it again."
                                .formatted(denied.type().name().toLowerCase(Locale.ROOT), Words.list(denied.shards())),
                        "Allow",
                        Action.doing(
                                () -> admin.deniedTables().allow(denied),
                                Words.list(denied.shards()) + " take queries for " + denied.name() + " again."))
                .withWarnings(aboutStreams(denied.name(), denied.type() == TabletType.PRIMARY));
    }

    Action deny(RoutedName table) throws ClusterException, InvalidEntry {
        InvalidEntry.unless(exists(table), "%s has no table %s.".formatted(table.keyspace(), table.table()));
        List<String> shards = topology.requireKeyspace(table.keyspace()).servingShards().stream()
                .map(Shard::name)
                .toList();
        return new Action(
                        "Deny " + table,
                        "The primaries of " + Words.list(shards) + " refuse every query for it.",
                        "Deny",
                        Action.doing(
                                () -> admin.deniedTables().deny(table, shards),
                                Words.list(shards) + " refuse queries for " + table + "."))
                .withWarnings(
                        picture().getsQueries(table, TabletType.PRIMARY)
                                ? List.of("Queries are routed to " + table + " now, and will fail.")
                                : List.of());
    }

    /** The side that a move's streams write to has only what they have brought, and what is written there goes nowhere. */
    private List<String> aboutStreams(RoutedName table, boolean writes) throws ClusterException {
        Workflows.Listing moves = movesOf(table.table());
        List<String> warnings = new ArrayList<>(moves.problems());
        for (Workflow move : moves.workflows()) {
            boolean frozen = move.forward().state() == Flow.State.FROZEN;
            String copy = (frozen ? move.source() : move.target()).keyspace();
            String original = (frozen ? move.target() : move.source()).keyspace();
            if (copy.equals(table.keyspace()) && (writes || !move.active().caughtUp())) {
                warnings.add("The workflow %s copies from %s to %s, which may be behind.%s"
                        .formatted(
                                move.id(),
                                original,
                                copy,
                                writes
                                        ? " Writes to %s would never reach %s. Switch or reverse its traffic instead, if you can."
                                                .formatted(copy, original)
                                        : ""));
            }
        }
        return warnings;
    }

    private Workflows.Listing movesOf(String table) throws ClusterException {
        Workflows.Listing all = admin.workflows().list(topology);
        return new Workflows.Listing(
                all.workflows().stream()
                        .filter(each -> each.kind() == Workflow.Kind.MOVE_TABLES
                                && each.tables().contains(table))
                        .toList(),
                all.problems());
    }

    private boolean exists(RoutedName table) throws ClusterException {
        return admin.schemas().baseTables(topology.requireKeyspace(table.keyspace())).stream()
                .anyMatch(each -> each.name().equals(table.table()));
    }

    private static List<RoutedName> namesOf(String table, TableRoutes routes) {
        return routes.names().stream()
                .filter(name -> name.table().equals(table))
                .toList();
    }

    private static String changes(List<String> rules, TableRoutes before, TableRoutes after) {
        return rules.stream()
                .filter(rule -> !target(before, rule).equals(target(after, rule)))
                .map(rule -> rule + " (now " + target(before, rule) + ")")
                .collect(Collectors.joining("\n"));
    }

    private static String target(TableRoutes routes, String rule) {
        return Optional.ofNullable(routes.rules().get(rule))
                .map(to -> to.isEmpty() ? "disabled" : to)
                .orElse("no rule");
    }
}
