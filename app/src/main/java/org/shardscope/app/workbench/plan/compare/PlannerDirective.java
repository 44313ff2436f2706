package org.shardscope.app.workbench.plan.compare;

import java.util.Optional;
import java.util.Set;
import org.shardscope.app.workbench.plan.subject.PlannedStatement;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Directives;
import org.shardscope.engine.sql.Lexeme;

/** Chooses a planner for one statement by a comment, and leaves the rest of its text as it is. */
final class PlannerDirective {
    private static final Set<String> KEYWORDS = Set.of("select", "insert", "replace", "update", "delete");

    private PlannerDirective() {}

    /** The keyword that takes directives is found by trial, since comments and CTEs may come before it. */
    static String add(PlannedStatement subject, String planner) throws ClusterException {
        if (planner(subject).isPresent()) {
            throw new ClusterException("The statement names its planner. Take PLANNER out of it to compare others.");
        }
        String sql = subject.sql();
        for (Lexeme keyword : Lexeme.scan(sql, Dialect.DEFAULT).stream()
                .filter(word -> KEYWORDS.contains(word.key()))
                .toList()) {
            String directed = sql.substring(0, keyword.end()) + " /*vt+ PLANNER=" + planner + " */"
                    + sql.substring(keyword.end());
            if (planner(PlannedStatement.of(directed)).isPresent()) {
                return directed;
            }
        }
        throw new ClusterException("Shardscope finds no place in this statement to name a planner.");
    }

    private static Optional<String> planner(PlannedStatement subject) {
        return subject.statement().flatMap(statement -> Directives.of(statement).get("PLANNER"));
    }
}
