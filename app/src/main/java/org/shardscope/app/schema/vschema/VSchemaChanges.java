package org.shardscope.app.schema.vschema;

import com.google.protobuf.Message;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.admin.DiffLine;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.schema.VSchemas;
import org.shardscope.engine.catalog.VSchemaText;
import vschema.Vschema;

/**
 * How one VSchema differs from another, whatever the layout of their texts.
 *
 * @param headings one for each changed part, such as "Table orders added"
 * @param dangers the changes after which rows would no longer be found
 */
record VSchemaChanges(List<String> headings, List<DiffLine> lines, List<String> dangers) {
    static final VSchemaChanges NONE = new VSchemaChanges(List.of(), List.of(), List.of());

    static VSchemaChanges between(Vschema.Keyspace before, Vschema.Keyspace after) {
        List<DiffLine> lines = new ArrayList<>();
        compare("Keyspace settings", Map.of("", settings(before)), Map.of("", settings(after)), lines);
        compare("Vindex ", before.getVindexesMap(), after.getVindexesMap(), lines);
        compare("Table ", before.getTablesMap(), after.getTablesMap(), lines);
        return new VSchemaChanges(
                lines.stream()
                        .filter(line -> line.kind() == DiffLine.Kind.HEADING)
                        .map(DiffLine::text)
                        .toList(),
                lines,
                dangers(before, after));
    }

    static Vschema.Keyspace settings(Vschema.Keyspace vschema) {
        return vschema.toBuilder().clearTables().clearVindexes().build();
    }

    boolean isEmpty() {
        return headings.isEmpty();
    }

    private static void compare(
            String kind,
            Map<String, ? extends Message> before,
            Map<String, ? extends Message> after,
            List<DiffLine> lines) {
        Set<String> names = new TreeSet<>(before.keySet());
        names.addAll(after.keySet());
        for (String name : names) {
            if (Objects.equals(before.get(name), after.get(name))) {
                continue;
            }
            String old = text(before.get(name));
            String edited = text(after.get(name));
            if (!old.equals(edited)) {
                lines.add(DiffLine.heading(
                        kind + name + (old.isEmpty() ? " added" : edited.isEmpty() ? " removed" : " changed")));
                lines.addAll(DiffLine.between(old, edited));
            }
        }
    }

    private static String text(@Nullable Message part) {
        return part == null ? "" : VSchemaText.write(part);
    }

    private static List<String> dangers(Vschema.Keyspace before, Vschema.Keyspace after) {
        if (!before.getSharded()) {
            return List.of();
        }
        if (!after.getSharded()) {
            return List.of("The keyspace would no longer count as sharded.");
        }
        List<String> moved = new ArrayList<>();
        List<String> removed = new ArrayList<>();
        List<String> unfilled = new ArrayList<>();
        new TreeMap<>(before.getTablesMap()).forEach((name, table) -> {
            if (!after.containsTables(name)) {
                removed.add(name);
            } else if (!placement(before, table).equals(placement(after, after.getTablesOrThrow(name)))) {
                moved.add(name);
            } else if (!lookups(before, table, false).containsAll(lookups(after, after.getTablesOrThrow(name), true))) {
                unfilled.add(name);
            }
        });
        List<String> dangers = new ArrayList<>();
        if (!moved.isEmpty()) {
            dangers.add("This changes where the rows of " + Words.list(moved)
                    + " belong, but moves none: queries will miss the rows that are there now.");
        }
        if (!unfilled.isEmpty()) {
            dangers.add("Queries on " + Words.list(unfilled)
                    + " will miss every row that the new lookup vindex's table lacks. A backfill workflow fills it.");
        }
        if (!removed.isEmpty()) {
            dangers.add("Queries on " + Words.list(removed) + " will fail.");
        }
        return dangers;
    }

    /** All that decides a row's shard. */
    private static List<Object> placement(Vschema.Keyspace vschema, Vschema.Table table) {
        return List.of(
                table.getType(),
                table.getPinned(),
                table.getColumnVindexesList().stream()
                        .limit(1)
                        .map(use -> {
                            Vschema.Vindex vindex = vindex(vschema, use);
                            return List.of(columns(use), vindex.getType(), vindex.getParamsMap());
                        })
                        .toList());
    }

    /** The table's lookup vindexes, each as its columns and the table behind it. */
    private static List<List<Object>> lookups(Vschema.Keyspace vschema, Vschema.Table table, boolean onlyThoseRead) {
        return table.getColumnVindexesList().stream()
                .filter(use -> vindex(vschema, use).getType().contains("lookup"))
                .filter(use -> !onlyThoseRead
                        || !vindex(vschema, use)
                                .getParamsOrDefault("write_only", "")
                                .equals("true"))
                .map(use -> List.of(columns(use), vindex(vschema, use).getParamsOrDefault("table", "")))
                .toList();
    }

    private static Vschema.Vindex vindex(Vschema.Keyspace vschema, Vschema.ColumnVindex use) {
        return vschema.getVindexesOrDefault(use.getName(), Vschema.Vindex.getDefaultInstance());
    }

    private static List<String> columns(Vschema.ColumnVindex use) {
        return VSchemas.columnsOf(use).stream()
                .map(column -> column.toLowerCase(Locale.ROOT))
                .toList();
    }
}
