package org.shardscope.app.catalog;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.engine.catalog.VSchema;
import org.shardscope.engine.catalog.VSchemaException;
import vschema.Vschema;

/**
 * The part of a cluster's VSchema that the engine can work with. One custom vindex must not cost the whole keyspace.
 *
 * @param leftOut for each table that is not in it, the reason
 */
public record UsableVSchema(VSchema vschema, Map<String, String> leftOut) {
    private static final Set<String> FILE_PARAMS = Set.of("json_path", "region_map");

    /** A file that a vindex names lies on the gateway's machine, so it is read only if that is this one. */
    public static UsableVSchema of(Vschema.Keyspace whole, boolean onThisMachine) {
        Map<String, String> leftOut = new TreeMap<>();
        Vschema.Keyspace.Builder kept = whole.toBuilder().clearTables().clearVindexes();
        whole.getTablesMap().forEach((name, table) -> {
            Map<String, Vschema.Vindex> used = table.getColumnVindexesList().stream()
                    .map(Vschema.ColumnVindex::getName)
                    .distinct()
                    .filter(whole::containsVindexes)
                    .collect(Collectors.toMap(vindex -> vindex, whole::getVindexesOrThrow));
            Optional<String> problem = onThisMachine ? Optional.empty() : fileOf(used);
            problem.or(() -> mistake(whole.getSharded(), name, table, used))
                    .ifPresentOrElse(
                            reason -> leftOut.put(name, reason),
                            () -> kept.putTables(name, table).putAllVindexes(used));
        });
        whole.getVindexesMap().forEach((name, vindex) -> {
            if (kept.containsVindexes(name) && !kept.containsTables(vindex.getOwner())) {
                kept.putVindexes(name, vindex.toBuilder().clearOwner().build());
            }
        });
        return new UsableVSchema(VSchema.of(kept.build()), leftOut);
    }

    /** Says which vindex reads a file, if one does. */
    public static Optional<String> fileOf(Map<String, Vschema.Vindex> vindexes) {
        return vindexes.entrySet().stream()
                .filter(vindex -> FILE_PARAMS.stream().anyMatch(vindex.getValue()::containsParams))
                .map(vindex -> "its vindex " + vindex.getKey() + " reads a file on vtgate's machine")
                .findFirst();
    }

    private static Optional<String> mistake(
            boolean sharded, String name, Vschema.Table table, Map<String, Vschema.Vindex> vindexes) {
        Vschema.Keyspace.Builder alone =
                Vschema.Keyspace.newBuilder().setSharded(sharded).putTables(name, table);
        vindexes.forEach((key, vindex) -> alone.putVindexes(
                key,
                vindex.getOwner().equals(name)
                        ? vindex
                        : vindex.toBuilder().clearOwner().build()));
        try {
            VSchema.of(alone.build());
            return Optional.empty();
        } catch (VSchemaException e) {
            return Optional.of(e.mistake());
        }
    }
}
