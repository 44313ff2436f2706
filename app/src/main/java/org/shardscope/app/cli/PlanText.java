package org.shardscope.app.cli;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.engine.plan.context.PlanDescription;

/** Draws a plan as an indented tree. */
final class PlanText {
    private static final Set<String> IN_HEADING = Set.of("OperatorType", "Variant", "Keyspace", "Inputs");

    private PlanText() {}

    static String of(PlanDescription plan) {
        StringBuilder text = new StringBuilder();
        append(text, plan, "", "");
        return text.toString();
    }

    private static void append(StringBuilder text, PlanDescription node, String branch, String indent) {
        text.append(branch).append(node.get("OperatorType"));
        if (node.get("Variant") != null) {
            text.append(' ').append(node.get("Variant"));
        }
        if (node.get("Keyspace") instanceof Map<?, ?> keyspace) {
            text.append(" in ").append(keyspace.get("Name"));
        }
        text.append(System.lineSeparator());
        List<PlanDescription> inputs = node.inputs();
        node.toMap().forEach((key, value) -> {
            if (!IN_HEADING.contains(key)) {
                String shown = value instanceof List<?> list
                        ? list.stream().map(String::valueOf).collect(Collectors.joining(", "))
                        : value.toString();
                text.append("%s%s %s: %s%n"
                        .formatted(indent, inputs.isEmpty() ? " " : "│", key, shown.replaceAll("\\R\\s*", " ")));
            }
        });
        for (int i = 0; i < inputs.size(); i++) {
            boolean last = i == inputs.size() - 1;
            append(text, inputs.get(i), indent + (last ? "└─ " : "├─ "), indent + (last ? "   " : "│  "));
        }
    }
}
