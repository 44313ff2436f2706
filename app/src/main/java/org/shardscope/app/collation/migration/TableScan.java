package org.shardscope.app.collation.migration;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.migration.EqualKeys.Group;
import org.shardscope.app.collation.migration.MigrationFindings.Collision;
import org.shardscope.app.collation.migration.MigrationFindings.Reach;
import org.shardscope.app.collation.migration.MigrationFindings.Row;
import org.shardscope.app.collation.server.TextSchema;
import org.shardscope.client.schema.TableStructure;
import org.shardscope.client.schema.TableStructure.Column;
import org.shardscope.client.schema.TableStructure.Index;
import org.shardscope.client.schema.TableStructure.KeyPart;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.collations.Collation;

/** What to read of one table, and what its rows then mean. */
final class TableScan {
    private final TableConversion conversion;
    private final TextSchema schema;
    private final TableStructure table;
    private final MigrationFindings findings;
    private final Map<Column, ScannedColumn> fields = new LinkedHashMap<>();
    private final List<KeyRule> rules = new ArrayList<>();
    private final List<LossCounter> counters = new ArrayList<>();
    private final List<CellCounter> cellCounters = new ArrayList<>();
    private final BitSet uncertainRules = new BitSet();
    private final List<ScannedColumn> primaryKey;

    private final Set<Column> asUtf8;

    TableScan(TableConversion conversion) {
        this(conversion, Set.of());
    }

    /** With columns to read as UTF-8, it only matches the keys that have one of them. */
    private TableScan(TableConversion conversion, Set<Column> asUtf8) {
        this.conversion = conversion;
        this.asUtf8 = asUtf8;
        schema = conversion.schema();
        table = conversion.table();
        findings = conversion.findings();
        if (asUtf8.isEmpty()) {
            Stream.concat(
                            new TextPartitions(conversion).report().stream(),
                            conversion.changed().stream()
                                    .flatMap(column -> CellCounter.rulesFor(conversion, column).stream()))
                    .forEach(rule -> cellCounters.add(new CellCounter(rule, field(rule.column()))));
            table.uniqueKeys().forEach(this::planKey);
            table.columns().stream().filter(Column::isText).forEach(this::planColumn);
        } else {
            table.uniqueKeys().stream()
                    .filter(key -> key.parts().stream()
                            .flatMap(part -> table.column(part.column()).stream())
                            .anyMatch(asUtf8::contains))
                    .forEach(this::planKey);
        }
        primaryKey = table.uniqueKeys().stream()
                .filter(key -> key.name().equals("PRIMARY"))
                .flatMap(key -> key.parts().stream())
                .flatMap(part -> table.column(part.column()).stream())
                .map(this::field)
                .toList();
    }

    /** Once the rows are read. Values that differ while garbled can be equal after the two steps, which would then stop half way. */
    Optional<TableScan> ofRelabelledKeys() {
        Set<Column> relabelled =
                Maps.filterValues(conversion.utf8Holders(), allUtf8 -> allUtf8).keySet();
        return relabelled.isEmpty()
                        || !conversion.blockers().isEmpty()
                        || !findings.target().characterSet().name().equals("utf8mb4")
                ? Optional.empty()
                : Optional.of(new TableScan(conversion, relabelled)).filter(TableScan::needsRows);
    }

    private void planKey(Index key) {
        List<Column> columns = key.parts().stream()
                .flatMap(part -> table.column(part.column()).stream())
                .toList();
        if (columns.size() < key.parts().size()) {
            findings.addUnchecked("The unique key %s of %s has an expression or a hidden column, so it was not checked."
                    .formatted(key.name(), table.name()));
        } else if (columns.stream().anyMatch(this::comparesAnew)) {
            rules.add(new KeyRule(
                    (byte) rules.size(), key, columns.stream().map(this::field).toList(), findings.target()));
        }
    }

    private boolean comparesAnew(Column column) {
        return !column.hasMembers() && conversion.changes(column);
    }

    private void planColumn(Column column) {
        Optional<Collation> present = schema.collationOf(column);
        if (present.isEmpty()) {
            findings.addUnchecked("%s.%s has the collation %s, which Shardscope does not know, so it was not checked."
                    .formatted(table.name(), column.name(), column.collation()));
            conversion.block("The collation of " + conversion.name(column) + " is unknown.");
        } else if (LossCounter.canLose(
                present.get().characterSet(), findings.target().characterSet())) {
            counters.add(new LossCounter(field(column), findings.target().characterSet()));
        }
    }

    private ScannedColumn field(Column column) {
        return fields.computeIfAbsent(
                column,
                _ -> new ScannedColumn(
                        fields.size(),
                        column,
                        asUtf8.contains(column)
                                ? Optional.of(findings.target().characterSet().binaryCollation())
                                : schema.collationOf(column)));
    }

    TableStructure table() {
        return table;
    }

    /** False if no row could matter. */
    boolean needsRows() {
        return !rules.isEmpty() || !counters.isEmpty() || !cellCounters.isEmpty();
    }

    String sql() {
        return fields.values().stream()
                .map(ScannedColumn::sql)
                .collect(Collectors.joining(
                        ", ", "SELECT ", " FROM " + SqlSession.quoteName(table.name()) + TextRows.NO_LIMIT));
    }

    void read(byte[] @Nullable [] row, int shard, Consumer<KeyEntry> keys) {
        if (asUtf8.isEmpty()) {
            findings.countRow();
        }
        for (KeyRule rule : rules) {
            KeyEntry entry = rule.entry(row, shard, primaryKey);
            if (entry != null) {
                keys.accept(entry);
                if (!uncertainRules.get(rule.number()) && rule.isUncertain(row)) {
                    uncertainRules.set(rule.number());
                    findings.addUnchecked(
                            ("The unique key %s of %s has CHAR values beyond plain ASCII, which MariaDB does not"
                                            + " compare consistently in %s. Its collisions may differ; VARCHAR has no such fault.")
                                    .formatted(rule.key().name(), table.name(), findings.target()));
                }
            }
        }
        cellCounters.forEach(counter -> counter.add(row));
        for (LossCounter counter : counters) {
            byte[] cell = row[counter.field().position()];
            if (cell != null) {
                counter.add(
                        cell,
                        () -> new Row(
                                shardName(shard), values(primaryKey, row), values(List.of(counter.field()), row)));
            }
        }
    }

    void reportValues() {
        for (LossCounter counter : counters) {
            counter.loss(table.name()).ifPresent(loss -> {
                findings.add(loss);
                conversion.block(conversion.name(counter.field().column()) + " would lose characters.");
            });
        }
        cellCounters.forEach(counter -> counter.report(table.name()));
    }

    void report(Group group) {
        if (!group.isCollision()) {
            return;
        }
        Reach reach =
                !group.withinShard() ? Reach.ACROSS_SHARDS : group.acrossShards() ? Reach.BOTH : Reach.WITHIN_SHARD;
        findings.countCollision(reach);
        KeyRule rule = rules.get(KeyRule.numberIn(group.key()));
        if (rule.fields().stream()
                .map(ScannedColumn::column)
                .anyMatch(column -> comparesAnew(column) && !conversion.staysBinary(column))) {
            conversion.block("Rows would collide in the key " + rule.key().name() + ".");
        }
        if (!group.listed().isEmpty()) {
            String key = rule.key().parts().stream()
                    .map(KeyPart::toString)
                    .collect(Collectors.joining(", ", rule.key().name() + " (", ")"));
            List<Row> rows =
                    group.listed().stream().map(entry -> row(rule, entry)).toList();
            findings.add(new Collision(table.name(), key, reach, group.size(), rows));
        }
    }

    private Row row(KeyRule rule, KeyEntry entry) {
        List<byte[]> cells = CellCodec.unpack(entry.cells());
        int parts = rule.fields().size();
        return new Row(
                shardName(entry.shard()),
                values(primaryKey, cells.subList(parts, cells.size())),
                values(rule.fields(), cells));
    }

    private static List<Value> values(List<ScannedColumn> fields, List<byte[]> cells) {
        return IntStream.range(0, fields.size())
                .mapToObj(i -> fields.get(i).value(cells.get(i)))
                .toList();
    }

    private static List<Value> values(List<ScannedColumn> fields, byte[] @Nullable [] row) {
        List<Value> values = new ArrayList<>();
        for (ScannedColumn field : fields) {
            byte[] cell = row[field.position()];
            if (cell != null) {
                values.add(field.value(ScannedColumn.shownPart(cell)));
            }
        }
        return values;
    }

    private String shardName(int shard) {
        return schema.shards().isEmpty() ? "" : schema.shards().get(shard);
    }
}
