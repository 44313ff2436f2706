package org.shardscope.client.plan;

import com.google.common.base.CharMatcher;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.shardscope.client.ClusterException;

/** Reads the indented text of MySQL's EXPLAIN ANALYZE. */
final class IteratorTree {
    private static final Pattern LINE = Pattern.compile(
            "^(?<indent> *)-> (?<name>.+?)(?:(?::| on |(?= using | \\((?!cost=|rows=|actual |never )))(?<detail>.*?))??"
                    + "(?: +\\((?<estimate>(?:cost|rows)=[^)]*)\\))?"
                    + "(?: +\\(actual time=\\S+\\.\\.(?<time>\\S+) rows=(?<rows>\\S+) loops=(?<loops>\\S+)\\)| +\\(never executed\\))?$",
            Pattern.MULTILINE);

    private record Step(PlanNode node, double milliseconds) {}

    private IteratorTree() {}

    static PlanDocument parse(String text) throws ClusterException {
        Deque<MatchResult> lines = new ArrayDeque<>(LINE.matcher(text).results().toList());
        if (lines.isEmpty() || text.contains("-> <not executable by iterator executor>")) {
            throw new ClusterException("MySQL analyzes only queries, and updates and deletes of several tables.");
        }
        List<PlanNode> roots = new ArrayList<>();
        while (!lines.isEmpty()) {
            roots.add(step(lines).node());
        }
        return new PlanDocument(
                roots.size() == 1
                        ? roots.getFirst()
                        : new PlanNode("Statement", "", "", Optional.empty(), Map.of(), Optional.empty(), roots),
                text);
    }

    /** The step of one line's words, with no inputs. */
    static PlanNode named(String words) {
        String line = "-> " + CharMatcher.whitespace().collapseFrom(words, ' ');
        return step(new ArrayDeque<>(LINE.matcher(line).results().toList())).node();
    }

    private static Step step(Deque<MatchResult> lines) {
        MatchResult line = lines.remove();
        List<Step> inputs = new ArrayList<>();
        while (!lines.isEmpty() && depth(lines.element()) > depth(line)) {
            inputs.add(step(lines));
        }
        double milliseconds = inputs.stream().mapToDouble(Step::milliseconds).sum();
        Optional<Actuals> actuals = Optional.empty();
        if (line.group("loops") != null) {
            double loops = Double.parseDouble(line.group("loops"));
            double own = Math.max(0, Double.parseDouble(line.group("time")) * loops - milliseconds);
            milliseconds += own;
            actuals = Optional.of(new Actuals(
                    Math.round(loops),
                    Math.round(Double.parseDouble(line.group("rows")) * loops),
                    0,
                    Optional.of(Duration.ofNanos(Math.round(own * 1e6)))));
        }
        Map<String, List<String>> properties = new LinkedHashMap<>();
        for (String part : List.of("detail", "estimate")) {
            Optional.ofNullable(line.group(part)).ifPresent(value -> properties.put(part, List.of(value.strip())));
        }
        List<PlanNode> below = inputs.stream().map(Step::node).toList();
        return new Step(
                new PlanNode(line.group("name"), "", "", Optional.empty(), properties, actuals, below), milliseconds);
    }

    private static int depth(MatchResult line) {
        return line.group("indent").length();
    }
}
