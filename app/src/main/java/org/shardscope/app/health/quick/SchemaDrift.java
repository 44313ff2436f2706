package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.WARNING;

import com.google.common.base.CharMatcher;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.schema.Drift;

/** Every shard should have each table, and have it alike. */
public final class SchemaDrift extends HealthCheck {
    public SchemaDrift() {
        super("drift", "Tables alike on every shard", Applies.TO_CLUSTERS);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        var _ = facts.admin();
        ClusterSchema schema = facts.schema(outcome);
        schema.drifts()
                .forEach((keyspace, drift) -> outcome.attempt(keyspace, () -> {
                    for (Drift.Table table : drift.differing()) {
                        if (facts.migrations(facts.topology().keyspace(keyspace).orElseThrow()).stream()
                                .anyMatch(migration -> migration.table().equals(table.name())
                                        && migration.counted().stream()
                                                .anyMatch(run -> !run.state().ended()))) {
                            outcome.notChecked(keyspace + "." + table.name(), "A schema change is under way.");
                        } else if (!schema.isSpare(keyspace, table.name())) {
                            report(keyspace, table, outcome);
                        }
                    }
                }));
    }

    private static void report(String keyspace, Drift.Table table, CheckOutcome outcome) {
        Optional<Drift.Variant> lacking = table.variants().stream()
                .filter(variant -> variant.definition().isEmpty())
                .findFirst();
        outcome.found(
                        lacking.isPresent() ? CRITICAL : WARNING,
                        keyspace + "." + table.name(),
                        lacking.map(variant -> "It is missing on " + Words.list(variant.shards()) + ".")
                                .orElse("Its definition differs between shards."))
                .causing(
                        lacking.isPresent()
                                ? "Every query that reaches such a shard fails."
                                : "A statement can work on one shard and fail, or be slow, on another. A reshard copies only one of the definitions.")
                .shownBy(table.variants().stream()
                        .flatMap(variant -> differences(variant, table))
                        .toList())
                .fixedBy(new Fix.Visit(
                        "Compare the definitions, and repair the shards that differ.",
                        Destination.SCHEMA,
                        "Drift",
                        keyspace));
    }

    private static Stream<String> differences(Drift.Variant variant, Drift.Table table) {
        return lines(variant).stream()
                .filter(line -> table.variants().stream()
                        .anyMatch(other ->
                                other.definition().isPresent() && !lines(other).contains(line)))
                .map(line -> "Only on " + Words.list(variant.shards()) + ": " + line);
    }

    private static List<String> lines(Drift.Variant variant) {
        return variant.definition()
                .orElse("")
                .lines()
                .map(CharMatcher.anyOf(" ,")::trimFrom)
                .toList();
    }
}
