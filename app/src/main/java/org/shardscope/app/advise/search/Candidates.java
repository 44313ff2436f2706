package org.shardscope.app.advise.search;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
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

    private static final int MANY_VALUES = 100;

    final AdvisedSchema database;
    final Families families;

    /** The share of all executions that compare the column with a value or join by it. */
    private final Map<ColumnName, Double> demand = new HashMap<>();

    private final Map<ColumnName, Double> filtered = new HashMap<>();

    public Candidates(AdvisedSchema database, Statements statements) {
        this.database = database;
        families = new Families(database, statements);
        double total = statements.routableExecutions();
        for (Routable statement : statements.routable()) {
            double share = statement.executions() / total;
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

    /** Empty only if no column of the table has a type to shard by. */
    List<String> keys(TableSchema table, Optional<DataSample> data) {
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

    List<String> lookups(TableSchema table, Optional<DataSample> data) {
        return plausible(table, data).stream()
                .filter(column -> filtered.containsKey(new ColumnName(table.name(), column)))
                .filter(column -> spreadOf(column, data)
                        .map(spread -> spread.sampled() < MANY_VALUES || hasManyValues(spread))
                        .orElse(true))
                .filter(column -> VSchemaWriter.canLookUp(database, new ColumnName(table.name(), column)))
                .limit(MAX_LOOKUPS)
                .toList();
    }

    /** A status or a country would route every statement to one shard, and put most rows there too. */
    private List<String> plausible(TableSchema table, Optional<DataSample> data) {
        return worthSampling(table).stream()
                .filter(name -> {
                    ColumnName column = new ColumnName(table.name(), name);
                    return families.hasRelatives(column)
                            || isInUniqueKey(column)
                            || IDENTIFIER.matcher(name).matches()
                            || spreadOf(name, data)
                                    .filter(Candidates::hasManyValues)
                                    .isPresent();
                })
                .toList();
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
