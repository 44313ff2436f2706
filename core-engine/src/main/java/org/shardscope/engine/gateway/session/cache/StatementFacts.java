package org.shardscope.engine.gateway.session.cache;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.Set;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.SqlError;

/** What one walk over a statement's tree tells the gateway. */
public final class StatementFacts {
    private static final Set<String> SESSION_FUNCTIONS = Set.of(
            "last_insert_id",
            "row_count",
            "found_rows",
            "connection_id",
            "user",
            "current_user",
            "session_user",
            "system_user",
            "database",
            "schema");

    private static final Set<String> LOCK_FUNCTIONS =
            Set.of("get_lock", "release_lock", "release_all_locks", "is_free_lock");

    public final Set<TableName> tables = new LinkedHashSet<>();
    public final Set<String> cteNames = new HashSet<>();
    public final Set<String> assignedVariables = new LinkedHashSet<>();
    /** Whether it asks for something that only the session can answer. */
    public boolean asksSession;

    public boolean setsInsertId;
    public boolean usesNamedLocks;
    public boolean hasParameters;

    public StatementFacts(Node statement) {
        Rewriter.walk(statement, this::note);
        if (statement instanceof Statement.NextValues next) {
            tables.add(next.sequence());
        }
    }

    /** Whether it leaves something in the session of the server that runs it. */
    public boolean hasSideEffects() {
        return setsInsertId || usesNamedLocks || !assignedVariables.isEmpty();
    }

    private void note(Node node) {
        switch (node) {
            case Expression.Literal _ -> {}
            case TableExpression.Table table -> tables.add(table.name());

            case Query.With with -> with.ctes().forEach(cte -> cteNames.add(cte.name()));
            case Expression.Assign assign -> assignedVariables.add(assign.variable());
            case Expression.SystemVariable _ -> asksSession = true;
            case Expression.Parameter _ -> hasParameters = true;
            case KeywordCall call -> asksSession |= SESSION_FUNCTIONS.contains(call.name());
            case Call call when call.schema() == null -> noteCall(call);
            default -> {}
        }
    }

    private void noteCall(Call call) {
        if (call.name().equals("is_used_lock")) {
            throw SqlError.unsupported("IS_USED_LOCK(), whose answer would be no client's id. Use IS_FREE_LOCK()");
        }
        asksSession |= SESSION_FUNCTIONS.contains(call.name());
        usesNamedLocks |= LOCK_FUNCTIONS.contains(call.name());
        if (call.name().equals("last_insert_id")) {

            setsInsertId |= !call.arguments().isEmpty();
        }
    }
}
