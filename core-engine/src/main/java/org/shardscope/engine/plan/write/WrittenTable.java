package org.shardscope.engine.plan.write;

import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.TableRule;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.TableKey;
import org.shardscope.engine.value.SqlError;

/** What writing to a table involves: how its rows are told apart, and what else must be kept in step with them. */
public final class WrittenTable {
    private final Catalog catalog;
    private final Table table;
    private final List<Table> copies;
    private final List<TableKey> uniqueKeys;
    private final @Nullable TableKey rowKey;
    private final List<TableKey> spreadKeys;
    private final ForeignKeyRules foreignKeys;

    /** For a copy of a reference table, the written table is the source. */
    public WrittenTable(Catalog catalog, Table named) {
        this.catalog = catalog;
        this.copies = named.kind() == Table.Kind.ORDINARY ? List.of(named) : catalog.copiesOf(named);
        this.table = copies.getFirst();
        TableSchema schema = table.schema();
        this.uniqueKeys = schema == null
                ? List.of()
                : schema.keys().stream()
                        .filter(key -> key.unique()
                                && key.parts().stream()
                                        .allMatch(part -> part.expressionSql() != null
                                                || table.findColumn(part.column()) != null))
                        .sorted(Comparator.comparing(key -> !key.primary()))
                        .toList();
        this.rowKey = uniqueKeys.stream()
                .filter(key -> columns(key.columns()).stream().noneMatch(Column::nullable))
                .findFirst()
                .orElse(null);
        this.spreadKeys = uniqueKeys.stream().filter(this::isSpread).toList();
        this.foreignKeys = new ForeignKeyRules(this);
    }

    /** Another table, which a write to this one reads or changes too. */
    public WrittenTable other(Table other) {
        return other.equals(table) ? this : new WrittenTable(catalog, other);
    }

    public WrittenTable requireWritable() {
        if (table.schema() instanceof TableSchema schema && schema.hasTriggers() && !inOnePlace()) {
            throw SqlError.unsupported("writes to %s, which has triggers and is on several shards".formatted(table));
        }
        return this;
    }

    public ForeignKeyRules foreignKeys() {
        return foreignKeys;
    }

    public Catalog catalog() {
        return catalog;
    }

    public Table table() {
        return table;
    }

    /** The table itself, then its copies in other keyspaces. */
    public List<Table> copies() {
        return copies;
    }

    public boolean sharded() {
        return table.kind() == Table.Kind.ORDINARY;
    }

    /** Whether one shard has all of the table, and no other has any. */
    public boolean inOnePlace() {
        return !sharded() && copies.size() == 1 && table.shards().size() == 1;
    }

    /** Whether each row is on several shards, which must then all do just the same. */
    public boolean copied() {
        return !sharded() && !inOnePlace();
    }

    /** The primary key first. */
    public List<TableKey> uniqueKeys() {
        return uniqueKeys;
    }

    /** False if two rows may be alike in every column. With no schema a key is assumed. */
    public boolean hasKey() {
        return rowKey != null || table.schema() == null;
    }

    /** The columns by which one server would order a scan of the table. */
    public List<String> keyColumns() {
        return rowKey == null ? List.of() : rowKey.columns();
    }

    /** The columns that single out a row among all shards; every column if the table has no key. */
    public List<Column> identity() {
        if (!hasKey()) {
            return table.columns();
        }
        return distinct(Stream.concat(keyColumns().stream(), placingColumns().stream()));
    }

    /** The identity, and each column that a vindex, a foreign key or a check across shards reads. */
    public List<Column> tracked() {
        return distinct(
                Stream.of(identity().stream().map(Column::name).toList(), watchedColumns(), foreignKeys.columns())
                        .flatMap(List::stream));
    }

    /** What must be known of a row before these columns change: all of it, where the change may be rehearsed. */
    public List<Column> readToUpdate(Set<Column> changed) {
        boolean whole = copied() || !hasKey() || mayMove(changed) || changesUniqueKey(changed);
        return whole && table.columnsComplete() ? table.columns() : tracked();
    }

    /** The unique keys whose equal values can lie on different shards, with no lookup vindex to stop them. */
    public List<TableKey> spreadKeys() {
        return spreadKeys;
    }

    /** A key that contains the sharding key is spread too, if 'a' equals 'A' under a vindex that hashes bytes. */
    private boolean isSpread(TableKey key) {
        if (!sharded() || table.shards().size() == 1) {
            return false;
        }
        List<Column> whole = columns(key.parts().stream()
                .filter(part -> part.prefix() == 0)
                .map(TableKey.Part::column)
                .toList());
        boolean onOneShard = whole.containsAll(columns(placingColumns())) && placesEqualKeysTogether();
        return !onOneShard
                && table.ownedVindexes().stream()
                        .noneMatch(owned -> owned.vindex() instanceof LookupVindex lookup
                                && lookup.unique()
                                && !lookup.writeOnly()
                                && !lookup.digestsValues()
                                && whole.containsAll(columns(owned.columns()))
                                && rejectsDuplicates(lookup));
    }

    /**
     * Its table may lack the key for that, and a dump may fill an owner before it creates the table. Offline, no table is
     * known to exist.
     */
    private boolean rejectsDuplicates(LookupVindex lookup) {
        if (!(catalog.findResolved(lookup.table(), table.keyspace()) instanceof Table entries)
                || entries.keyspace().schema() == null) {
            return true;
        }
        return entries.schema() instanceof TableSchema schema
                && schema.keys().stream()
                        .anyMatch(key -> key.unique()
                                && key.parts().stream()
                                        .allMatch(part -> lookup.from().stream()
                                                .anyMatch(from -> from.equalsIgnoreCase(part.column()))));
    }

    public boolean placesEqualKeysTogether() {
        return columns(placingColumns()).stream()
                .allMatch(column -> ColumnValues.keepsEqualTogether(table.primaryVindex(), column));
    }

    /** The spread keys that new rows may break. An id that the engine has just generated is on no other shard. */
    public List<TableKey> spreadKeys(boolean newIds) {
        return newIds ? spreadKeys.stream().filter(key -> !holdsId(key)).toList() : spreadKeys;
    }

    public boolean holdsId(TableKey key) {
        return autoColumn() instanceof Column id && key.columns().stream().anyMatch(id::isNamed);
    }

    /** What a key compares: its columns, with a stand-in for each expression. */
    public List<Column> valuesOf(TableKey key) {
        return key.parts().stream()
                .map(part -> part.expressionSql() instanceof String sql
                        ? Column.ofExpression(sql)
                        : table.column(part.column()))
                .toList();
    }

    /** The columns from which a key's values come. */
    public List<String> sourcesOf(TableKey key) {
        return key.parts().stream()
                .flatMap(part -> part.expressionSql() instanceof String sql
                        ? table.columns().stream()
                                .filter(column -> mentions(sql, column))
                                .map(Column::name)
                        : Stream.of(part.column()))
                .toList();
    }

    /** These columns, and those from which any of them is generated. */
    public List<Column> withSources(List<String> names) {
        Set<Column> found = new LinkedHashSet<>(columns(names));
        for (Column column : table.columns().reversed()) {
            if (found.contains(column) && column.generatedSql() instanceof String sql) {
                table.columns().stream().filter(source -> mentions(sql, source)).forEach(found::add);
            }
        }
        return List.copyOf(found);
    }

    /** These columns, and then the expressions of the unique keys. */
    public List<Column> withKeyExpressions(List<Column> columns) {
        return Stream.concat(
                        columns.stream(),
                        uniqueKeys.stream()
                                .flatMap(key -> valuesOf(key).stream())
                                .filter(Column::isExpression))
                .toList();
    }

    /** The indexes that start with these whole columns. */
    public List<TableKey> indexesOn(List<String> names) {
        return table.schema() instanceof TableSchema schema
                ? schema.keys().stream()
                        .filter(key -> key.unique() || key.kind() == TableKey.Kind.INDEX)
                        .filter(key -> startsWith(key.columns(), names)
                                && key.parts().stream().limit(names.size()).allMatch(part -> part.prefix() == 0))
                        .sorted(Comparator.comparing(TableKey::kind))
                        .toList()
                : List.of();
    }

    static boolean startsWith(List<String> columns, List<String> first) {
        return columns.size() >= first.size()
                && IntStream.range(0, first.size()).allMatch(i -> columns.get(i).equalsIgnoreCase(first.get(i)));
    }

    /** Whether a new row needs more than its own shard: lookup entries, or a search for duplicates. */
    public boolean needsUpkeep(boolean newIds) {
        return table.vindexes().size() > 1 || !spreadKeys(newIds).isEmpty();
    }

    /** The column that a sequence or AUTO_INCREMENT fills, where the engine must do that. */
    public @Nullable Column autoColumn() {
        TableRule.AutoIncrement declared = table.autoIncrement();
        if (declared != null) {
            return table.column(declared.column());
        }
        return inOnePlace() && foreignKeys.shardsCanWrite()
                ? null
                : table.columns().stream()
                        .filter(Column::autoIncrement)
                        .findFirst()
                        .orElse(null);
    }

    /** The columns that the assignments may change, with those that the server derives from them. */
    public Set<Column> changedBy(List<Assignment> assignments) {
        Set<Column> changed = new LinkedHashSet<>();
        assignments.stream()
                .filter(assignment -> !keepsValue(assignment))
                .forEach(assignment ->
                        changed.add(table.column(assignment.column().name())));
        if (changed.isEmpty()) {
            return changed;
        }
        table.columns().stream()
                .filter(column -> column.traits().contains(Column.Trait.ON_UPDATE_NOW))
                .forEach(changed::add);
        // A generated column can read only the generated columns before it, so one pass is enough.
        for (Column column : table.columns()) {
            String expression = column.generatedSql();
            if (expression != null && changed.stream().anyMatch(source -> mentions(expression, source))) {
                changed.add(column);
            }
        }
        return changed;
    }

    public boolean mayMove(Set<Column> changed) {
        return anyOf(placingColumns(), changed);
    }

    /** Whether changing these columns may move a row, or concerns a lookup or a check across shards. */
    public boolean watches(Set<Column> changed) {
        return anyOf(watchedColumns(), changed);
    }

    public boolean changesUniqueKey(Set<Column> changed) {
        return uniqueKeys.stream().anyMatch(key -> anyOf(sourcesOf(key), changed));
    }

    /** Whether ON DUPLICATE KEY UPDATE may change a vindex column. */
    /** As {@link #changedBy}, but for a sharding key that one shard can change by itself. */
    public Set<Column> changedOnDuplicate(List<Assignment> onDuplicate) {
        // The new row's own sharding key belongs on the shard that has the duplicate.
        Predicate<Assignment> staysOnShard = assignment -> placingColumns().size() == 1
                && placingColumns()
                        .getFirst()
                        .equalsIgnoreCase(assignment.column().name())
                && isCallOn("values", assignment);
        return changedBy(onDuplicate.stream().filter(staysOnShard.negate()).toList());
    }

    /** The table that holds a lookup vindex of this one. */
    public WrittenTable lookupTable(LookupVindex lookup) {
        return new WrittenTable(catalog, catalog.resolve(lookup.table(), table.keyspace())).requireWritable();
    }

    public List<Column> columns(List<String> names) {
        return names.stream().map(table::column).toList();
    }

    public static boolean anyOf(List<String> names, Set<Column> columns) {
        return columns.stream().anyMatch(column -> names.stream().anyMatch(column::isNamed));
    }

    private List<String> placingColumns() {
        return sharded() ? table.primaryVindex().columns() : List.of();
    }

    private List<String> watchedColumns() {
        return Stream.concat(
                        table.vindexes().stream().map(ColumnVindex::columns),
                        spreadKeys.stream().map(this::sourcesOf))
                .flatMap(List::stream)
                .toList();
    }

    private List<Column> distinct(Stream<String> names) {
        return names.map(table::column).distinct().toList();
    }

    /** {@code id = id} and {@code id = LAST_INSERT_ID(id)} are common ways to change nothing. */
    private static boolean keepsValue(Assignment assignment) {
        return isOwnColumn(assignment.value(), assignment) || isCallOn("last_insert_id", assignment);
    }

    private static boolean isCallOn(String function, Assignment assignment) {
        return assignment.value() instanceof Expression.Call call
                && call.name().equals(function)
                && call.arguments().size() == 1
                && isOwnColumn(call.arguments().getFirst(), assignment);
    }

    private static boolean isOwnColumn(Expression expression, Assignment assignment) {
        return expression instanceof Expression.Column column
                && Objects.equals(column.table(), assignment.column().table())
                && column.name().equalsIgnoreCase(assignment.column().name());
    }

    /** May say yes wrongly, which costs only a needless check. */
    private static boolean mentions(String expression, Column column) {
        return column.name().contains("`")
                || expression.toLowerCase(Locale.ROOT).contains(column.name().toLowerCase(Locale.ROOT));
    }
}
