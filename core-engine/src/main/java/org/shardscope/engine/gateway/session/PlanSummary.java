package org.shardscope.engine.gateway.session;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.plan.context.PlanDescription;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Fingerprint;
import org.shardscope.engine.sql.Statement;

/** A plan as /debug/query_plans shows it: with none of the values of the statement that it was made for. */
final class PlanSummary {
    /** Every other key may quote the statement. */
    private static final Set<String> FREE_OF_VALUES =
            Set.of("InputName", "OperatorType", "Variant", "Keyspace", "Vindex", "OrderBy", "GroupBy", "JoinKeys");

    private static final int MAX_TEXT_LENGTH = 2048;

    private PlanSummary() {}

    static Map<String, Object> of(Statement statement, PlanDescription plan, SessionState session) {
        StatementFacts facts = new StatementFacts(statement);
        Map<String, Object> fields = new LinkedHashMap<>();
        fields.put("Type", type(plan));
        fields.put(
                "QueryType",
                switch (statement) {
                    case Statement.Insert _ -> "INSERT";
                    case Statement.Update _ -> "UPDATE";
                    case Statement.Delete _ -> "DELETE";
                    default -> "SELECT";
                });
        fields.put("Instructions", masked(plan.toMap(), session.dialect));
        fields.put(
                "TablesUsed",
                facts.tables.stream()
                        .filter(table -> table.schema() != null || !facts.cteNames.contains(table.name()))
                        .map(table -> session.keyspaceHolding(table)
                                        .map(name -> name + ".")
                                        .orElse("")
                                + table.name())
                        .distinct()
                        .sorted()
                        .toList());
        return fields;
    }

    private static Object masked(Object value, Dialect dialect) {
        return switch (value) {
            case String text -> Fingerprint.of(text.substring(0, Math.min(text.length(), MAX_TEXT_LENGTH)), dialect);
            case List<?> list ->
                list.stream().map(item -> masked(item, dialect)).toList();
            case Map<?, ?> map -> {
                Map<Object, Object> copy = new LinkedHashMap<>();
                map.forEach((key, item) -> copy.put(key, FREE_OF_VALUES.contains(key) ? item : masked(item, dialect)));
                // They follow from the values, so other statements of the kind reach others.
                copy.remove("Shards");
                yield copy;
            }
            default -> value;
        };
    }

    private static String type(PlanDescription plan) {
        return switch (String.valueOf(plan.get("OperatorType"))) {
            case "Limit" -> type(plan.inputs().getFirst());
            case "VindexLookup" -> "Lookup";
            case "Join" -> "Join";
            case "Send" -> "Passthrough";
            case "Route", "Insert", "Update", "Delete", "Sequence" ->
                switch (String.valueOf(plan.get("Variant"))) {
                    case "None" -> "Local";
                    case "Unsharded", "Reference", "DBA", "Next", "EqualUnique" -> "Passthrough";
                    case "Scatter" -> "Scatter";
                    default -> "MultiShard";
                };
            default -> "Complex";
        };
    }
}
