package org.shardscope.engine.gateway.session;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.session.cache.ParsedStatement;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/** Counts each of a session's statements for the gateway, and for its plan if it had one. */
final class StatementMeter {
    private final SessionState session;
    private PlanStatistics.@Nullable Counts plan;
    private long queriesBefore;

    StatementMeter(SessionState session) {
        this.session = session;
    }

    void planned(ParsedStatement typed, Supplier<PlanDescription> tree) {
        Statement statement = typed.statement();
        if (statement instanceof Statement.Vexplain) {
            return;
        }
        plan = session.services.planStatistics.of(typed, session, () -> PlanSummary.of(statement, tree.get(), session));
        queriesBefore = session.link.queriesSent();
    }

    void gaveRows(long nanos, long returned) {
        session.services.stats().recordRows(session.statsLabel, nanos, returned);
        if (plan != null) {
            end(plan, nanos).rowsReturned.add(returned);
        }
    }

    void gaveOk(long nanos, long affected) {
        session.services.stats().recordOk(session.statsLabel, nanos, affected);
        if (plan != null) {
            end(plan, nanos).rowsAffected.add(affected);
        }
    }

    void failed(long nanos, SqlError error) {
        session.services.stats().recordError(session.statsLabel, nanos, error);
        if (plan != null) {
            end(plan, nanos).errors.increment();
        }
    }

    private PlanStatistics.Counts end(PlanStatistics.Counts counts, long nanos) {
        plan = null;
        counts.executions.increment();
        counts.nanos.add(nanos);
        counts.shardQueries.add(session.link.queriesSent() - queriesBefore);
        return counts;
    }
}
