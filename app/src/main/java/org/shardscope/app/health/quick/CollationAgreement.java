package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.List;
import java.util.stream.Stream;
import org.shardscope.app.collation.audit.Audit;
import org.shardscope.app.collation.audit.AuditFinding;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.ui.Destination;
import org.shardscope.client.ClusterException;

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
            outcome.attempt(keyspace, () -> {
                for (AuditFinding finding :
                        Audit.run(facts.client()::openSession, keyspace).findings()) {
                    report(keyspace, finding, facts, outcome);
                }
            });
        }
    }

    private static void report(String keyspace, AuditFinding finding, ClusterFacts facts, CheckOutcome outcome) {
        String subject = keyspace + "." + finding.subject();
        List<String> evidence = Stream.concat(finding.example().stream(), finding.columns().stream())
                .toList();
        switch (finding.kind()) {
            case UNCHECKED -> outcome.notChecked(subject, finding.problem());
            case SHARDING_KEY ->
                outcome.found(
                                facts.onVitess(WARNING),
                                subject,
                                "Equal values of this sharding key can lie on different shards.")
                        .causing(finding.problem())
                        .shownBy(evidence)
                        .fixedBy(
                                new Fix.Manual(
                                        "Move the table to a unicode_loose vindex, or give the column a binary NO PAD collation. Run the data checks first, for duplicates."));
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
