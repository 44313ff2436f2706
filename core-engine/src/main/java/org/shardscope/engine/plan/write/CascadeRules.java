package org.shardscope.engine.plan.write;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.value.SqlError;

/** Refuses writes whose foreign key actions would change rows behind the engine's back, where it has to know. */
public final class CascadeRules {
    private record Child(WrittenTable table, ForeignKey key) {
        Set<Column> columns() {
            return Set.copyOf(table.columns(key.columns()));
        }

        SqlError refusal(String write, String harm) {
            return SqlError.unsupported("%s: the foreign key %s of %s would %s"
                    .formatted(write, key.name(), table.table().name(), harm));
        }
    }

    private CascadeRules() {}

    static void checkDelete(WrittenTable parent) {
        checkDelete(parent, new HashSet<>());
    }

    private static void checkDelete(WrittenTable parent, Set<Table> seen) {
        if (!seen.add(parent.table())) {
            return;
        }
        String write = "deleting rows of " + parent.table().name();
        for (Child child : children(parent)) {
            if (child.key().onDelete() == ForeignKey.Action.CASCADE) {
                if (!child.table().table().ownedVindexes().isEmpty()) {
                    throw child.refusal(write, "delete rows and leave their lookup entries");
                }
                requireSameReach(parent, child, write);
                checkDelete(child.table(), seen);
            } else if (child.key().onDelete().changesChildren()) {
                checkChange(parent, child, write, seen);
            }
        }
    }

    static void checkUpdate(WrittenTable parent, Set<Column> changed) {
        checkUpdate(parent, changed, new HashSet<>());
    }

    private static void checkUpdate(WrittenTable parent, Set<Column> changed, Set<Table> seen) {
        for (Child child : children(parent)) {
            if (child.key().onUpdate().changesChildren()
                    && WrittenTable.anyOf(child.key().parentColumns(), changed)) {
                checkChange(
                        parent, child, "changing the key of " + parent.table().name(), seen);
            }
        }
    }

    private static void checkChange(WrittenTable parent, Child child, String write, Set<Table> seen) {
        if (child.table().watches(child.columns())) {
            throw child.refusal(write, "change a vindex column");
        }
        requireSameReach(parent, child, write);
        if (seen.add(child.table().table())) {
            checkUpdate(child.table(), child.columns(), seen);
        }
    }

    private static void requireSameReach(WrittenTable parent, Child child, String write) {
        if (child.table().copied()
                && (!parent.copied() || child.table().copies().size() > 1)) {
            throw child.refusal(write, "change only some copies of a reference table");
        }
    }

    /** A move is a delete and an insert, and the delete would set off the children's actions. */
    public static void checkMove(WrittenTable parent) {
        for (Child child : children(parent)) {
            if (child.key().onDelete().changesChildren()) {
                throw child.refusal(
                        "moving a row of %s to another shard"
                                .formatted(parent.table().name()),
                        "take it for a delete");
            }
        }
    }

    static boolean references(Table child, Table parent) {
        TableSchema schema = child.schema();
        return schema != null
                && schema.foreignKeys().stream()
                        .anyMatch(key -> key.parentTable().equals(parent.name()));
    }

    private static List<Child> children(WrittenTable parent) {
        Keyspace keyspace = parent.table().keyspace();
        Schema schema = keyspace.schema();
        if (schema == null) {
            return List.of();
        }
        List<Child> children = new ArrayList<>();
        for (TableSchema candidate : schema.tables().values()) {
            for (ForeignKey key : candidate.foreignKeys()) {
                Table child =
                        key.parentTable().equals(parent.table().name()) ? keyspace.findTable(candidate.name()) : null;
                if (child != null) {
                    children.add(new Child(new WrittenTable(parent.catalog(), child), key));
                }
            }
        }
        return children;
    }
}
