package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.Locale;
import java.util.function.Predicate;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.ui.Destination;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.VSchemaCheck;

/** A VSchema and its keyspace's tables should agree, and lose none of one server's guarantees. */
public final class VSchemaAgreement extends HealthCheck {
    public VSchemaAgreement() {
        super("vschema", "VSchema and tables", Applies.TO_CLUSTERS);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        ClusterSchema schema = facts.schema(outcome);
        schema.unusable().forEach(outcome::notChecked);
        for (Keyspace keyspace : schema.catalog().keyspaces()) {
            if (keyspace.schema() == null) {
                continue;
            }
            Predicate<String> judged = table -> !schema.isSpare(keyspace.name(), table)
                    && !schema.unusable().containsKey(keyspace + "." + table);
            for (String table : keyspace.vschema().tables().keySet()) {
                if (judged.test(table) && !schema.has(keyspace.name(), table) && !table.equals("dual")) {
                    outcome.found(WARNING, keyspace + "." + table, "It is in the VSchema, but no shard has it.")
                            .causing("Queries for it fail, and a table of that name in another keyspace is ambiguous.")
                            .fixedBy(edit("Create the table, or remove its entry.", keyspace));
                }
            }

            for (VSchemaCheck.Finding finding : VSchemaCheck.findings(schema.catalog(), keyspace)) {
                String table = keyspace + "." + finding.table();
                if (schema.unusable().keySet().stream()
                        .anyMatch(name -> finding.cause().contains(name))) {
                    outcome.notChecked(table, "It depends on a table whose VSchema entry cannot be used here.");
                } else if (judged.test(finding.table())
                        && !(finding.problem() == VSchemaCheck.Problem.REFERENCE_COPY
                                && schema.isFilled(keyspace.name(), finding.table()))) {
                    boolean harmless = finding.problem().onlyOnVitess() && facts.onVitess(WARNING) == NOTE;
                    outcome.found(
                                    harmless || finding.problem() == VSchemaCheck.Problem.UNROUTABLE_VINDEX
                                            ? NOTE
                                            : WARNING,
                                    (table + " " + finding.subject()).strip()
                                            + (finding.problem() == VSchemaCheck.Problem.UNLISTED_TABLE
                                                    ? ""
                                                    : " ("
                                                            + finding.problem()
                                                                    .name()
                                                                    .toLowerCase(Locale.ROOT)
                                                                    .replace('_', ' ')
                                                            + ")"),
                                    finding.cause().substring(0, 1).toUpperCase(Locale.ROOT)
                                            + finding.cause().substring(1) + ".")
                            .causing(harmless ? "It does no harm on the local cluster, and would on Vitess." : "")
                            .fixedBy(edit(finding.remedy(), keyspace));
                }
            }
        }
    }

    private static Fix edit(String advice, Keyspace keyspace) {
        return new Fix.Visit(advice, Destination.SCHEMA, "VSchema", keyspace.name());
    }
}
