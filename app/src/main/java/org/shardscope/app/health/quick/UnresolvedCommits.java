package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.app.health.check.Severity.WARNING;

import java.util.List;
import java.util.Locale;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.StuckTransaction;
import org.shardscope.client.admin.Transactions;

/** A transaction across shards must not stay half committed. */
public final class UnresolvedCommits extends HealthCheck {
    public UnresolvedCommits() {
        super("unresolved-commit", "Distributed transactions", Applies.TO_CLUSTERS);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        Transactions transactions = facts.admin().transactions();
        for (var keyspace : facts.topology().keyspaces()) {
            outcome.attempt(
                    keyspace.name(), () -> judge(keyspace.name(), transactions.stuck(keyspace.name()), outcome));
        }
    }

    void judge(String keyspace, List<StuckTransaction> stuck, CheckOutcome outcome) {
        for (StuckTransaction transaction : stuck) {
            outcome.found(
                            transaction.decision() == StuckTransaction.Decision.COMMIT ? CRITICAL : WARNING,
                            transaction.id(),
                            "This distributed transaction is unresolved"
                                    + transaction
                                            .began()
                                            .map(time -> " after " + Words.age(time))
                                            .orElse("") + ".")
                    .causing("Its rows stay locked, and some shards may have its changes while others do not.")
                    .shownBy(
                            "Decision: " + transaction.decision().name().toLowerCase(Locale.ROOT),
                            "Shards: " + Words.list(transaction.participants()))
                    .fixedBy(new Fix.Visit(
                            "Look at its branches, and resolve it.",
                            Destination.OPERATIONS,
                            "Stuck transactions",
                            keyspace));
        }
    }
}
