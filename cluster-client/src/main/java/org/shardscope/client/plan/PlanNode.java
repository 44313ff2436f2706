package org.shardscope.client.plan;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.client.topology.Shard;
import org.shardscope.client.topology.Topology;

/**
 * One operator of a plan. Operators are an open set, so what is particular to one stays in its properties.
 *
 * @param variant empty if the operator has none
 * @param inputName the part that this operator plays for its parent, such as {@code SubQuery}; often empty
 * @param properties the other keys in the plan's order, each with one text or several
 * @param actuals empty unless the statement was analyzed and this operator ran
 */
public record PlanNode(
        String operator,
        String variant,
        String inputName,
        Optional<Target> target,
        Map<String, List<String>> properties,
        Optional<Actuals> actuals,
        List<PlanNode> inputs) {

    /**
     * Where an operator sends its SQL.
     *
     * @param namedShards the shards that the plan itself lists, which Shardscope's engine does when it knows them
     */
    public record Target(String keyspace, boolean sharded, Optional<List<String>> namedShards) {}

    /** A property as one text; empty if the operator lacks it. */
    public String property(String name) {
        return String.join(", ", properties.getOrDefault(name, List.of()));
    }

    /** The shards that this operator reaches; empty if it has no target, or if values known only at run time decide. */
    public Optional<List<String>> shards(Topology topology) {
        return target.flatMap(where -> where.namedShards().or(() -> switch (variant) {
            case "None" -> Optional.of(List.of());
            case "Scatter", "Unsharded" ->
                topology.keyspace(where.keyspace())
                        .map(keyspace -> keyspace.servingShards().stream()
                                .map(Shard::name)
                                .toList());
            default -> Optional.empty();
        }));
    }

    /** The SQL that this operator sends, or nothing. */
    public String sql() {
        return property("Query");
    }

    public boolean scatters() {
        return target.isPresent() && variant.equals("Scatter");
    }

    /** This operator and all below it that send SQL to shards. A lookup's own node only stands over its two routes. */
    public Stream<PlanNode> routes() {
        return walk().filter(node -> node.target().isPresent() && !node.sql().isEmpty());
    }

    /** The variables that joins and subqueries at or below it set for each query that they send. */
    public Set<String> runTimeVariables() {
        return walk().flatMap(node -> Stream.of("JoinVars", "PulloutVars")
                        .flatMap(key -> node.properties().getOrDefault(key, List.of()).stream()))
                .map(entry -> entry.replaceFirst(" = .*", ""))
                .collect(Collectors.toSet());
    }

    public PlanNode withTarget(Target replacement) {
        return new PlanNode(operator, variant, inputName, Optional.of(replacement), properties, actuals, inputs);
    }

    public PlanNode withInputs(List<PlanNode> replacements) {
        return new PlanNode(operator, variant, inputName, target, properties, actuals, replacements);
    }

    /** This operator and all below it, parents first. */
    public Stream<PlanNode> walk() {
        return Stream.concat(Stream.of(this), inputs.stream().flatMap(PlanNode::walk));
    }
}
