package org.shardscope.app.health.data;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.shardscope.app.health.check.Severity.CRITICAL;
import static org.shardscope.client.sql.SqlSession.quoteName;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.check.Fix;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;

/** Every copy of a reference table must have the same rows. */
public final class ReferenceCopies extends DataCheck {
    private record Copy(Table table, ShardId shard) {}

    public ReferenceCopies(ScanJob job) {
        super("reference-copies", "Reference copies that differ", Applies.TO_CLUSTERS, job);
    }

    @Override
    void inspect(Table table, ShardReader reader, CheckOutcome outcome) throws ClusterException {
        if (table.kind() != Table.Kind.REFERENCE) {
            return;
        }
        Table source = reader.catalog().sourceOf(table);
        reader.schema().requireSettled(source);
        if (!names(source).equals(names(table))) {
            throw new ClusterException("Its columns are not those of its source, " + source + ".");
        }
        if (reader.key(source).isEmpty()
                || !reader.key(source).stream()
                        .map(Column::name)
                        .toList()
                        .equals(reader.key(table).stream().map(Column::name).toList())) {
            throw new ClusterException("Its copies have no primary key in common, by which to pair their rows.");
        }
        Copy first = new Copy(source, source.shards().getFirst());
        List<Copy> copies = Stream.concat(
                        Stream.of(first), table.shards().stream().map(shard -> new Copy(table, shard)))
                .distinct()
                .toList();
        Map<String, ShardRow> differing = new LinkedHashMap<>();
        for (Copy copy : copies.subList(1, copies.size())) {
            for (ShardRow row : Iterables.concat(onlyIn(first, copy, reader), onlyIn(copy, first, reader))) {
                differing.putIfAbsent(row.condition(reader.key(source)), row);
            }
        }
        if (!differing.isEmpty()) {
            report(
                    table,
                    copies,
                    differing.keySet().stream().limit(Suspects.MOST).toList(),
                    reader,
                    outcome);
        }
    }

    private static List<String> names(Table table) {
        return table.columns().stream()
                .filter(column -> !column.generated())
                .map(Column::name)
                .sorted()
                .toList();
    }

    private static List<ShardRow> onlyIn(Copy one, Copy other, ShardReader reader) throws ClusterException {
        List<Column> columns = Stream.concat(reader.key(one.table()).stream(), Stream.of(digest(one.table())))
                .toList();
        Counterparts twins = new Counterparts(reader, other.table(), List.of(other.shard()), columns);
        return twins
                .missing(
                        one.table(),
                        List.of(one.shard()),
                        columns,
                        row -> row.cells(columns)
                                .map(cells -> new Counterparts.Need(row, cells, List.of(other.shard()))))
                .stream()
                .map(Counterparts.Need::row)
                .toList();
    }

    /** Of all that a row stores, byte for byte, so that wide rows need not be fetched. */
    private static Column digest(Table table) {
        return Column.ofExpression(columns(table, names(table)).stream()
                .map(column -> column.collation() == null
                        ? CellSql.selected(column)
                        : "CONVERT(" + CellSql.name(column) + " USING utf8mb4)")
                .map(value -> "COALESCE(SHA2(" + value + ", 256), '-')")
                .collect(joining(", ", "SHA2(CONCAT(", "), 256)")));
    }

    private static void report(
            Table table, List<Copy> copies, List<String> keys, ShardReader reader, CheckOutcome outcome)
            throws ClusterException {
        boolean hasSource = !copies.getFirst().table().equals(table);
        Repair repair = new Repair(reader, table);
        List<String> evidence = new ArrayList<>();
        for (String key : keys) {
            Map<String, List<Copy>> versions = new LinkedHashMap<>();
            Map<Copy, ShardRow> rows = new HashMap<>();
            for (Copy copy : repair.isFull() ? List.<Copy>of() : copies) {
                Optional<ShardRow> row = reader.findWhole(copy.shard(), copy.table(), key);
                row.ifPresent(found -> rows.put(copy, found));
                versions.computeIfAbsent(
                                row.map(found -> found.condition(columns(table, names(table))))
                                        .orElse(""),
                                _ -> new ArrayList<>())
                        .add(copy);
            }
            if (versions.size() > 1) {
                List<Copy> right = hasSource
                        ? versions.values().iterator().next()
                        : Collections.max(
                                versions.values(),
                                Comparator.<List<Copy>>comparingInt(List::size)
                                        .thenComparing(same -> rows.containsKey(same.getFirst())));
                evidence.add(key + ": "
                        + versions.values().stream()
                                .map(same -> (rows.containsKey(same.getFirst()) ? "one version on " : "missing on ")
                                        + Words.list(same.stream()
                                                .map(copy -> copy.shard().toString())
                                                .toList()))
                                .collect(joining("; ")));
                rows.values().forEach(repair::admit);
                for (Copy copy :
                        copies.stream().filter(each -> !right.contains(each)).toList()) {
                    String sql = mend(table, rows.get(copy), rows.get(right.getFirst()));
                    repair.run(copy.shard(), hasSource ? sql : Fix.Draft.comment(sql));
                }
            }
        }
        outcome.found(CRITICAL, table.toString(), count(keys, "row") + " in which its copies differ.")
                .causing("A query's answer depends on which shard gives it.")
                .shownBy(examples(evidence, line -> line))
                .fixedBy(repair.draft(
                        hasSource
                                ? "Make each copy as its source is."
                                : "It has no source, so decide which copy is right. These statements make all like the commonest. "
                                        + Repair.CHOOSE));
    }

    private static String mend(Table table, @Nullable ShardRow wrong, @Nullable ShardRow right) {
        if (wrong == null || right == null) {
            return wrong == null ? requireNonNull(right).insert(table) : wrong.delete();
        }
        // Every column is set, so that none is stamped with the time of the repair.
        return "UPDATE %s SET %s WHERE %s;"
                .formatted(
                        quoteName(table.name()),
                        right.columns().stream()
                                .map(column ->
                                        CellSql.name(column) + " = " + CellSql.literal(column, right.cell(column)))
                                .collect(joining(", ")),
                        wrong.condition());
    }
}
