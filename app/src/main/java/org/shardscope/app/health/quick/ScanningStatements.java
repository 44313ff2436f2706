package org.shardscope.app.health.quick;

import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.client.sql.SqlSession.quoteName;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.usage.StatementUsage;
import org.shardscope.engine.plan.usage.TableUse;
import org.shardscope.engine.sql.DigestText;
import org.shardscope.engine.value.SqlError;

/** A statement that runs often should not read a whole table for a few rows. A digest's text has no values. */
public final class ScanningStatements extends HealthCheck {
    /** What the servers of a keyspace have counted for one digest. */
    private record Scans(String text, long executions, long rows, Duration counted) {
        Scans plus(Scans other) {
            return new Scans(
                    text, executions + other.executions, rows + other.rows, Comparators.min(counted, other.counted));
        }
    }

    public ScanningStatements() {
        super("scan", "Frequent statements that scan", Applies.EVERYWHERE);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        facts.ask(WatchQuery.INSTRUMENTS, outcome).forEach((route, rows) -> {
            if (!Stream.of("global_instrumentation", "statements_digest", "statement/sql/select")
                    .allMatch(name -> rows.contains(List.of(name, "YES")))) {
                outcome.notChecked(route.place().name(), "It keeps no statement digests in performance_schema.");
            }
        });
        Map<List<String>, Scans> byDigest = new LinkedHashMap<>();
        facts.ask(WatchQuery.SCANNING_DIGESTS, outcome)
                .forEach((route, rows) -> rows.forEach(row -> byDigest.merge(
                        List.of(
                                route.place().keyspace().isEmpty()
                                        ? row.get(1)
                                        : route.place().keyspace(),
                                row.get(0)),
                        new Scans(
                                row.get(2),
                                Long.parseLong(row.get(3)),
                                Long.parseLong(row.get(4)),
                                Duration.ofSeconds(Long.parseLong(row.get(5)))),
                        Scans::plus)));
        byDigest.forEach((key, scans) -> {
            String subject = key.get(0) + " statement " + key.get(1).substring(0, 8);
            outcome.attempt(subject, () -> judge(key.get(0), subject, scans, facts, outcome));
        });
    }

    private static void judge(String keyspace, String subject, Scans scans, ClusterFacts facts, CheckOutcome outcome)
            throws ClusterException {
        ClusterSchema schema = facts.schema(outcome);
        String sql = Placeholders.fill(DigestText.toSql(scans.text()), Map.of());
        ParsedSql parsed = ParsedSql.of(sql, schema.dialect());
        if (Stream.of("information_schema", "performance_schema", "_vt", WatchQuery.MARK)
                .anyMatch(name -> scans.text().contains("`" + name + "`"))) {
            return;
        }
        Fix fix = new Fix.Examine("Look at its plan. The values in it are made up.", keyspace, sql);
        if (soleTable(parsed, schema, keyspace).orElse(null) instanceof TableUse use) {
            Table table = use.table();
            if (table.schema() == null) {
                return;
            }
            List<String> columns = use.equatedColumns().stream()
                    .filter(column -> !table.column(column).dataType().endsWith("text")
                            && !table.column(column).dataType().endsWith("blob"))
                    .toList();
            if (columns.stream().anyMatch(column -> ClusterSchema.leadsIndex(table, column))) {
                // The counts go on, so those from before the table was last altered may predate its index.
                if (Optional.ofNullable(facts.figures(facts.shardsOf(keyspace).getFirst())
                                .get(table.name()))
                        .flatMap(ClusterFacts.TableFigures::age)
                        .filter(age -> age.compareTo(scans.counted()) <= 0)
                        .isPresent()) {
                    return;
                }
            } else if (!columns.isEmpty()) {
                fix = new Fix.Draft(
                        "Add an index on what it searches by. On a large table, do that online.",
                        keyspace,
                        List.of("ALTER TABLE %s ADD INDEX (%s);"
                                .formatted(
                                        quoteName(table.name()),
                                        columns.stream()
                                                .map(SqlSession::quoteName)
                                                .collect(joining(", ")))));
            }
        }
        outcome.found(
                        NOTE,
                        subject,
                        "It has run %s with no index, and read %s each time."
                                .formatted(
                                        Words.count(scans.executions(), "time"),
                                        Words.count(scans.rows() / scans.executions(), "row")))
                .causing("It grows slower with its table, and pushes other rows out of the cache.")
                .shownBy(scans.text())
                .fixedBy(fix);
    }

    private static Optional<TableUse> soleTable(ParsedSql parsed, ClusterSchema schema, String keyspace) {
        try {
            PlanContext context = PlanContext.offline(schema.catalog(), keyspace);
            return parsed.tree()
                    .map(tree -> StatementUsage.of(tree, context).uses())
                    .filter(uses -> uses.size() == 1)
                    .map(List::getFirst);
        } catch (ClusterException | SqlError _) {
            return Optional.empty();
        }
    }
}
