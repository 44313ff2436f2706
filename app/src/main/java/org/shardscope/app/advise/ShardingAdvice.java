package org.shardscope.app.advise;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.advise.routing.AdvisedSchema;
import org.shardscope.app.advise.routing.ReachReport;
import org.shardscope.app.advise.routing.Statements;
import org.shardscope.app.ui.Words;
import org.shardscope.engine.catalog.VSchema;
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
     * A VSchema, judged.
     *
     * @param addedTables the statements that make the lookup and sequence tables which the schema lacks
     * @param cautions what would no longer hold as it does on one server, in sentences
     */
    public record Option(
            String title,
            VSchema vschema,
            ReachReport report,
            List<TableLine> tables,
            List<String> addedTables,
            List<String> cautions) {}

    /** One table under a VSchema, in words. {@code lookups} and {@code spread} may be empty. */
    public record TableLine(String table, String key, String lookups, String spread) {}

    public List<Option> options() {
        return Stream.concat(current.stream(), proposals.stream()).toList();
    }

    /** A script that makes all the tables which an option's VSchema names. */
    public String schemaFor(Option option) {
        return Stream.of(List.of("SET foreign_key_checks = 0"), database.definitions(), option.addedTables())
                .flatMap(List::stream)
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
