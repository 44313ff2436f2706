package org.shardscope.client.sql;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The status counters of a database server that show what has happened to it. All run from its start.
 *
 * @param kills KILL statements
 * @param schemaStatements by their first words, such as {@code ALTER TABLE}
 */
public record ServerCounters(Duration uptime, long kills, Map<String, Long> schemaStatements) {
    private static final String UPTIME = "Uptime";
    private static final String KILLS = "Com_kill";
    private static final List<String> SCHEMA_COMMANDS = List.of(
            "Com_alter_table",
            "Com_create_index",
            "Com_create_table",
            "Com_create_view",
            "Com_drop_index",
            "Com_drop_table",
            "Com_drop_view",
            "Com_rename_table");

    /** A read-only client may have a tablet run it. */
    public static final String QUERY = query(List.of());

    /** Reads these counters and some more, as rows of a name and a value. */
    public static String query(List<String> more) {
        return Stream.of(List.of(UPTIME, KILLS), SCHEMA_COMMANDS, more)
                .flatMap(List::stream)
                .collect(Collectors.joining("', '", "SHOW GLOBAL STATUS WHERE Variable_name IN ('", "')"));
    }

    /** Empty if the server does not tell its uptime. */
    public static Optional<ServerCounters> of(Map<String, Long> status) {
        Map<String, Long> statements = new TreeMap<>();
        SCHEMA_COMMANDS.forEach(name -> statements.put(
                name.replace("Com_", "").replace('_', ' ').toUpperCase(Locale.ROOT), status.getOrDefault(name, 0L)));
        return Optional.ofNullable(status.get(UPTIME))
                .map(seconds ->
                        new ServerCounters(Duration.ofSeconds(seconds), status.getOrDefault(KILLS, 0L), statements));
    }
}
