package org.shardscope.app.workbench;

import org.jspecify.annotations.Nullable;
import org.shardscope.app.workbench.editor.SqlStatement;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.client.plan.Plans;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlResult;
import org.shardscope.client.sql.SqlSession;

/**
 * The Workbench's connection. It opens on first use, and again after it was lost, on the target last chosen. Calls
 * block, and only {@link #cancel} and {@link #close} may overlap another.
 */
final class WorkbenchSession {
    interface Opener {
        SqlSession open(String target) throws SqlFailure;
    }

    private final Opener opener;
    private volatile @Nullable SqlSession session;
    private volatile String target;

    WorkbenchSession(Opener opener, String target) {
        this.opener = opener;
        this.target = target;
    }

    String target() {
        return target;
    }

    boolean inTransaction() {
        SqlSession open = session;
        return open != null && open.inTransaction();
    }

    PlanNode explain(SqlStatement statement) throws ClusterException {
        try {
            return Plans.explain(connected(), statement.sql());
        } catch (SqlFailure e) {
            throw forgetIfLost(e);
        }
    }

    SqlResult execute(SqlStatement statement, int maxRows) throws SqlFailure {
        try {
            SqlResult result = connected().execute(statement.sql(), maxRows);
            statement.usedTarget().ifPresent(used -> target = used);
            return result;
        } catch (SqlFailure e) {
            throw forgetIfLost(e);
        }
    }

    /** Connects now, so that the time of the first statement is its own. */
    SqlSession connected() throws SqlFailure {
        SqlSession open = session;
        if (open == null) {
            open = opener.open(target);
            session = open;
        }
        return open;
    }

    void cancel() throws SqlFailure {
        SqlSession open = session;
        if (open != null) {
            open.cancel();
        }
    }

    void close() {
        SqlSession open = session;
        if (open != null) {
            open.close();
        }
    }

    private SqlFailure forgetIfLost(SqlFailure failure) {
        if (failure.connectionLost()) {
            session = null;
        }
        return failure;
    }
}
