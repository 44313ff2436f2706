package org.shardscope.app.advise.search;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.ColumnName;
import org.shardscope.app.advise.routing.KeyCandidates.Join;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.app.advise.routing.Statements.Routable;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;

/** The columns that are worth trying as a table's sharding key or for a lookup vindex. */
public final class Candidates {
    private static final int MAX_KEYS = 6;
    private static final int MAX_LOOKUPS = 4;

    /** Without data, a name is the only sign that a column has many values. */
    private static final Pattern IDENTIFIER =
            Pattern.compile("(?i:(.*_)?(id|uuid|guid|key|email|sku|token|number|no)|.*(name|mail))|.*[a-z]I[dD]");

    /** Where migration tools note what they have applied. */
    private static final Pattern BOOKKEEPING = Pattern.compile(
            "(?i)(.*_)?(migrations(_lock)?|schema_history|schema_version|alembic_version)|databasechangelog(lock)?|ar_internal_metadata");

    private static final int MANY_VALUES = 100;

    final AdvisedSchema database;
    final Families families;

    /** The share of all executions that compare the column with a value or join by it. */
    private final Map<ColumnName, Double> demand = new HashMap<>();

    private final Map<ColumnName, Double> filtered = new HashMap<>();

    public Candidates(AdvisedSchema database, Statements statements) {
        this.database = database;
        families = new Families(database, statements);
        double total = statements.routableWeight();
        for (Routable statement : statements.routable()) {
            double share = statement.weight() / total;
            for (ColumnName column : statement.usage().filters()) {
                filtered.merge(column, share, Double::sum);
                demand.merge(column, share, Double::sum);
            }
            for (Join join : statement.usage().joins()) {
                demand.merge(join.left(), share, Double::sum);
                demand.merge(join.right(), share, Double::sum);
            }
        }
    }

    double demand(ColumnName column) {
        return demand.getOrDefault(column, 0.0);
    }

    /** Every column that data could make a candidate, the most used first. */
    public List<String> worthSampling(TableSchema table) {
        return table.columns().stream()
                .filter(Candidates::canRoute)
                .map(column -> new ColumnName(table.name(), column.name()))
                .filter(column -> demand(column) > 0 || families.hasRelatives(column) || isInUniqueKey(column))
                .sorted(Comparator.comparingDouble(column -> -demand(column)))
                .map(ColumnName::column)
                .toList();
    }

    /** Empty if no column has a type to shard by, or the table is a framework's own bookkeeping. */
    List<String> keys(TableSchema table, Optional<DataSample> data) {
        if (BOOKKEEPING.matcher(table.name()).matches()
                || table.columns().stream()
                        .anyMatch(column -> column.isNamed("next_val") || column.isNamed("next_id"))) {
            return List.of();
        }
        List<String> keys = plausible(table, data);
        return keys.isEmpty()
                ? table.columns().stream()
                        .filter(Candidates::canRoute)
                        .map(Column::name)
                        .limit(1)
                        .toList()
                : keys;
    }

    /** The keys to try for any table. A design tries its own family's columns besides. */
    static List<String> best(List<String> keys) {
        return keys.subList(0, Math.min(keys.size(), MAX_KEYS));
    }

    /** The unique columns, which a lookup would keep unique across shards, and then the most searched. */
    List<String> lookups(TableSchema table, Optional<DataSample> data) {
        List<String> unique = table.columns().stream()
                .filter(column -> canRoute(column) && VSchemaWriter.isUnique(table, column))
                .map(Column::name)
                .toList();
        Stream<String> searched = worthSampling(table).stream()
                .filter(column -> seemsVaried(new ColumnName(table.name(), column), data))
                .filter(column ->
                        filtered.containsKey(new ColumnName(table.name(), column)) && !unique.contains(column))
                .filter(column -> spreadOf(column, data)
                        .map(spread -> spread.sampled() < MANY_VALUES || hasManyValues(spread))
                        .orElse(true))
                .limit(MAX_LOOKUPS);
        return Stream.concat(unique.stream(), searched)
                .filter(column -> VSchemaWriter.canLookUp(database, new ColumnName(table.name(), column)))
                .toList();
    }

    /** A status or a country would route every statement to one shard, and put most rows there too. */
    private List<String> plausible(TableSchema table, Optional<DataSample> data) {
        return worthSampling(table).stream()
                .map(name -> new ColumnName(table.name(), name))
                .filter(column -> isInUniqueKey(column) || seemsVaried(column, data))
                .map(ColumnName::column)
                .toList();
    }

    private boolean seemsVaried(ColumnName column, Optional<DataSample> data) {
        return families.hasRelatives(column)
                || IDENTIFIER.matcher(column.column()).matches()
                || spreadOf(column.column(), data)
                        .filter(Candidates::hasManyValues)
                        .isPresent();
    }

    static Optional<DataSample.Spread> spreadOf(String column, Optional<DataSample> data) {
        return data.map(sample -> sample.columns().get(column));
    }

    private static boolean hasManyValues(DataSample.Spread spread) {
        return spread.distinct() >= MANY_VALUES && spread.commonestShare() < 0.05;
    }

    private boolean isInUniqueKey(ColumnName column) {
        return database.table(column.table()).keys().stream()
                .anyMatch(key -> key.unique() && key.columns().stream().anyMatch(column.column()::equalsIgnoreCase));
    }

    /** Vitess cannot place a row by a column that the server computes. */
    private static boolean canRoute(Column column) {
        return !column.generated()
                && (TypeFamily.of(column) == TypeFamily.INTEGER
                        || column.dataType().matches("(var)?(char|binary)"));
    }
}
