package org.shardscope.app.advise.search;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.shardscope.app.advise.routing.ColumnName;
import org.shardscope.app.advise.routing.KeyCandidates.Join;
import org.shardscope.engine.catalog.schema.TableSchema;

/**
 * One attempt at a VSchema, around one family of columns. It changes a table at a time, for as long as that helps.
 *
 * <p>Its score is the mean cost of an execution, plus penalties in the same unit for what plans do not show.
 */
final class Design {
    private static final int MAX_PASSES = 4;
    private static final double NO_GAIN = 1e-9;

    /** A lookup is another table to fill and keep, so it must save this much. */
    private static final double LOOKUP = 0.02;

    /** Tables with one key keep transactions on one shard. For each execution on a table with another. */
    private static final double APART = 0.02;

    /** For each join to a reference table of unknown size, so that rows which can lie together do. */
    private static final double UNMEASURED_REFERENCE = 0.5;

    /** These only break ties. */
    private static final double TIE = 1e-4;

    private static final double RARE_WRITES = 0.01;
    private static final int SHARDS = 8;
    private static final int ROWS_THAT_MATTER = 1000;

    private final Candidates candidates;
    private final Costs costs;
    private final Map<String, DataSample> samples;
    private final ColumnName family;
    private final Map<String, TableSharding> placements = new TreeMap<>();

    /** For each reference table, what its own statements would cost if it were sharded. */
    private final Map<String, Double> forgone = new TreeMap<>();

    Design(Candidates candidates, Costs costs, Map<String, DataSample> samples, ColumnName family) {
        this.candidates = candidates;
        this.costs = costs;
        this.samples = samples;
        this.family = family;
        for (TableSchema table : candidates.database.tables()) {
            List<String> keys = keys(table, true);
            placements.put(
                    table.name(),
                    keys.isEmpty() ? TableSharding.REFERENCE : new TableSharding.Sharded(keys.getFirst(), List.of()));
        }
    }

    Map<String, TableSharding> placements() {
        return Collections.unmodifiableMap(new TreeMap<>(placements));
    }

    /** With {@code withinFamily}, a table that has a column of the family is sharded by one. */
    void improve(boolean withinFamily) {
        boolean changed = true;
        for (int pass = 0; changed && pass < MAX_PASSES; pass++) {
            changed = false;
            for (TableSchema table : candidates.database.tables()) {
                changed |= improve(table, withinFamily);
            }
        }
    }

    double score() {
        return costs.ofAll(placements)
                + placements.keySet().stream().mapToDouble(this::penalty).sum();
    }

    private boolean improve(TableSchema table, boolean withinFamily) {
        String name = table.name();
        TableSharding before = placement(name);
        TableSharding best = null;
        double bestScore = Double.MAX_VALUE;
        for (String key : keys(table, withinFamily)) {
            TableSharding option = withLookups(table, key);
            double score = scoreWith(name, option);
            if (score < bestScore - NO_GAIN) {
                best = option;
                bestScore = score;
            }
        }
        if (best == null) {
            return false;
        }
        if (canBeReference(table)) {
            // Copying a table to every shard makes any query of it local, which is no reason to leave it unsharded.
            placements.put(name, best);
            forgone.put(
                    name,
                    costs.of(name, placements, statement -> !statement.joins())
                            - costs.share(name, statement -> !statement.joins()));
            best = scoreWith(name, TableSharding.REFERENCE) < bestScore - NO_GAIN ? TableSharding.REFERENCE : best;
        }
        placements.put(name, best);
        return !best.equals(before);
    }

    private List<String> keys(TableSchema table, boolean withinFamily) {
        List<String> all = candidates.keys(table, sample(table.name()));
        List<String> keys = new ArrayList<>(
                all.stream().filter(key -> isInFamily(table.name(), key)).toList());
        if (keys.isEmpty() || !withinFamily) {
            Candidates.best(all).stream().filter(key -> !keys.contains(key)).forEach(keys::add);
        }
        return keys;
    }

    private TableSharding withLookups(TableSchema table, String key) {
        TableSharding.Sharded best = new TableSharding.Sharded(key, List.of());
        double bestScore = scoreWith(table.name(), best);
        for (String column : candidates.lookups(table, sample(table.name()))) {
            List<String> more = new ArrayList<>(best.lookups());
            more.add(column);
            TableSharding.Sharded option = new TableSharding.Sharded(key, List.copyOf(more));
            double score = column.equals(key) ? bestScore : scoreWith(table.name(), option);
            if (score < bestScore - NO_GAIN) {
                best = option;
                bestScore = score;
            }
        }
        return best;
    }

    /** Leaves the table so placed, and returns the part of the score that depends on it. */
    private double scoreWith(String table, TableSharding placement) {
        placements.put(table, placement);
        return costs.of(table, placements, _ -> true) + penalty(table);
    }

    private boolean canBeReference(TableSchema table) {
        String name = table.name();
        Optional<DataSample> data = sample(name);
        boolean othersPointAtIt = table.columns().stream()
                .anyMatch(column -> VSchemaWriter.isUnique(table, column)
                        && candidates.families.hasRelatives(new ColumnName(name, column.name())));
        return othersPointAtIt
                && data.filter(DataSample::large).isEmpty()
                && candidates.keys(table, data).stream().noneMatch(key -> isInFamily(name, key))
                && costs.share(name, statement -> statement.statement().writes())
                        <= RARE_WRITES * costs.share(name, _ -> true);
    }

    private double penalty(String table) {
        double brokenKeys = TIE
                * candidates.families.foreignKeys().stream()
                        .filter(pairs -> pairs.getFirst().left().table().equals(table)
                                || pairs.getFirst().right().table().equals(table))
                        .filter(pairs -> !holds(pairs))
                        .count();
        double share = costs.share(table, _ -> true);
        double apart = APART * share + TIE;
        if (!(placement(table) instanceof TableSharding.Sharded(String key, List<String> lookups))) {
            double doubt =
                    sample(table).isPresent() ? 0 : UNMEASURED_REFERENCE * costs.share(table, Costs.Weighted::joins);
            return brokenKeys + apart + TIE / 2 + doubt + forgone.getOrDefault(table, 0.0);
        }
        return brokenKeys
                + (isInFamily(table, key) ? 0 : apart)
                + LOOKUP * lookups.size()
                + (share + 1.0 / placements.size()) * overload(table, key)
                + awkwardness(table, key);
    }

    /** How many times over its fair part one shard would get, however the ranges were cut. */
    private double overload(String table, String key) {
        return Candidates.spreadOf(key, sample(table).filter(data -> data.rows() >= ROWS_THAT_MATTER))
                .map(spread -> Math.max(0, spread.commonestShare() * SHARDS - 1))
                .orElse(0.0);
    }

    /** Of two keys that route alike, the one that is never NULL and that keeps the primary key unique is better. */
    private double awkwardness(String table, String key) {
        List<String> primaryKey = candidates.database.table(table).primaryKey();
        boolean nullable = candidates.database.column(table, key).orElseThrow().nullable();
        boolean leads = !primaryKey.isEmpty() && primaryKey.getFirst().equalsIgnoreCase(key);
        boolean inside = primaryKey.stream().anyMatch(key::equalsIgnoreCase);
        return TIE / 10 * ((nullable ? 1 : 0) + (leads ? 0 : 1) + (inside ? 0 : 1) + key.length() / 100.0);
    }

    /** Whether a foreign key's rows lie with their parents. */
    private boolean holds(List<Join> pairs) {
        return placement(pairs.getFirst().right().table()) instanceof TableSharding.Reference
                || pairs.stream().anyMatch(pair -> isKey(pair.left()) && isKey(pair.right()));
    }

    private boolean isKey(ColumnName column) {
        return placement(column.table()) instanceof TableSharding.Sharded sharded
                && sharded.key().equals(column.column());
    }

    private boolean isInFamily(String table, String column) {
        return candidates.families.of(new ColumnName(table, column)).equals(family);
    }

    private TableSharding placement(String table) {
        return Objects.requireNonNull(placements.get(table));
    }

    private Optional<DataSample> sample(String table) {
        return Optional.ofNullable(samples.get(table));
    }
}
