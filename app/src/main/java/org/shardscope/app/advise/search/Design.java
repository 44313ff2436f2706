package org.shardscope.app.advise.search;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.shardscope.app.advise.routing.ColumnName;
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

    /** For all the load on the one shard of the unsharded keyspace. */
    private static final double UNSHARDED_LOAD = 6;
    /** A large table is worth a broken key or two. */
    private static final double UNSHARDED_LARGE = 25;
    /** An unrelated table of unknown size is sharded only if it has more of the load than this. */
    private static final double BUSY = 0.25;
    /** For a design around one small table that nothing relates to. It is chosen only if the others break a key. */
    private static final double SIDESHOW = 5;
    /** For each execution on a table whose key has values that its vindex would misplace. More than a lookup costs. */
    private static final double ROUGH_HASH = 2;
    /** These only break ties. */
    private static final double TIE = 1e-4;

    private static final double RARE_WRITES = 0.01;
    private static final int SHARDS = 8;
    private static final int ROWS_THAT_MATTER = 1000;

    private final Candidates candidates;
    private final Costs costs;
    private final Map<String, DataSample> samples;
    private final ColumnName family;
    private final double allRows;
    private final double keyShare;
    private final Map<String, TableSharding> placements = new TreeMap<>();

    /** For each reference table, what its own statements would cost if it were sharded. */
    private final Map<String, Double> forgone = new TreeMap<>();

    /** The tables that are worth sharding in this design. The others are sharded only if that helps these. */
    private final Set<String> wanted = new HashSet<>();
    /** Each set of tables that foreign keys tie together. */
    private final Map<String, Set<String>> groups = new TreeMap<>();

    Design(
            Candidates candidates,
            Costs costs,
            Map<String, DataSample> samples,
            ColumnName family,
            boolean keysMayBreak) {
        keyShare = keysMayBreak ? costs.furtherKeyShare() : 1;
        this.candidates = candidates;
        this.costs = costs;
        this.samples = samples;
        this.family = family;
        allRows = samples.values().stream().mapToLong(DataSample::rows).sum();
        for (TableSchema table : candidates.database.tables()) {
            List<String> keys = keys(table, true);
            placements.put(
                    table.name(),
                    keys.isEmpty() ? TableSharding.REFERENCE : new TableSharding.Sharded(keys.getFirst(), List.of()));
            if (!keys.isEmpty() && isWorthSharding(table.name(), keys)) {
                wanted.add(table.name());
            }
            if (!groups.containsKey(table.name())) {
                Set<String> group = candidates.families.groupOf(table.name());
                group.forEach(member -> groups.put(member, group));
            }
        }
        for (String table : List.copyOf(placements.keySet())) {
            if (Collections.disjoint(group(table), wanted)) {
                placements.put(table, TableSharding.UNSHARDED);
            } else if (placement(table) instanceof TableSharding.Reference) {
                placements.putAll(placed(candidates.families.withAncestors(table), TableSharding.REFERENCE));
            }
        }
    }

    private boolean isWorthSharding(String table, List<String> keys) {
        return isInFamily(table, keys.getFirst())
                || sample(table)
                        .map(DataSample::large)
                        .orElseGet(() -> costs.load(table) > BUSY
                                || (costs.load(table) > 0
                                        && keys.stream()
                                                .anyMatch(key ->
                                                        candidates.families.hasRelatives(new ColumnName(table, key)))));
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
            // A group never comes back, so it leaves only once its tables have found their best keys.
            if (!changed || pass == MAX_PASSES - 2) {
                for (Set<String> group : new LinkedHashSet<>(groups.values())) {
                    if (!group.contains(family.table())
                            && (!withinFamily || group.stream().noneMatch(this::hasFamilyKey))) {
                        changed |= moveIfBetter(placed(group, TableSharding.UNSHARDED));
                    }
                }
            }
        }
    }

    /** Comparable between designs, so it counts all that is left unsharded, wanted or not. */
    double score() {
        // Once one key must go, a few more are cheaper than statements that must be rewritten.
        double keys = keyCosts(placements.keySet());
        double keyScore =
                Math.min(keys, Costs.BROKEN_KEY) + costs.furtherKeyShare() * Math.max(0, keys - Costs.BROKEN_KEY);
        boolean sideshow = !candidates.families.hasRelatives(family)
                && sample(family.table()).filter(data -> !data.large()).isPresent();
        return scoreOf(placements.keySet())
                - keyShare * keys
                + keyScore
                + (sideshow ? SIDESHOW : 0)
                + placements.keySet().stream()
                        .filter(table ->
                                !wanted.contains(table) && !(placement(table) instanceof TableSharding.Sharded))
                        .mapToDouble(this::unshardedLoad)
                        .sum();
    }

    boolean breaksAKey() {
        return keyCosts(placements.keySet()) >= Costs.BROKEN_KEY;
    }

    /** The part of the load and of the rows that it spreads over the shards, from 0 to 1. */
    double shardedWeight() {
        return placements.keySet().stream()
                .filter(table -> placement(table) instanceof TableSharding.Sharded)
                .mapToDouble(this::weight)
                .sum();
    }

    private boolean improve(TableSchema table, boolean withinFamily) {
        String name = table.name();
        TableSharding before = placement(name);
        boolean heldByChildren = candidates.families.childrenOf(name).stream()
                .anyMatch(child -> !child.equals(name) && placement(child) instanceof TableSharding.Reference);
        if (heldByChildren
                || (before instanceof TableSharding.Unsharded && group(name).size() > 1)) {
            return false;
        }
        TableSharding best = before;
        double bestScore = before instanceof TableSharding.Unsharded ? scoreWith(name, before) : Double.MAX_VALUE;
        for (String key : keys(table, withinFamily)) {
            TableSharding option = withLookups(table, key);
            double score = scoreWith(name, option);
            if (score < bestScore - NO_GAIN) {
                best = option;
                bestScore = score;
            }
        }
        placements.put(name, best);
        // Every copy of a child needs its parent beside it.
        Set<String> copied = candidates.families.withAncestors(name);
        if (copied.stream().allMatch(this::canBeReference)) {
            // Copying a table to every shard makes any query of it local, which is no reason to leave it unsharded.
            forgone.put(
                    name,
                    costs.of(Set.of(name), placements, statement -> !statement.joins())
                            - costs.share(name, statement -> !statement.joins()));
            var _ = moveIfBetter(placed(copied, TableSharding.REFERENCE));
        }
        return !placement(name).equals(before);
    }

    private static Map<String, TableSharding> placed(Set<String> tables, TableSharding placement) {
        return Maps.toMap(tables, _ -> placement);
    }

    private boolean moveIfBetter(Map<String, TableSharding> move) {
        Map<String, TableSharding> back = Maps.toMap(move.keySet(), this::placement);
        double before = scoreOf(move.keySet());
        placements.putAll(move);
        boolean better = scoreOf(move.keySet()) < before - NO_GAIN;
        if (!better) {
            placements.putAll(back);
        }
        return better;
    }

    /** The part of the score that depends on these tables. */
    private double scoreOf(Set<String> tables) {
        return costs.of(tables, placements, _ -> true)
                + tables.stream().mapToDouble(this::penalty).sum()
                + keyShare * keyCosts(tables);
    }

    private double keyCosts(Set<String> tables) {
        return tables.stream()
                .flatMap(table -> Stream.concat(Stream.of(table), candidates.families.childrenOf(table).stream()))
                .distinct()
                .mapToDouble(table -> costs.ofKeys(table, placements))
                .sum();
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
        return scoreOf(Set.of(table));
    }

    private boolean canBeReference(String name) {
        TableSchema table = candidates.database.table(name);
        boolean othersPointAtIt = table.columns().stream()
                .anyMatch(column -> VSchemaWriter.isUnique(table, column)
                        && candidates.families.hasRelatives(new ColumnName(name, column.name())));
        return (othersPointAtIt || group(name).size() > 1)
                && sample(name).filter(DataSample::large).isEmpty()
                && !hasFamilyKey(name)
                && costs.share(
                                name,
                                statement -> statement.statement().writes()
                                        && statement.statement().weight() >= 1)
                        <= RARE_WRITES * costs.share(name, _ -> true);
    }

    private boolean hasFamilyKey(String table) {
        return candidates.keys(candidates.database.table(table), sample(table)).stream()
                .anyMatch(key -> isInFamily(table, key));
    }

    private double penalty(String table) {
        double share = costs.share(table, _ -> true);
        double apart = APART * share + TIE;
        return switch (placement(table)) {
            case TableSharding.Unsharded _ -> wanted.contains(table) ? apart + unshardedLoad(table) : 0;
            case TableSharding.Reference _ ->
                apart
                        + TIE / 2
                        + forgone.getOrDefault(table, 0.0)
                        + (sample(table).isPresent()
                                ? 0
                                : UNMEASURED_REFERENCE * costs.share(table, Costs.Weighted::joins));
            case TableSharding.Sharded(String key, List<String> lookups) ->
                (isInFamily(table, key) ? 0 : apart)
                        + LOOKUP * lookups.size()
                        + (share + 1.0 / placements.size()) * overload(table, key)
                        + (VSchemaWriter.hashesAsCompared(
                                        candidates.database.column(table, key).orElseThrow())
                                ? 0
                                : ROUGH_HASH * share + TIE)
                        + awkwardness(table, key);
        };
    }

    private double unshardedLoad(String table) {
        return UNSHARDED_LOAD * weight(table)
                + (sample(table).filter(DataSample::large).isPresent() ? UNSHARDED_LARGE : 0);
    }

    /** Mostly its part of the load. Its part of the rows, or else of the tables, decides where there is no workload. */
    private double weight(String table) {
        double size = allRows == 0
                ? 1.0 / placements.size()
                : sample(table).map(DataSample::rows).orElse(0L) / allRows;
        return costs.isEmpty() ? size : 0.8 * costs.load(table) + 0.2 * size;
    }

    private Set<String> group(String table) {
        return Objects.requireNonNull(groups.get(table));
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
