package org.shardscope.app.advise.search;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.app.advise.routing.ColumnName;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.engine.catalog.schema.TableSchema;

/** Builds a design around each of the most used families of columns, and keeps the best. */
public final class Search {
    private static final int FAMILIES = 8;
    private static final int PROPOSALS = 3;
    /** A design that shards less of the load than this breaks nothing only because it does nothing. */
    private static final double WORTHWHILE = 0.05;

    private record Found(Map<String, TableSharding> placements, boolean trivial, double score) {}

    private final Candidates candidates;
    private final Costs costs;
    private final Map<String, DataSample> samples;

    /** {@code samples} is by table, and may lack any. */
    public Search(Candidates candidates, Statements statements, Map<String, DataSample> samples) {
        this.candidates = candidates;
        this.samples = samples;
        costs = new Costs(candidates.database, candidates.families, statements);
    }

    /**
     * The best first, each with another main key. There is at least one.
     *
     * @param nextIds by table, the lowest id above those in use
     */
    public List<VSchemaProposal> proposals(Map<String, BigInteger> nextIds) {
        List<Found> found = new ArrayList<>();
        for (ColumnName family : families()) {
            // Keeping every key can bend a design out of shape, which is in vain if one breaks anyway.
            if (explore(new Design(candidates, costs, samples, family, false), found)
                    .breaksAKey()) {
                var _ = explore(new Design(candidates, costs, samples, family, true), found);
            }
        }
        found.sort(Comparator.comparing(Found::trivial).thenComparing(Found::score));
        Map<String, VSchemaProposal> byTitle = new LinkedHashMap<>();
        for (Found design : found) {
            title(design.placements())
                    .filter(_ -> byTitle.size() < PROPOSALS)
                    .ifPresent(title -> byTitle.computeIfAbsent(title, _ -> proposal(title, design, nextIds)));
        }
        return byTitle.isEmpty()
                ? List.of(proposal("No column to shard by", found.getFirst(), nextIds))
                : List.copyOf(byTitle.values());
    }

    private static Design explore(Design design, List<Found> found) {
        for (boolean withinFamily : List.of(true, false)) {
            design.improve(withinFamily);
            found.add(new Found(design.placements(), design.shardedWeight() < WORTHWHILE, design.score()));
        }
        return design;
    }

    private List<ColumnName> families() {
        Map<ColumnName, Double> demand = new LinkedHashMap<>();
        for (TableSchema table : candidates.database.tables()) {
            for (String key : candidates.keys(table, Optional.ofNullable(samples.get(table.name())))) {
                ColumnName column = new ColumnName(table.name(), key);
                // A family that reaches many tables is worth a try even if few statements name it.
                demand.merge(candidates.families.of(column), candidates.demand(column) + 0.01, Double::sum);
            }
        }
        if (demand.isEmpty()) {
            return List.of(new ColumnName("", ""));
        }
        return demand.entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                .map(Map.Entry::getKey)
                .limit(FAMILIES)
                .toList();
    }

    private VSchemaProposal proposal(String title, Found design, Map<String, BigInteger> nextIds) {
        VSchemaWriter writer = new VSchemaWriter(candidates.database, design.placements(), nextIds);
        return new VSchemaProposal(title, writer.vschemas(), writer.statements());
    }

    /** Empty if nothing is sharded. */
    private Optional<String> title(Map<String, TableSharding> placements) {
        Map<String, Double> weights = new TreeMap<>();
        placements.forEach((table, placement) -> {
            if (placement instanceof TableSharding.Sharded sharded) {
                ColumnName family = candidates.families.of(new ColumnName(table, sharded.key()));
                weights.merge(family.toString(), 1 + costs.share(table, _ -> true), Double::sum);
            }
        });
        return weights.entrySet().stream().max(Map.Entry.comparingByValue()).map(main -> "By " + main.getKey());
    }
}
