package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.operations.routing.RoutingPicture;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.routing.RoutedName;

/** A routing rule must lead to a table that exists and takes queries. */
public final class DeadRoutes extends HealthCheck {
    public DeadRoutes() {
        super("routing", "Routing rules", Applies.TO_CLUSTERS);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        RoutingPicture picture = RoutingPicture.read(
                facts.admin(),
                facts.topology().keyspaces().stream().map(each -> each.name()).toList());
        ClusterSchema schema = facts.schema(outcome);
        judge(
                picture,
                table -> !schema.has(table.keyspace(), table.table())
                        && Optional.ofNullable(schema.drifts().get(table.keyspace()))
                                .filter(drift -> !drift.compared().isEmpty()
                                        && drift.tables().stream()
                                                .noneMatch(each -> each.name().equals(table.table())))
                                .isPresent(),
                outcome);
    }

    void judge(RoutingPicture picture, Predicate<RoutedName> missing, CheckOutcome outcome) {
        Fix fix = new Fix.Visit(
                "Route the name to where the table is, or remove its rules.", Destination.OPERATIONS, "Routing", "");
        for (RoutedName name : picture.routes().names()) {
            Status state = picture.state(name);
            Optional<String> problem = state.tone() == Tone.DANGER
                    ? Optional.of("Its routing rule is broken: " + state.text().toLowerCase(Locale.ROOT) + ".")
                    : RoutedName.TRAFFIC.stream()
                            .flatMap(type -> picture.routes().destination(name, type).stream())
                            .filter(table -> !table.table().isEmpty() && missing.test(table))
                            .findFirst()
                            .map(table -> "Its routing rule leads to " + table + ", which does not exist.");
            problem.ifPresent(message -> outcome.found(WARNING, name.toString(), message)
                    .causing("Queries by this name fail, or reach other rows than those by another.")
                    .shownBy(picture.routes().only(name.rules()).rules().entrySet().stream()
                            .map(rule -> rule.getKey() + " → " + rule.getValue())
                            .toList())
                    .fixedBy(fix));
        }
        picture.widerRules().forEach((from, to) -> {
            if (!picture.keyspaces().contains(to)) {
                outcome.found(WARNING, from, "Its routing rule leads to the keyspace " + to + ", which does not exist.")
                        .causing("Its queries fail.")
                        .fixedBy(
                                new Fix.Manual(
                                        "Remove the rule with vtctldclient's ApplyShardRoutingRules or ApplyKeyspaceRoutingRules."));
            }
        });
    }
}
