package org.shardscope.app.collation.migration;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.collation.migration.MigrationFindings.Collision;
import org.shardscope.app.collation.migration.MigrationFindings.Loss;
import org.shardscope.app.collation.migration.MigrationFindings.Row;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.ui.Words;

/** Findings as plain text. */
public final class MigrationReport {
    private MigrationReport() {}

    public static String of(MigrationFindings findings) {
        List<String> lines = new ArrayList<>();
        for (Collision collision : findings.collisions()) {
            lines.add("Collision in %s, key %s. %s."
                    .formatted(collision.table(), collision.key(), collision.consequence()));
            addRows(collision.rows(), collision.rowCount(), lines);
        }
        for (Loss loss : findings.losses()) {
            lines.add("Loss in %s.%s, %s: %s"
                    .formatted(loss.table(), loss.column(), Words.count(loss.rowCount(), "row"), loss.characterList()));
            addRows(loss.rows(), loss.rowCount(), lines);
        }
        findings.obstacles().forEach(obstacle -> lines.add("Obstacle: " + obstacle));
        findings.changes().forEach(change -> lines.add("Side effect: " + change));
        findings.unchecked().forEach(gap -> lines.add("Not checked: " + gap));
        if (!lines.isEmpty()) {
            lines.add("");
        }
        lines.add(findings.headline() + ".");
        lines.add(findings.detail());
        return lines.stream().map(Escapes::escapeInvisible).collect(Collectors.joining("\n"));
    }

    /** A line for each column of text, with tabs between its name, type, collation now and collation after. */
    public static String columns(MigrationFindings findings) {
        return findings.columns().stream()
                .map(column -> Stream.of(
                                column.table() + "." + column.column(),
                                column.type(),
                                column.collation(),
                                column.after())
                        .map(Escapes::escapeInvisible)
                        .collect(Collectors.joining("\t")))
                .collect(Collectors.joining("\n"));
    }

    private static void addRows(List<Row> rows, long count, List<String> lines) {
        for (Row row : rows) {
            List<Value> values = new ArrayList<>(row.primaryKey());
            row.values().stream().filter(value -> !values.contains(value)).forEach(values::add);
            lines.add("  " + (row.shard().isEmpty() ? "" : "shard " + row.shard() + ": ") + Value.list(values));
        }
        if (count > rows.size()) {
            lines.add("  and " + Words.count(count - rows.size(), "more row"));
        }
    }
}
