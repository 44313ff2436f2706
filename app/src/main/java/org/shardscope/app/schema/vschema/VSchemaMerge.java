package org.shardscope.app.schema.vschema;

import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.VSchemaText;
import vschema.Vschema;

/**
 * Two people's edits of one VSchema, joined table by table and vindex by vindex.
 *
 * @param contested the parts that both changed, where the result has ours
 */
record VSchemaMerge(Vschema.Keyspace result, List<String> contested) {
    static VSchemaMerge of(Vschema.Keyspace original, Vschema.Keyspace ours, Vschema.Keyspace theirs) {
        List<String> contested = new ArrayList<>();
        Vschema.Keyspace.Builder result = Vschema.Keyspace.newBuilder();
        List<Vschema.Keyspace> versions = List.of(original, ours, theirs);
        merge(versions, each -> Map.of("the keyspace's settings", VSchemaChanges.settings(each)), contested)
                .values()
                .forEach(result::mergeFrom);
        result.putAllVindexes(merge(versions, Vschema.Keyspace::getVindexesMap, contested));
        result.putAllTables(merge(versions, Vschema.Keyspace::getTablesMap, contested));
        return new VSchemaMerge(result.build(), contested);
    }

    private static <M extends Message> Map<String, M> merge(
            List<Vschema.Keyspace> versions, Function<Vschema.Keyspace, Map<String, M>> parts, List<String> contested) {
        Map<String, M> original = parts.apply(versions.get(0));
        Map<String, M> ours = parts.apply(versions.get(1));
        Map<String, M> merged = new HashMap<>(parts.apply(versions.get(2)));
        Set<String> names = new TreeSet<>(original.keySet());
        names.addAll(ours.keySet());
        for (String name : names) {
            M our = ours.get(name);
            if (!same(original.get(name), our)) {
                if (!same(original.get(name), merged.get(name)) && !same(our, merged.get(name))) {
                    contested.add(name);
                }
                merged.compute(name, (_, _) -> our);
            }
        }
        return merged;
    }

    /** By their text, since ours has come through it, without the fields that it cannot show. */
    private static boolean same(@Nullable Message a, @Nullable Message b) {
        return Objects.equals(a, b)
                || (a != null && b != null && VSchemaText.write(a).equals(VSchemaText.write(b)));
    }
}
