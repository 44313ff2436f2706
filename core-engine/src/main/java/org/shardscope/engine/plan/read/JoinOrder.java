package org.shardscope.engine.plan.read;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.read.attempt.Estimates;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.read.rule.FetchInBatches;
import org.shardscope.engine.plan.read.rule.FetchInBatches.Lead;
import org.shardscope.engine.plan.read.rule.LeftRowsNarrowRight;
import org.shardscope.engine.plan.route.JoinGraph.Attachment;
import org.shardscope.engine.plan.route.JoinGraph.JoinKind;
import org.shardscope.engine.plan.route.JoinPart;
import org.shardscope.engine.plan.route.Routing;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Argument;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expressions;

/** Chooses the order in which the engine joins parts: the one that brings the fewest rows from the fewest shards. */
final class JoinOrder {
    /** A scatter costs as much as this many rows, and a lookup a tenth of that. */
    private static final double SCATTER_COST = 200;

    /** A row that a shard reads and drops, against one that it sends. */
    private static final double SCAN_COST = 0.1;

    /** With no server to tell the sizes of tables, the number of scatters decides. */
    private static final double OFFLINE_SCATTER_COST = 1e9;

    /** How many parts are tried as the first, which keeps a join of 61 tables quick to plan. */
    private static final int MAX_STARTS = 8;

    private static final Comparator<Progress> BY_COST = Comparator.comparingDouble(Progress::cost);

    /** The first step has no left side, and so no conditions. */
    record Step(JoinKind kind, JoinPart part, List<Expression> on, List<Expression> thenFilter, double leftRows) {}

    /** {@code driver} is null if the first part is read whole. */
    record Chosen(List<Step> steps, FetchInBatches.@Nullable Driver driver) {}

    private record Progress(List<Step> steps, Set<String> aliases, double rows, double cost) {}

    private final Planning planning;
    private final Estimates estimates;
    private final JoinPart.Group group;
    private final IdentityHashMap<Expression, Set<String>> aliasesByTerm = new IdentityHashMap<>();
    private final List<Attachment<JoinPart>> members = new ArrayList<>();

    JoinOrder(Planning planning, JoinPart.Group group) {
        this.planning = planning;
        this.estimates = planning.estimates();
        this.group = group;
        group.parts().forEach(part -> members.add(new Attachment<>(JoinKind.INNER, part, List.of())));
        members.addAll(group.attachments());
    }

    Chosen choose(@Nullable FetchInBatches limit) {
        boolean asWritten = planning.context().planner() == PlannerKind.LEFT2RIGHT;
        List<Progress> starts = members.subList(0, asWritten ? 1 : group.parts().size()).stream()
                .map(first -> add(new Progress(List.of(), Set.of(), 1, 0), first))
                .sorted(BY_COST)
                .toList();
        Progress whole = starts.stream()
                .limit(MAX_STARTS)
                .map(start -> complete(start, asWritten))
                .min(BY_COST)
                .orElseThrow();
        Chosen chosen = new Chosen(whole.steps(), null);
        double cost = whole.cost();
        for (Progress start :
                limit == null ? List.<Progress>of() : starts.subList(0, Math.min(starts.size(), 2 * MAX_STARTS))) {
            if (limit != null
                    && start.steps().getFirst().part() instanceof JoinPart.Pushed part
                    && limit.leadOf(part) instanceof Lead lead) {
                double expected = start.rows() / complete(start, asWritten).rows();
                double rowsPerResult = limit.isGrouped() ? Math.max(1, expected) : expected;
                Progress batched = complete(cutShort(start, lead, limit.wanted() * rowsPerResult), asWritten);
                if (batched.cost() <= cost) {
                    cost = batched.cost();
                    chosen = new Chosen(
                            batched.steps(), new FetchInBatches.Driver(lead, rowsPerResult, mayBeBetter(whole, part)));
                }
            }
        }
        return chosen;
    }

    /** A first step that stops after some rows. Without an index for its order, it still looks at all. */
    private Progress cutShort(Progress start, Lead lead, double wanted) {
        JoinPart part = start.steps().getFirst().part();
        double rows = Math.min(start.rows(), Math.max(1, wanted));
        boolean stops =
                lead.keys().isEmpty() || estimates.isIndexed(lead.expressions().getFirst());
        double spared = 2 * start.rows() + (stops ? SCAN_COST * estimates.scanned(part, List.of()) : 0);
        return new Progress(start.steps(), start.aliases(), rows, start.cost() - spared * (1 - rows / start.rows()));
    }

    /** Whether the order starts with a filter that may keep far fewer rows than it is thought to. */
    private boolean mayBeBetter(Progress order, JoinPart driver) {
        return order.steps().getFirst().part() instanceof JoinPart.Pushed first
                && !first.aliases().equals(driver.aliases())
                && !first.filters().isEmpty()
                && members.stream().allMatch(member -> member.right() instanceof JoinPart.Pushed);
    }

    /** Takes the cheapest next part each time, and makes a product only where no condition leads on. */
    private Progress complete(Progress start, boolean asWritten) {
        Progress progress = start;
        while (progress.steps().size() < members.size()) {
            Progress before = progress;
            Stream<Progress> choices = members.stream()
                    .filter(member -> before.steps().stream()
                            .noneMatch(step ->
                                    step.part().aliases().equals(member.right().aliases())))
                    .filter(member -> member.on().stream()
                            .allMatch(term -> covers(union(before.aliases(), member.right()), term)))
                    .map(member -> add(before, member));
            progress = (asWritten
                            ? choices.findFirst()
                            : choices.min(Comparator.comparing(JoinOrder::endsInProduct)
                                    .thenComparing(BY_COST)))
                    .orElseThrow(() -> new NotStreamable("a join whose condition names a table outside it"));
        }
        return progress;
    }

    private static boolean endsInProduct(Progress progress) {
        return progress.steps().getLast().on().isEmpty();
    }

    private Progress add(Progress before, Attachment<JoinPart> member) {
        JoinPart part = member.right();
        Set<String> aliases = union(before.aliases(), part);
        boolean first = before.steps().isEmpty();
        List<Expression> due = group.conditions().stream()
                .filter(term -> covers(aliases, term) && (first || !covers(before.aliases(), term)))
                .toList();
        boolean inner = member.kind() == JoinKind.INNER;
        Step step = inner && !first
                ? new Step(JoinKind.INNER, part, due, List.of(), before.rows())
                : new Step(member.kind(), part, member.on(), due, before.rows());

        List<Column> equal = keys(step, true);
        List<Column> keys = equal.isEmpty() ? keys(step, false) : equal;
        double size = estimates.rows(part);
        List<Column> others = step.on().stream()
                .filter(term -> !LeftRowsNarrowRight.keys(term, part, true).isEmpty())
                .flatMap(term -> Expressions.find(term, Column.class).stream())
                .filter(column -> !keys.contains(column))
                .toList();
        double matches = keys.isEmpty() ? size : estimates.matchesPerKey(part, equal, others);
        double joined = before.rows() * matches;
        double fetched = keys.isEmpty() ? size : Math.min(size, joined);
        double rows =
                switch (member.kind()) {
                    case INNER -> joined;
                    case LEFT -> Math.max(before.rows(), joined);
                    case SEMI, ANTI -> before.rows() / 2;
                };
        double cost =
                before.cost() + fetched + rows + SCAN_COST * estimates.scanned(part, keys) + routingCost(part, equal);
        return new Progress(
                Stream.concat(before.steps().stream(), Stream.of(step)).toList(), aliases, rows, cost);
    }

    private static List<Column> keys(Step step, boolean exactly) {
        return step.on().stream()
                .flatMap(term -> LeftRowsNarrowRight.keys(term, step.part(), exactly).stream())
                .toList();
    }

    private double routingCost(JoinPart part, List<Column> keys) {
        List<Expression> narrowing = keys.stream()
                .<Expression>map(key -> new InList(key, false, List.of(new Argument(""))))
                .toList();
        double scatter = planning.context().describer() == null ? OFFLINE_SCATTER_COST : SCATTER_COST;
        if (!(part instanceof JoinPart.Pushed pushed)) {
            return scatter;
        }
        Routing routing =
                planning.colocation().filter(pushed, narrowing).placement().routing();
        return routing.isScatter() ? scatter : routing.lookup() != null ? scatter / 10 : 0;
    }

    private boolean covers(Set<String> aliases, Expression term) {
        return aliases.containsAll(aliasesByTerm.computeIfAbsent(term, References::freeAliases));
    }

    private static Set<String> union(Set<String> aliases, JoinPart part) {
        Set<String> all = new HashSet<>(aliases);
        all.addAll(part.aliases());
        return all;
    }
}
