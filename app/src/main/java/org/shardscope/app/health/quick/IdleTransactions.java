package org.shardscope.app.health.quick;

import static org.shardscope.app.health.check.Severity.WARNING;

import java.time.Duration;
import java.util.List;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.ui.Destination;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.WatchQuery;

/** A client should not leave a transaction open and go quiet. */
public final class IdleTransactions extends HealthCheck {
    private static final int TIMES_WITHOUT_LOCKS = 12;

    private final Duration withLocks;

    /** One that has locked no row is given twelve times as long. */
    public IdleTransactions(Duration withLocks) {
        super("idle-transaction", "Forgotten transactions", Applies.EVERYWHERE);
        this.withLocks = withLocks;
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        facts.ask(WatchQuery.IDLE_TRANSACTIONS, outcome)
                .forEach((route, rows) -> judge(route.place().name(), rows, outcome));
    }

    void judge(String server, List<List<String>> rows, CheckOutcome outcome) {
        for (List<String> row : rows) {
            Duration idle = Duration.ofSeconds(Long.parseLong(row.get(1)));
            long locked = Long.parseLong(row.get(2));
            if (idle.compareTo(locked > 0 ? withLocks : withLocks.multipliedBy(TIMES_WITHOUT_LOCKS)) > 0) {
                outcome.found(
                                WARNING,
                                server + " connection " + row.get(0),
                                "Its transaction is open, and has done nothing for " + Words.span(idle) + ".")
                        .causing((locked > 0 ? "Writers of its rows wait, schema" : "Schema")
                                + " changes wait, and old row versions pile up.")
                        .shownBy(Words.count(locked, "row") + " locked by " + row.get(3))
                        .fixedBy(new Fix.Visit(
                                "Have its client end it, or end its session, which rolls it back.",
                                Destination.INCIDENTS,
                                "",
                                ""));
            }
        }
    }
}
