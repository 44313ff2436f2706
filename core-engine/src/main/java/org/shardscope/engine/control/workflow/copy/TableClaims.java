package org.shardscope.engine.control.workflow.copy;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.shardscope.engine.sql.TableName;

/** The tables that are being copied. Nothing else may copy them or change their definitions meanwhile. */
public final class TableClaims {
    private static final String EVERY_TABLE = "*";

    private final Map<String, Set<TableName>> byOwner = new HashMap<>();

    public static TableName allOf(String keyspace) {
        return new TableName(keyspace, EVERY_TABLE);
    }

    /**
     * Takes the tables, in place of any that the owner had.
     *
     * @param owner as a message names it, such as "the workflow shop.split"
     * @return who is in the way, in which case nothing is taken
     */
    public synchronized Optional<String> take(String owner, Set<TableName> tables) {
        Optional<String> other = tables.stream()
                .flatMap(table -> ownerOf(table).stream())
                .filter(found -> !found.equals(owner))
                .findFirst();
        if (other.isEmpty()) {
            byOwner.put(owner, tables);
        }
        return other;
    }

    public synchronized void release(String owner) {
        byOwner.remove(owner);
    }

    public synchronized Optional<String> ownerOf(TableName table) {
        return byOwner.entrySet().stream()
                .filter(claim -> claim.getValue().stream().anyMatch(claimed -> overlap(claimed, table)))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static boolean overlap(TableName one, TableName other) {
        return Objects.equals(one.schema(), other.schema())
                && (one.name().equals(other.name())
                        || one.name().equals(EVERY_TABLE)
                        || other.name().equals(EVERY_TABLE));
    }
}
