package org.shardscope.app.health.data;

import java.util.List;
import java.util.TreeSet;
import java.util.function.Function;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;

/** A check that reads the rows of each table in turn. */
abstract class DataCheck extends HealthCheck {
    private static final int MOST_EXAMPLES = 10;
    private final ScanJob job;

    DataCheck(String id, String title, Applies applies, ScanJob job) {
        super(id, title, applies);
        this.job = job;
    }

    @Override
    protected final void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        ClusterSchema schema = facts.schema(outcome);
        schema.unusable().forEach(outcome::notChecked);
        for (String name : job.only()) {
            if (schema.tables().stream()
                    .noneMatch(table -> name.equals(table.toString())
                            || name.equals(table.keyspace().name()))) {
                outcome.notChecked(name, "No keyspace, and no keyspace.table in use, has this name.");
            }
        }
        if (!schema.tables().stream().allMatch(job::covers)) {
            outcome.notChecked("", "Only " + Words.list(new TreeSet<>(job.only())) + " was asked for.");
        }
        try (ShardReader reader = new ShardReader(facts, schema, job, title())) {
            for (Table table : schema.tables().stream().filter(job::covers).toList()) {
                if (table.keyspace().findTable(table.name()) != null) {
                    outcome.attempt(table.toString(), () -> inspect(table, reader, outcome));
                } else if (!schema.unusable().containsKey(table.toString())) {
                    outcome.notChecked(table.toString(), "It is not in the VSchema.");
                }
            }
        }
    }

    abstract void inspect(Table table, ShardReader reader, CheckOutcome outcome) throws ClusterException;

    /** "1 row", or "At least 500 rows" where the search has stopped. */
    static String count(List<?> found, String noun) {
        return (found.size() < Suspects.MOST ? "" : "At least ") + Words.count(found.size(), noun);
    }

    static <T> List<String> examples(List<T> found, Function<T, String> wording) {
        return found.stream().limit(MOST_EXAMPLES).map(wording).toList();
    }

    static List<Column> columns(Table table, List<String> names) {
        return names.stream().map(table::column).toList();
    }
}
