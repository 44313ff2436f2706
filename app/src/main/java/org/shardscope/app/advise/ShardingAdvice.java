package org.shardscope.app.advise;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.ReachReport;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.app.ui.Words;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.catalog.VSchemaCheck;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.catalog.schema.Schema;
import org.shardscope.engine.sql.ForeignKey;
import org.shardscope.engine.sql.Lexeme;

/**
 * What the advisor found.
 *
 * @param current how the given VSchema fares
 * @param proposals the best first
 * @param notes what limits the whole advice, in sentences
 */
public record ShardingAdvice(
        AdvisedSchema database,
        Statements statements,
        Optional<Option> current,
        List<Option> proposals,
        List<String> notes) {
    /**
     * The VSchemas of the sharded keyspace and of any other that it needs, judged.
     *
     * @param addedTables by keyspace, the statements that make the lookup and sequence tables which the schema lacks
     * @param cautions the findings and all else that would no longer hold as it does on one server, in sentences
     */
    public record Option(
            String title,
            VSchemaDocument vschemas,
            ReachReport report,
            List<TableLine> tables,
            Map<String, List<String>> addedTables,
            List<VSchemaCheck.Finding> findings,
            List<String> cautions) {
        boolean breaks(String table, ForeignKey key) {
            return findings.stream()
                    .anyMatch(finding -> finding.problem() == VSchemaCheck.Problem.FOREIGN_KEY_WITHIN_SHARD
                            && finding.table().equals(table)
                            && finding.subject().equals(key.name()));
        }
    }

    /** One table under a VSchema, in words. {@code lookups} and {@code spread} may be empty. */
    public record TableLine(String table, String key, String lookups, String spread) {}

    public List<Option> options() {
        return Stream.concat(current.stream(), proposals.stream()).toList();
    }

    /**
     * A script that makes all the tables which an option's VSchemas name. The application's keyspace gets every table of
     * the schema, so that its catalog stays whole.
     *
     * @param dropsForeignKeys whether those go that would make valid inserts fail on Vitess
     */
    public String schemaFor(Option option, boolean dropsForeignKeys) {
        // As in a dump. A strict mode would refuse zero dates as defaults.
        List<String> script =
                new ArrayList<>(List.of("SET foreign_key_checks = 0", "SET sql_mode = 'NO_AUTO_VALUE_ON_ZERO'"));
        String home = database.keyspace();
        Map<String, Schema> schemas = new TreeMap<>(option.vschemas().schemas(database.schema(), home));
        schemas.forEach((keyspace, schema) -> {
            if (schemas.size() > 1) {
                script.add("USE " + SqlSession.quoteName(keyspace));
            }
            database.definitions().forEach((table, create) -> {
                if (schema.tables().containsKey(table)) {
                    script.add(create.without(element ->
                                    dropsForeignKeys && element instanceof ForeignKey key && option.breaks(table, key))
                            .sql());
                }
            });
            script.addAll(option.addedTables().getOrDefault(keyspace, List.of()));
        });
        return script.stream()
                // A statement may end in a comment.
                .map(sql ->
                        sql + (Lexeme.scan(sql, database.dialect()).getLast().end() < sql.length() ? "\n;\n" : ";\n"))
                .collect(Collectors.joining());
    }

    /** Accounts for every execution in the workload. */
    public String summary() {
        List<String> parts = new ArrayList<>(List.of(number(statements.routableExecutions()) + " routed, of "
                + Words.count(statements.routable().size(), "kind")));
        Stream.of(
                        Map.entry(statements.withoutTables(), "without a table"),
                        Map.entry(statements.leftOutExecutions(true), "not parsed"),
                        Map.entry(statements.leftOutExecutions(false), "outside the schema"),
                        Map.entry(statements.workload().unlisted(), "too rare to keep"))
                .filter(part -> part.getKey() > 0)
                .forEach(part -> parts.add(number(part.getKey()) + " " + part.getValue()));
        return Words.count(statements.workload().executions(), "statement") + " from the "
                + statements.workload().source() + ": " + String.join("; ", parts) + ".";
    }

    /** Never rounds something to nothing, or less than all to all. */
    public static String percent(double share) {
        if (share > 0 && share < 0.0005) {
            return "<0.1%";
        }
        return share > 0.9995 && share < 1 - 1e-9 ? ">99.9%" : Words.number(100 * share, 1) + "%";
    }

    private static String number(long count) {
        return Words.number((double) count, 0);
    }
}
