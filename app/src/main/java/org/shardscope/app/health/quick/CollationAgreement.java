package org.shardscope.app.health.quick;

import static java.util.stream.Collectors.toSet;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.app.collation.audit.Audit;
import org.shardscope.app.collation.audit.AuditFinding;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.Severity;
import org.shardscope.app.ui.Destination;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.Table;

/** The collation audit of each keyspace or database. */
public final class CollationAgreement extends HealthCheck {
    public CollationAgreement() {
        super("collation", "Collations", Applies.EVERYWHERE);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        ClusterSchema schema = facts.schema(outcome);
        for (String keyspace : schema.tables().stream()
                .map(table -> table.keyspace().name())
                .distinct()
                .toList()) {
            // These vindexes part only rare letters from their equals, and Vitess has none that does better.
            List<String> loose = schema.tables().stream()
                    .filter(table -> table.keyspace().name().equals(keyspace)
                            && table.kind() == Table.Kind.ORDINARY
                            && table.primaryVindex().vindex().type().startsWith("unicode_loose"))
                    .map(table -> table.name() + ".")
                    .toList();
            Set<String> notShardedByText = schema.tables().stream()
                    .filter(table -> facts.client().hasVtctld()
                            && table.keyspace().name().equals(keyspace)
                            && !schema.unusable().containsKey(table.toString())
                            && !isShardedByText(table))
                    .map(Table::name)
                    .collect(toSet());
            outcome.attempt(keyspace, () -> {
                for (AuditFinding finding : Audit.run(
                                database -> streaming(facts, database), keyspace, notShardedByText)
                        .findings()) {
                    report(
                            keyspace,
                            finding,
                            loose.stream().anyMatch(finding.subject()::startsWith) ? NOTE : facts.onVitess(WARNING),
                            outcome);
                }
            });
        }
    }

    private static boolean isShardedByText(Table table) {
        return table.kind() == Table.Kind.ORDINARY
                && table.columns().stream()
                        .anyMatch(column -> column.collation() != null
                                && table.primaryVindex().indexOf(column.name()) >= 0);
    }

    /** vtgate gives over 10,000 columns only under its OLAP workload. */
    private static SqlSession streaming(ClusterFacts facts, String keyspace) throws SqlFailure {
        return facts.client().capabilities().hasVitessLimits()
                ? facts.open(keyspace, "SET workload = 'olap'")
                : facts.open(keyspace);
    }

    private static void report(String keyspace, AuditFinding finding, Severity ofShardingKey, CheckOutcome outcome) {
        String subject = keyspace + "." + finding.subject();
        List<String> evidence = Stream.concat(finding.example().stream(), finding.columns().stream())
                .toList();
        switch (finding.kind()) {
            case UNCHECKED -> outcome.notChecked(subject, finding.problem());
            case SHARDING_KEY ->
                outcome.found(ofShardingKey, subject, "Equal values of this sharding key can lie on different shards.")
                        .causing(finding.problem())
                        .shownBy(evidence)
                        .fixedBy(
                                new Fix.Manual(
                                        "Run the data checks, for duplicates. A binary NO PAD collation agrees with every vindex, and a unicode_loose vindex agrees with a case-insensitive collation on all but rare letters."));
            case FOREIGN_KEY, SAME_NAME ->
                outcome.found(
                                finding.kind() == AuditFinding.Kind.FOREIGN_KEY ? WARNING : NOTE,
                                subject,
                                (finding.kind() == AuditFinding.Kind.FOREIGN_KEY
                                                ? "The columns of this foreign key"
                                                : "Columns of this name")
                                        + " differ in collation.")
                        .causing(finding.problem())
                        .shownBy(evidence)
                        .fixedBy(new Fix.Visit(
                                "If they are ever compared, give them one collation. The migration check shows what that would change.",
                                Destination.COLLATIONS,
                                "",
                                keyspace));
        }
    }
}
