package org.shardscope.engine.gateway.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.plan.check.CheckReport;
import org.shardscope.engine.plan.check.WorkloadCheck;
import org.shardscope.engine.plan.context.ColumnCatalog;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.sql.Fingerprint;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;

/**
 * The checks for Vitess that clients have started. Each judges every statement on its session's own thread before it runs,
 * so none is missed, and the schema is the one that the statement meets.
 */
public final class RunningChecks {
    /** A check slows the gateway, so one whose client has gone must end. */
    private static final Duration ABANDONED_AFTER = Duration.ofMinutes(10);

    private final Cache<String, WorkloadCheck> checks = Caffeine.newBuilder()
            .expireAfterAccess(ABANDONED_AFTER)
            .executor(Runnable::run)
            .build();
    private final Supplier<Catalog> catalog;
    private volatile boolean any;

    RunningChecks(Supplier<Catalog> catalog) {
        this.catalog = catalog;
    }

    /** Returns its id. */
    public synchronized String start(VitessVersion version) {
        String id = UUID.randomUUID().toString();
        checks.put(id, new WorkloadCheck(version, catalog.get()));
        any = true;
        return id;
    }

    /** What it has found so far. Empty if there is no such check. */
    public Optional<CheckReport> report(String id, boolean ends) {
        return Optional.ofNullable(ends ? checks.asMap().remove(id) : checks.getIfPresent(id))
                .map(check -> check.report(catalog.get(), false));
    }

    void judge(SessionState session, String sql, Statement statement) {
        if (!any) {
            return;
        }
        boolean chosenShards = session.target.destination() != null;
        // The window polls the gateway, and only what a user types there on tables says anything of an application.
        if (session.ours && (chosenShards || !isOnTables(statement, session))) {
            return;
        }
        var sent = new WorkloadCheck.Sent(
                session.id,
                sql,
                statement,
                statement,
                0,
                !session.autocommit || session.link.openTransaction() != null);
        PlanContext context = new PlanContext(
                session.catalog(),
                session.target.keyspace(),
                session.target.tabletType(),
                session.dialect,
                null,
                PlannerKind.GEN4,
                Store.ROW,
                ColumnCatalog.EMPTY);
        for (WorkloadCheck check : running()) {
            if (chosenShards) {
                check.pass(sent, context);
            } else {
                check.judge(sent, context);
            }
        }
    }

    private static boolean isOnTables(Statement statement, SessionState session) {
        StatementFacts facts = new StatementFacts(statement);
        return statement instanceof Statement.Begin
                || statement instanceof Statement.Commit
                || statement instanceof Statement.Rollback
                || ((statement instanceof Query || DataStatements.isWrite(statement))
                        && !facts.tables.isEmpty()
                        && !SystemSchema.isReadBy(facts, session));
    }

    /** Parses a client's statement. One that cannot be read is counted as such. */
    <T> T read(SessionState session, String sql, Supplier<T> parser) {
        try {
            return parser.get();
        } catch (SqlError | StackOverflowError unreadable) {
            if (any && !session.ours && !Fingerprint.of(sql, session.dialect).isEmpty()) {
                running().forEach(check -> check.unreadable(sql, 0, session.dialect));
            }
            throw unreadable;
        }
    }

    /** Listing them does not count as a sign of their clients. */
    private synchronized List<WorkloadCheck> running() {
        List<WorkloadCheck> running = List.copyOf(checks.asMap().values());
        any = !running.isEmpty();
        return running;
    }
}
