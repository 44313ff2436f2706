package org.shardscope.app.workbench.plan.subject;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.app.sqltext.BuiltInFunctions;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.ReadOnlyRule;
import org.shardscope.app.workbench.api.EditorContext;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.value.SqlError;

/**
 * A statement as typed.
 *
 * @param readings its tree as MySQL and as MariaDB read it, which version comments can make differ; none if neither can
 */
public record PlannedStatement(String sql, List<Statement> readings) {
    private static final List<Dialect> DIALECTS = List.of(Dialect.MYSQL, Dialect.MARIADB);
    private static final Set<String> LOCK_FUNCTIONS = Set.of("get_lock", "release_lock", "release_all_locks");

    public static PlannedStatement of(String sql) {
        return new PlannedStatement(
                sql,
                DIALECTS.stream()
                        .flatMap(dialect -> parse(sql, dialect).stream())
                        .toList());
    }

    private static Optional<Statement> parse(String sql, Dialect dialect) {
        try {
            return Optional.of(Parser.parse(sql, dialect));
        } catch (SqlError e) {
            return Optional.empty();
        }
    }

    public Optional<Statement> statement() {
        return readings.stream().findFirst();
    }

    /** Text that Shardscope cannot read is left for the server to judge, unless it could turn EXPLAIN into a run. */
    public boolean hasPlan() {
        return readings.isEmpty()
                ? DIALECTS.stream()
                        .map(dialect -> ParsedSql.of(sql, dialect))
                        .noneMatch(parsed -> parsed.has("analyze"))
                : readings.stream()
                        .allMatch(statement -> statement instanceof Query
                                || statement instanceof Statement.Insert
                                || statement instanceof Statement.Update
                                || statement instanceof Statement.Delete
                                || statement instanceof Statement.NextValues);
    }

    public Set<String> tableNames() {
        return readings.stream()
                .flatMap(statement -> Rewriter.find(statement, TableExpression.Table.class).stream())
                .map(table -> table.name().name())
                .collect(Collectors.toSet());
    }

    /** What running it would do besides reading, to follow "this statement". */
    public Optional<String> changes() {
        return readings.isEmpty()
                ? Optional.of("may write, as far as Shardscope can tell")
                : readings.stream()
                        .flatMap(statement -> changes(statement).stream())
                        .findFirst()
                        .or(() -> Optional.of("does more than read").filter(_ -> isObjectedTo()));
    }

    private boolean isObjectedTo() {
        return DIALECTS.stream()
                .anyMatch(dialect -> parse(sql, dialect).isPresent()
                        && ReadOnlyRule.objection(ParsedSql.of(sql, dialect)).isPresent());
    }

    private static Optional<String> changes(Statement statement) {
        if (!(statement instanceof Query)) {
            return Optional.of("writes");
        }
        List<Query.Select> selects = Rewriter.find(statement, Query.Select.class);
        if (selects.stream().anyMatch(select -> select.lock() != null)) {
            return Optional.of("locks rows");
        }
        boolean sets = selects.stream().anyMatch(select -> select.into() != null)
                || !Rewriter.find(statement, Expression.Assign.class).isEmpty()
                || References.calls(statement, LOCK_FUNCTIONS)
                || Rewriter.find(statement, Expression.Call.class).stream()
                        .anyMatch(call -> call.name().equals("last_insert_id")
                                && !call.arguments().isEmpty());
        return sets ? Optional.of("sets a variable, a lock or a file") : Optional.empty();
    }

    /**
     * Does work that runs this read. A stored function looks like any other and may write, so with such a call in the
     * statement the server is made to refuse that, or inside the user's own transaction to undo it.
     */
    public <T> T withoutWriting(SqlSession session, EditorContext.Work<T> work) throws ClusterException {
        if (readings.stream().noneMatch(BuiltInFunctions::callsAnother)) {
            return work.run(session);
        }
        boolean nested = session.inTransaction();
        session.execute(nested ? "SAVEPOINT shardscope_plan" : "START TRANSACTION READ ONLY", 0);
        String undo = nested ? "ROLLBACK TO SAVEPOINT shardscope_plan" : "ROLLBACK";
        T result;
        try {
            result = work.run(session);
        } catch (ClusterException failure) {
            try {
                session.execute(undo, 0);
            } catch (ClusterException lost) {
                failure.addSuppressed(lost);
            }
            throw failure;
        }
        session.execute(undo, 0);
        return result;
    }
}
