package org.shardscope.client.plan;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Two plans as outlines, with like operators beside each other. */
public record PlanDiff(List<Row> rows) {
    private static final String PLANNER_DIRECTIVE = "/*vt+ PLANNER=";

    public record Line(int depth, PlanNode node) {}

    /** One side is empty where only the other plan has the operator. */
    public record Row(Optional<Line> left, Optional<Line> right) {
        /** The names of the properties that differ between the two sides. */
        public Set<String> changedProperties() {
            if (left.isEmpty() || right.isEmpty()) {
                return Set.of();
            }
            Set<String> names =
                    new LinkedHashSet<>(left.get().node().properties().keySet());
            names.addAll(right.get().node().properties().keySet());
            return names.stream()
                    .filter(name -> !text(left.get().node(), name)
                            .equals(text(right.get().node(), name)))
                    .collect(Collectors.toSet());
        }

        public boolean differs() {
            return left.isEmpty()
                    || right.isEmpty()
                    || left.get().depth() != right.get().depth()
                    || !left.get().node().variant().equals(right.get().node().variant())
                    || !left.get().node().target().equals(right.get().node().target())
                    || !changedProperties().isEmpty();
        }
    }

    public static PlanDiff of(PlanNode first, PlanNode second) {
        List<Line> left = outline(first, 0, new ArrayList<>());
        List<Line> right = outline(second, 0, new ArrayList<>());
        int[][] best = new int[left.size() + 1][right.size() + 1];
        for (int i = left.size() - 1; i >= 0; i--) {
            for (int j = right.size() - 1; j >= 0; j--) {
                best[i][j] = Math.max(
                        best[i + 1][j + 1] + likeness(left.get(i), right.get(j)),
                        Math.max(best[i + 1][j], best[i][j + 1]));
            }
        }
        List<Row> rows = new ArrayList<>();
        int i = 0;
        int j = 0;
        while (i < left.size() || j < right.size()) {
            int likeness = i < left.size() && j < right.size() ? likeness(left.get(i), right.get(j)) : 0;
            if (likeness > 0 && best[i][j] == best[i + 1][j + 1] + likeness) {
                rows.add(new Row(Optional.of(left.get(i++)), Optional.of(right.get(j++))));
            } else if (j == right.size() || (i < left.size() && best[i][j] == best[i + 1][j])) {
                rows.add(new Row(Optional.of(left.get(i++)), Optional.empty()));
            } else {
                rows.add(new Row(Optional.empty(), Optional.of(right.get(j++))));
            }
        }
        return new PlanDiff(List.copyOf(rows));
    }

    /** A property without the directive that chose the planner, which the gateway passes on to the shards. */
    public static String text(PlanNode node, String property) {
        String text = node.property(property);
        int start = text.indexOf(PLANNER_DIRECTIVE);
        int end = start < 0 ? -1 : text.indexOf("*/", start);
        return end < 0
                ? text
                : text.substring(0, start) + text.substring(end + 2).stripLeading();
    }

    public long differences() {
        return rows.stream().filter(Row::differs).count();
    }

    private static int likeness(Line left, Line right) {
        if (!left.node().operator().equals(right.node().operator())) {
            return 0;
        }
        return text(left.node(), "Query").equals(text(right.node(), "Query")) ? 3 : 2;
    }

    private static List<Line> outline(PlanNode node, int depth, List<Line> lines) {
        lines.add(new Line(depth, node));
        node.inputs().forEach(input -> outline(input, depth + 1, lines));
        return lines;
    }
}
