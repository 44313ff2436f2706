package org.shardscope.app.advise.search;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.ColumnName;
import org.shardscope.app.advise.routing.Reach;
import org.shardscope.app.advise.routing.RouteCost;
import org.shardscope.app.advise.routing.Router;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.app.advise.routing.Statements.Routable;
import org.shardscope.engine.catalog.VSchemaCheck;
import org.shardscope.engine.catalog.VSchemaDocument;

/**
 * What a workload costs under placements, as the planner has it, and what the keys that Vitess would not keep add. Each
 * statement and table is judged once for each choice of the placements that matter to it.
 */
final class Costs {
    /** The rarer kinds hardly change a ranking, and still count in the reports. */
    private static final int KINDS = 1000;
    /** For refusing every kind of statement. A refused kind must be rewritten, however seldom it runs. */
    private static final double REWRITES = 20;
    /** More than sharding gains on tables that are not known to be large. */
    static final double BROKEN_KEY = 12;

    private static final double OTHER_FINDING = 0.5;

    /** A statement with its share of the steady load, and its costs by the placements of its tables. */
    record Weighted(Routable statement, double share, Map<Map<String, TableSharding>, Double> known) {
        boolean joins() {
            return statement.usage().tables().size() > 1;
        }
    }

    private final AdvisedSchema database;
    private final Families families;
    private final List<Weighted> all = new ArrayList<>();
    private final Map<String, List<Weighted>> byTable = new HashMap<>();
    private final Map<String, Map<Map<String, TableSharding>, Double>> knownKeys = new HashMap<>();

    Costs(AdvisedSchema database, Families families, Statements statements) {
        this.database = database;
        this.families = families;
        double total = statements.routableWeight();
        statements.routable().stream()
                .sorted(Comparator.comparingDouble(statement -> -statement.weight()))
                .limit(KINDS)
                .forEach(statement -> all.add(new Weighted(statement, statement.weight() / total, new HashMap<>())));
        for (Weighted weighted : all) {
            for (String table : weighted.statement().usage().tables()) {
                byTable.computeIfAbsent(table, _ -> new ArrayList<>()).add(weighted);
            }
        }
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    /** The share of all executions that use the table and pass the test. */
    double share(String table, Predicate<Weighted> test) {
        return using(table).stream().filter(test).mapToDouble(Weighted::share).sum();
    }

    /** The table's part of the load, where a statement's tables share it evenly. */
    double load(String table) {
        return using(table).stream()
                .mapToDouble(weighted ->
                        weighted.share() / weighted.statement().usage().tables().size())
                .sum();
    }

    /** Of the statements that use one of the tables and pass the test. */
    double of(Collection<String> tables, Map<String, TableSharding> placements, Predicate<Weighted> test) {
        Set<Weighted> counted = Sets.newIdentityHashSet();
        double sum = 0;
        for (String table : tables) {
            for (Weighted weighted : using(table)) {
                if (test.test(weighted) && counted.add(weighted)) {
                    sum += weighted.known()
                            .computeIfAbsent(
                                    part(
                                            placements,
                                            weighted.statement().usage().tables()),
                                    part -> plan(weighted, part));
                }
            }
        }
        return sum;
    }

    /** For what the table's keys and vindexes would do on Vitess. That depends on it and on its parents. */
    double ofKeys(String table, Map<String, TableSharding> placements) {
        return knownKeys
                .computeIfAbsent(table, _ -> new HashMap<>())
                .computeIfAbsent(
                        part(placements, Sets.union(Set.of(table), families.parentsOf(table))),
                        part -> database.findings(vschemas(part), table).stream()
                                .mapToDouble(finding -> switch (finding.problem()) {
                                    case FOREIGN_KEY_WITHIN_SHARD -> staysWithinATenant(finding, part) ? 0 : BROKEN_KEY;
                                    case UNIQUE_WITHIN_SHARD, UNROUTABLE_VINDEX -> BROKEN_KEY;
                                    case MARIADB_COLUMN -> 0;
                                    default -> OTHER_FINDING;
                                })
                                .sum());
    }

    /** If an order and its invoice are both sharded by their account, they lie together, though no key says so. */
    private boolean staysWithinATenant(VSchemaCheck.Finding finding, Map<String, TableSharding> placements) {
        return database.table(finding.table()).foreignKeys().stream()
                .anyMatch(key -> key.name().equals(finding.subject())
                        && placements.get(finding.table()) instanceof TableSharding.Sharded child
                        && placements.get(key.parentTable()) instanceof TableSharding.Sharded parent
                        && key.parentColumns().stream().noneMatch(parent.key()::equalsIgnoreCase)
                        && families.of(new ColumnName(finding.table(), child.key()))
                                .equals(families.of(new ColumnName(key.parentTable(), parent.key()))));
    }

    /** What a further broken key costs, as a part of the first: about as much as one more statement to rewrite. */
    double furtherKeyShare() {
        return Math.min(1, REWRITES / Math.max(1, all.size())) / BROKEN_KEY;
    }

    private List<Weighted> using(String table) {
        return byTable.getOrDefault(table, List.of());
    }

    private static Map<String, TableSharding> part(Map<String, TableSharding> placements, Set<String> tables) {
        return Maps.toMap(tables, table -> Objects.requireNonNull(placements.get(table)));
    }

    private VSchemaDocument vschemas(Map<String, TableSharding> placements) {
        Statements.stopIfCancelled();
        return new VSchemaWriter(database, placements, Map.of()).vschemas();
    }

    private double plan(Weighted weighted, Map<String, TableSharding> placements) {
        Routable statement = weighted.statement();
        RouteCost route = new Router(database.under(vschemas(placements)))
                .route(statement.samples().getFirst(), statement.usage());
        double rewrite = route.reach() == Reach.REFUSED ? REWRITES / all.size() * Math.min(1, statement.weight()) : 0;
        return weighted.share() * route.cost() + rewrite;
    }
}
