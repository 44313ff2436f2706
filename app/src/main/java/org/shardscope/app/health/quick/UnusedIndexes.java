package org.shardscope.app.health.quick;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toMap;
import static org.shardscope.app.health.check.Severity.NOTE;
import static org.shardscope.client.sql.SqlSession.quoteName;

import com.google.common.collect.Comparators;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.ClusterFacts;
import org.shardscope.app.health.check.ClusterSchema;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.health.check.HealthCheck;
import org.shardscope.app.health.check.ServerSet;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.activity.ServerRoute;
import org.shardscope.client.sql.WatchQuery;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.TableKey;

/** An index is unused only if every server of its keyspace has been counting, and none has used it. */
public final class UnusedIndexes extends HealthCheck {
    private static final List<String> INSTRUMENTS = List.of("global_instrumentation", "wait/io/table/sql/handler");
    private static final List<String> LOSSES = List.of(
            "performance_schema_table_handles_lost",
            "performance_schema_table_instances_lost",
            "performance_schema_index_stat_lost");

    public UnusedIndexes() {
        super("unused-index", "Unused indexes", Applies.EVERYWHERE);
    }

    @Override
    protected void check(ClusterFacts facts, CheckOutcome outcome) throws ClusterException {
        ClusterSchema schema = facts.schema(outcome);
        Map<String, ServerSet.Member> servers = facts.serverSets(outcome).stream()
                .flatMap(set -> set.servers().stream())
                .collect(toMap(ServerSet.Member::name, server -> server));
        var instruments = facts.ask(WatchQuery.INSTRUMENTS, outcome);
        var uses = facts.ask(WatchQuery.USED_INDEXES, outcome);
        List<ServerRoute> routes = facts.servers(outcome);
        schema.tables().stream()
                .collect(groupingBy(table -> table.keyspace().name()))
                .forEach((keyspace, tables) -> outcome.attempt(keyspace, () -> {
                    Set<List<String>> used = new HashSet<>();
                    Duration counted = Duration.ofDays(Integer.MAX_VALUE);
                    for (ServerRoute route : routes) {
                        String own = route.place().keyspace();
                        if (own.isEmpty() || own.equals(keyspace)) {
                            ServerSet.Member server = servers.get(route.place().name());
                            List<List<String>> rows = uses.get(route);
                            if (server == null
                                    || rows == null
                                    || rows.size() == WatchQuery.MOST_ROWS
                                    || !counts(server, instruments.getOrDefault(route, List.of()))) {
                                throw new ClusterException(
                                        "Not every server counts the use of every index in performance_schema.");
                            }
                            counted = Comparators.min(counted, Duration.ofSeconds(server.number("uptime")));
                            rows.stream()
                                    .filter(row -> !own.isEmpty() || row.get(0).equals(keyspace))
                                    .forEach(row -> {
                                        used.add(List.of(row.get(1)));
                                        used.add(row.subList(1, 3));
                                    });
                        }
                    }
                    for (Table table : tables.stream()
                            .filter(table -> used.contains(List.of(table.name())))
                            .toList()) {
                        for (TableKey key : schema.keysWithout(table, Set.of("invisible", "ignored"))) {
                            if (!used.contains(List.of(table.name(), key.name()))
                                    && isDispensable(table, key, tables)) {
                                Duration age = Optional.ofNullable(facts.figures(
                                                        facts.shardsOf(keyspace).getFirst())
                                                .get(table.name()))
                                        .flatMap(ClusterFacts.TableFigures::age)
                                        .orElse(counted);
                                report(
                                        table,
                                        key,
                                        Comparators.min(counted, age),
                                        schema.dialect().isMariaDb(),
                                        outcome);
                            }
                        }
                    }
                }));
    }

    private static boolean counts(ServerSet.Member server, List<List<String>> instruments) {
        return INSTRUMENTS.stream().allMatch(name -> instruments.contains(List.of(name, "YES")))
                && server.isOn("performance_schema_max_table_handles")
                && LOSSES.stream().noneMatch(server::isOn);
    }

    /** The counters miss what InnoDB itself does with an index, and a new id needs one. */
    private static boolean isDispensable(Table table, TableKey key, List<Table> all) {
        String first = key.columns().getFirst();
        Stream<List<String>> needed = Stream.concat(
                requireNonNull(table.schema()).foreignKeys().stream().map(ForeignKey::columns),
                all.stream()
                        .flatMap(child -> requireNonNull(child.schema()).foreignKeys().stream())
                        .filter(foreign -> foreign.parentTable().equals(table.name()))
                        .map(ForeignKey::parentColumns));
        return key.kind() == TableKey.Kind.INDEX
                && !table.column(first).autoIncrement()
                && !(table.autoIncrement() instanceof TableRule.AutoIncrement auto
                        && auto.column().equalsIgnoreCase(first))
                && table.ownedVindexes().stream().noneMatch(vindex -> vindex.indexOf(first) == 0)
                && needed.noneMatch(columns -> columns.getFirst().equalsIgnoreCase(first));
    }

    private static void report(Table table, TableKey key, Duration observed, boolean mariaDb, CheckOutcome outcome) {
        outcome.found(
                        NOTE,
                        table + " " + key.name(),
                        "No server has used this index in the " + Words.span(observed) + " observed.")
                .causing("It takes room, and slows every write.")
                .shownBy(
                        "That is since the last restart of a server, or the making of the table. A later change of its indexes can also have reset the counts.")
                .fixedBy(new Fix.Draft(
                        "If that time has had all of your work, the month's end too, hide the index. That can be undone at once. Drop it when nothing has missed it. A query that names it in a hint fails.",
                        table.keyspace().name(),
                        List.of("ALTER TABLE %s ALTER INDEX %s %s;"
                                .formatted(
                                        quoteName(table.name()),
                                        quoteName(key.name()),
                                        mariaDb ? "IGNORED" : "INVISIBLE"))));
    }
}
