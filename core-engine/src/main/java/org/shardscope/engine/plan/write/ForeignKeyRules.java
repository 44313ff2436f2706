package org.shardscope.engine.plan.write;

import com.google.common.base.Suppliers;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Statement;

/**
 * A written table's foreign keys in both directions, and which writes the shards can check by themselves. They can where
 * each has all the rows concerned, and no action changes a row that the engine must know of.
 */
public final class ForeignKeyRules {
    private final WrittenTable target;
    private final List<ForeignKeyLink> parents;
    private final Supplier<List<ForeignKeyLink>> children = Suppliers.memoize(this::findChildren);

    ForeignKeyRules(WrittenTable target) {
        this.target = target;
        this.parents = linksOf(target.table(), key -> parentOf(target.table(), key));
    }

    /** The table's own keys. */
    public List<ForeignKeyLink> parents() {
        return parents;
    }

    /** The keys that refer to the table or to a copy of it, in the order in which InnoDB acts on them. */
    public List<ForeignKeyLink> children() {
        return children.get();
    }

    public boolean isEmpty() {
        return parents.isEmpty() && children().isEmpty();
    }

    public boolean hasSelfReference() {
        return parents.stream().anyMatch(ForeignKeyLink::isSelfReference);
    }

    /** Whether children refer to any of these columns. */
    public boolean isReferenced(Set<Column> columns) {
        return children().stream()
                .anyMatch(link -> WrittenTable.anyOf(link.key().parentColumns(), columns));
    }

    /** The table's columns at either end of a key. */
    public List<String> columns() {
        return Stream.concat(
                        parents.stream().map(link -> link.key().columns()),
                        children().stream().map(link -> link.key().parentColumns()))
                .flatMap(List::stream)
                .toList();
    }

    /** Whether the shards can check every write. */
    public boolean shardsCanWrite() {
        return shardsCanInsert()
                && shardsCanDelete()
                && shardsCanUpdate(Set.copyOf(target.table().columns()));
    }

    public boolean shardsCanRun(Statement.Insert insert) {
        return shardsCanInsert()
                && (!insert.replace() || shardsCanDelete())
                && shardsCanUpdate(target.changedBy(insert.onDuplicate()));
    }

    /** For new rows that meet no duplicate. */
    public boolean shardsCanInsert() {
        return parents.stream().allMatch(ForeignKeyLink::parentIsNear);
    }

    boolean shardsCanDelete() {
        return shardsCanDelete(new HashSet<>());
    }

    boolean shardsCanUpdate(Set<Column> changed) {
        return changed.isEmpty() || shardsCanUpdate(changed, new HashSet<>());
    }

    private boolean shardsCanDelete(Set<Table> seen) {
        return !seen.add(target.table())
                || children().stream().allMatch(link -> {
                    if (link.key().onDelete() != ForeignKey.Action.CASCADE) {
                        return shardsCanAct(link, link.key().onDelete(), new HashSet<>());
                    }
                    WrittenTable child = target.other(link.child());
                    return isNear(link, child)
                            && child.table().ownedVindexes().isEmpty()
                            && child.foreignKeys().shardsCanDelete(seen);
                });
    }

    private boolean shardsCanUpdate(Set<Column> changed, Set<ForeignKeyLink> seen) {
        return parents.stream().allMatch(link -> link.parentIsNear() || !isCheckedAgain(link.key(), changed))
                && children().stream()
                        .filter(link -> WrittenTable.anyOf(link.key().parentColumns(), changed))
                        .allMatch(link -> shardsCanAct(link, link.key().onUpdate(), seen));
    }

    private boolean shardsCanAct(ForeignKeyLink link, ForeignKey.Action action, Set<ForeignKeyLink> seen) {
        WrittenTable child = target.other(link.child());
        if (!isNear(link, child)) {
            return false;
        }
        if (!action.changesChildren() || !seen.add(link)) {
            return true;
        }
        Set<Column> changed = child.changedBy(link.assignments(_ -> Literal.NULL));
        return !child.watches(changed) && child.foreignKeys().shardsCanUpdate(changed, seen);
    }

    private boolean isNear(ForeignKeyLink link, WrittenTable child) {
        return link.childrenAreNear()
                && target.copies().size() == 1
                && child.copies().size() == 1;
    }

    /** InnoDB looks for the parent whenever it rewrites the entry of the key's index, which also holds the row's key. */
    private boolean isCheckedAgain(ForeignKey key, Set<Column> changed) {
        return WrittenTable.anyOf(key.columns(), changed)
                || WrittenTable.anyOf(target.keyColumns(), changed)
                || target.indexesOn(key.columns()).stream()
                        .anyMatch(index -> WrittenTable.anyOf(index.columns(), changed));
    }

    private List<ForeignKeyLink> findChildren() {
        List<ForeignKeyLink> found = new ArrayList<>();
        for (Table copy : target.copies()) {
            Catalog catalog = target.catalog();
            catalog.keyspacesShowing(copy).forEach(keyspace -> {
                if (keyspace.schema() instanceof Schema schema) {
                    for (TableSchema other : schema.tables().values()) {
                        for (ForeignKey key : other.foreignKeys()) {
                            if (key.parentTable().equals(copy.name())
                                    && isWithin(keyspace, key)
                                    && copy.schema() != null
                                    && catalog.findStored(keyspace, other.name()) instanceof Table child
                                    // A key between two tables that have stand-ins is found in their own keyspace.
                                    && (isOf(keyspace, copy) || isOf(keyspace, child))) {
                                found.add(new ForeignKeyLink(child, key, copy));
                            }
                        }
                    }
                }
            });
        }
        found.sort(Comparator.comparing((ForeignKeyLink link) ->
                        !WrittenTable.startsWith(target.keyColumns(), link.key().parentColumns()))
                .thenComparing(link -> link.key().name()));
        return List.copyOf(found);
    }

    /** With the parents that are in the child's own keyspace, which its servers know of. */
    public static List<ForeignKeyLink> parentsOf(Table child) {
        return linksOf(
                child,
                key -> isWithin(child.keyspace(), key)
                                && child.keyspace().findTable(key.parentTable()) instanceof Table parent
                                && parent.schema() != null
                        ? parent
                        : null);
    }

    private static List<ForeignKeyLink> linksOf(Table child, Function<ForeignKey, @Nullable Table> parent) {
        return child.schema() instanceof TableSchema schema
                ? schema.foreignKeys().stream()
                        .map(key -> new ForeignKeyLink(child, key, parent.apply(key)))
                        .toList()
                : List.of();
    }

    private @Nullable Table parentOf(Table child, ForeignKey key) {
        return target.catalog()
                .keyspacesShowing(child)
                .filter(_ -> isWithin(child.keyspace(), key))
                .map(keyspace -> target.catalog().findStored(keyspace, key.parentTable()))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    private static boolean isWithin(Keyspace keyspace, ForeignKey key) {
        return key.parent().schema() == null
                || keyspace.name().equals(key.parent().schema());
    }

    private static boolean isOf(Keyspace keyspace, Table table) {
        return keyspace.name().equals(table.keyspace().name());
    }
}
