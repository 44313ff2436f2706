package org.shardscope.engine.gateway.schema;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/** The lines of SHOW CREATE TABLE, from which a change that only added to a table can be taken back. */
record TableDefinition(List<String> lines) {
    private static final TableDefinition MISSING = new TableDefinition(List.of());
    private static final String NAME = "(`(?:[^`]|``)+`)";
    /** How to drop what each kind of line defines, in an order that frees dependants first. */
    private static final List<Map.Entry<Pattern, String>> DROPS = List.of(
            Map.entry(Pattern.compile("CONSTRAINT " + NAME + " FOREIGN KEY .*"), "DROP FOREIGN KEY $1"),
            Map.entry(Pattern.compile("CONSTRAINT " + NAME + " .*"), "DROP CONSTRAINT $1"),
            Map.entry(Pattern.compile("PRIMARY KEY .*"), "DROP PRIMARY KEY"),
            Map.entry(Pattern.compile("(?:\\w+ )?KEY " + NAME + " .*"), "DROP KEY $1"),
            Map.entry(Pattern.compile(NAME + " .*"), "DROP COLUMN $1"));

    static TableDefinition read(ServerConnection server, String table) {
        try {
            String text = requireNonNull(server.query("SHOW CREATE TABLE " + Printer.identifier(table))
                    .getFirst()
                    .text(1));
            return new TableDefinition(text.lines()
                    .map(line -> line.strip().replaceFirst(",$", "").replaceFirst(" AUTO_INCREMENT=\\d+", ""))
                    .toList());
        } catch (SqlError e) {
            if (e.is(ErrorCode.NO_SUCH_TABLE)) {
                return MISSING;
            }
            throw e;
        }
    }

    /** A partitioned table can have no such key, as each of its unique keys must hold the partitioning columns. */
    boolean lacksHiddenKey() {
        return !lines.isEmpty()
                && lines.stream().noneMatch(line -> line.contains(HiddenKey.NAME) || line.startsWith("PARTITION BY"));
    }

    /** The statement that leads back from this definition to {@code before} with no loss of data, if there is one. */
    Optional<String> undoTo(TableDefinition before, String table) {
        if (equals(before) || !lines.containsAll(before.lines)) {
            return Optional.empty();
        }
        if (before.equals(MISSING)) {
            return Optional.of((lines.getFirst().startsWith("CREATE TABLE") ? "DROP TABLE " : "DROP VIEW ")
                    + Printer.identifier(table));
        }
        List<String> added = new ArrayList<>(lines);
        added.removeAll(before.lines);
        StringJoiner clauses = new StringJoiner(", ", "ALTER TABLE " + Printer.identifier(table) + " ", "");
        for (Map.Entry<Pattern, String> drop : DROPS) {
            for (String line : List.copyOf(added)) {
                Matcher matcher = drop.getKey().matcher(line);
                if (matcher.matches()) {
                    clauses.add(matcher.replaceFirst(drop.getValue()));
                    added.remove(line);
                }
            }
        }
        return added.isEmpty() ? Optional.of(clauses.toString()) : Optional.empty();
    }
}
