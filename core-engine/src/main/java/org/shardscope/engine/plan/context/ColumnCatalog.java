package org.shardscope.engine.plan.context;

import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Table;

/** What the column store holds. It is replaced when a table comes, goes or changes much in size; plans are cached by it. */
public final class ColumnCatalog {
    public static final ColumnCatalog EMPTY = new ColumnCatalog(Map.of(), Map.of());

    /** {@code rows} is over all shards. */
    public record Held(StoredTable layout, long rows) {}

    private final Map<String, Held> tables;
    private final Map<String, String> reasons;

    /** Both maps are by {@code keyspace.table}. {@code reasons} say why a table is not held. */
    public ColumnCatalog(Map<String, Held> tables, Map<String, String> reasons) {
        this.tables = Map.copyOf(tables);
        this.reasons = Map.copyOf(reasons);
    }

    public boolean isEmpty() {
        return tables.isEmpty();
    }

    public @Nullable Held find(Table table) {
        return tables.get(table.toString());
    }

    public String whyNot(Table table) {
        return table + " " + reasons.getOrDefault(table.toString(), "has no learner");
    }

    /** Whether plans made with this catalog are as good under the other. */
    public boolean resembles(ColumnCatalog other) {
        return reasons.equals(other.reasons)
                && tables.keySet().equals(other.tables.keySet())
                && tables.entrySet().stream().allMatch(entry -> {
                    Held ours = entry.getValue();
                    Held theirs = Objects.requireNonNull(other.tables.get(entry.getKey()));
                    return ours.layout.equals(theirs.layout)
                            && Math.max(ours.rows, theirs.rows) <= 2 * Math.min(ours.rows, theirs.rows) + 1000;
                });
    }
}
