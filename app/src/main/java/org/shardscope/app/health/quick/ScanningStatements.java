package org.shardscope.app.health.quick;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.client.sql.SqlSession.quoteName;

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
import org.shardscope.client.support.JobControl;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.usage.StatementUsage;
import org.shardscope.engine.plan.usage.TableUse;
import org.shardscope.engine.sql.DigestText;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** A statement that runs often should not read a whole table for a few rows. A digest's text has no values. */
public final class ScanningStatements extends HealthCheck {
    private static final Duration WATCHED_FOR = Duration.ofSeconds(2);

    /** What the servers of a keyspace have counted for one digest. */
    private record Scans(String text, long executions, long rows) {
        Scans plus(Scans other) {
            return new Scans(text, executions + other.executions, rows + other.rows);
        }
    }

    private record Digest(String keyspace, String hash) {
        @Override
        public String toString() {
            return keyspace + " statement " + hash.substring(0, 8);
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
        ClusterSchema schema = facts.schema(outcome);
        Map<Digest, Scans> counted = read(facts, outcome);
        Map<Digest, Fix> indexed = new LinkedHashMap<>();
        counted.forEach((digest, scans) -> outcome.attempt(digest.toString(), () -> {
            String sql = Placeholders.fill(DigestText.toSql(scans.text()), Map.of());
            tables(ParsedSql.of(sql, schema.dialect()), schema.context(digest.keyspace()))
                    .ifPresent(uses -> {
                        Fix examine = new Fix.Examine(
                                "Look at its plan. The values in it are made up.", digest.keyspace(), sql);
                        if (uses.stream()
                                .anyMatch(use -> use.equatedColumns().stream()
                                        .anyMatch(column -> ClusterSchema.leadsIndex(use.table(), column)))) {
                            indexed.put(digest, examine);
                        } else {
                            report(
                                    digest,
                                    scans,
                                    uses.size() == 1 ? index(uses.getFirst()).orElse(examine) : examine,
                                    outcome);
                        }
                    });
        }));
        // The counts may be from before there was an index, so these count only if they still grow.
        if (!indexed.isEmpty() && new JobControl().proceedAfter(WATCHED_FOR)) {
            read(new ClusterFacts(facts.client()), outcome).forEach((digest, scans) -> {
                if (indexed.get(digest) instanceof Fix fix
                        && scans.executions()
                                > requireNonNull(counted.get(digest)).executions()) {
                    report(digest, scans, fix, outcome);
                }
            });
        }
    }

    private static Map<Digest, Scans> read(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        Map<Digest, Scans> counted = new LinkedHashMap<>();
        facts.ask(WatchQuery.SCANNING_DIGESTS, outcome)
                .forEach((route, rows) -> rows.stream()
                        .filter(row -> Stream.of("information_schema", "performance_schema", "_vt", WatchQuery.MARK)
                                .noneMatch(name -> row.get(2).contains("`" + name + "`")))
                        .forEach(row -> counted.merge(
                                new Digest(
                                        route.place().keyspace().isEmpty()
                                                ? row.get(1)
                                                : route.place().keyspace(),
                                        row.get(0)),
                                new Scans(row.get(2), Long.parseLong(row.get(3)), Long.parseLong(row.get(4))),
                                Scans::plus)));
        return counted;
    }

    private static Optional<Fix> index(TableUse use) {
        Table table = use.table();
        return Optional.of(use.equatedColumns().stream()
                        .filter(column -> Stream.of("text", "blob", "json")
                                .noneMatch(table.column(column).dataType()::endsWith))
                        .map(SqlSession::quoteName)
                        .collect(joining(", ")))
                .filter(columns -> !columns.isEmpty())
                .map(columns -> new Fix.Draft(
                        "Add an index on what it searches by. On a large table, do that online.",
                        table.keyspace().name(),
                        List.of("ALTER TABLE %s ADD INDEX (%s);".formatted(quoteName(table.name()), columns))));
    }

    private static void report(Digest digest, Scans scans, Fix fix, CheckOutcome outcome) {
        outcome.found(
                        NOTE,
                        digest.toString(),
                        "It has run %s with no index, and read %s each time."
                                .formatted(
                                        Words.count(scans.executions(), "time"),
                                        Words.count(scans.rows() / scans.executions(), "row")))
                .causing("It grows slower with its table, and pushes other rows out of the cache.")
                .shownBy(scans.text())
                .fixedBy(fix);
    }

    /** Empty if one of them has been dropped since. A statement that cannot be read has none. */
    private static Optional<List<TableUse>> tables(ParsedSql parsed, PlanContext context) {
        try {
            Optional<StatementUsage> usage = parsed.tree().map(tree -> StatementUsage.of(tree, context));
            if (usage.map(read -> read.bound().problem()).orElse(null) instanceof SqlError problem) {
                throw problem;
            }
            return Optional.of(usage.map(StatementUsage::uses).orElse(List.of()))
                    .filter(uses -> uses.stream().allMatch(use -> use.table().schema() != null));
        } catch (SqlError e) {
            return e.is(ErrorCode.NO_SUCH_TABLE, ErrorCode.UNKNOWN_DATABASE)
                    ? Optional.empty()
                    : Optional.of(List.of());
        }
    }
}
