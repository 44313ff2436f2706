package org.shardscope.app.advise.search;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Predicate;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.Router;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.app.advise.routing.Statements.Routable;

/** What a workload costs under placements, as the planner has it. A statement is planned once for each that matters to it. */
final class Costs {
    /** The rarer kinds hardly change a ranking, and still count in the reports. */
    private static final int KINDS = 1000;

    /** A statement with its share of all executions, and its costs by the placements of its tables. */
    record Weighted(Routable statement, double share, Map<List<TableSharding>, Double> known) {
        boolean joins() {
            return statement.usage().tables().size() > 1;
        }
    }

    private final AdvisedSchema database;
    private final List<Weighted> all = new ArrayList<>();
    private final Map<String, List<Weighted>> byTable = new HashMap<>();

    Costs(AdvisedSchema database, Statements statements) {
        this.database = database;
        double total = statements.routableExecutions();
        for (Routable statement : statements.routable().stream().limit(KINDS).toList()) {
            Weighted weighted = new Weighted(statement, statement.executions() / total, new HashMap<>());
            all.add(weighted);
            for (String table : statement.usage().tables()) {
                byTable.computeIfAbsent(table, _ -> new ArrayList<>()).add(weighted);
            }
        }
    }

    /** The share of all executions that use the table and pass the test. */
    double share(String table, Predicate<Weighted> test) {
        return using(table).stream().filter(test).mapToDouble(Weighted::share).sum();
    }

    double ofAll(Map<String, TableSharding> placements) {
        return sum(all, placements);
    }

    /** Of the statements that use the table and pass the test. */
    double of(String table, Map<String, TableSharding> placements, Predicate<Weighted> test) {
        return sum(using(table).stream().filter(test).toList(), placements);
    }

    private List<Weighted> using(String table) {
        return byTable.getOrDefault(table, List.of());
    }

    private double sum(List<Weighted> statements, Map<String, TableSharding> placements) {
        double sum = 0;
        for (Weighted weighted : statements) {
            List<TableSharding> key = weighted.statement().usage().tables().stream()
                    .map(table -> Objects.requireNonNull(placements.get(table)))
                    .toList();
            sum += weighted.share() * weighted.known().computeIfAbsent(key, _ -> plan(weighted.statement(), key));
        }
        return sum;
    }

    private double plan(Routable statement, List<TableSharding> placements) {
        Statements.stopIfCancelled();
        Map<String, TableSharding> byName = new HashMap<>();
        for (String table : statement.usage().tables()) {
            byName.put(table, placements.get(byName.size()));
        }
        return new Router(database.under(new VSchemaWriter(database, byName).vschema()))
                .route(statement.samples().getFirst(), statement.usage())
                .cost();
    }
}
