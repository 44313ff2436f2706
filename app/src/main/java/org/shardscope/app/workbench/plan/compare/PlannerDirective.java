package org.shardscope.app.workbench.plan.compare;

import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.shardscope.app.workbench.plan.subject.Subject;
import org.shardscope.client.support.ClusterException;
import org.shardscope.engine.sql.Directives;

/** Chooses a planner for one statement by a comment, and leaves the rest of its text as it is. */
final class PlannerDirective {
    private static final Pattern KEYWORD =
            Pattern.compile("\\b(select|insert|replace|update|delete)\\b", Pattern.CASE_INSENSITIVE);

    private PlannerDirective() {}

    /** The keyword that takes directives is found by trial, since comments and CTEs may come before it. */
    static String add(Subject subject, String planner) throws ClusterException {
        if (planner(subject).isPresent()) {
            throw new ClusterException("The statement names its planner. Take PLANNER out of it to compare others.");
        }
        String sql = subject.sql();
        for (MatchResult keyword : KEYWORD.matcher(sql).results().toList()) {
            String directed = sql.substring(0, keyword.end()) + " /*vt+ PLANNER=" + planner + " */"
                    + sql.substring(keyword.end());
            if (planner(Subject.of(directed)).isPresent()) {
                return directed;
            }
        }
        throw new ClusterException("Shardscope finds no place in this statement to name a planner.");
    }

    private static Optional<String> planner(Subject subject) {
        return subject.statement().flatMap(statement -> Directives.of(statement).get("PLANNER"));
    }
}
