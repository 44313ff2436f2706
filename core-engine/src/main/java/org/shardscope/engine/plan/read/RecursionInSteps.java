package org.shardscope.engine.plan.read;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.operator.TypedSql;
import org.shardscope.engine.plan.operator.ValueList;
import org.shardscope.engine.plan.read.GatherPlanner.Match;
import org.shardscope.engine.plan.read.GatherPlanner.Need;
import org.shardscope.engine.plan.read.attempt.NotStreamable;
import org.shardscope.engine.plan.read.attempt.Planning;
import org.shardscope.engine.plan.route.JoinGraph;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Windowed;
import org.shardscope.engine.sql.Limit;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Cte;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ValueType;
import org.shardscope.engine.value.ValueType.Kind;

/**
 * Finds the tables of a Gather that are joined to a recursive CTE, so that they are read step by step: the server
 * works out the CTE from the rows that it has, the shards send the rows for the keys that this reaches, and so on until
 * no key is new. The CTE then has every row that it can meet, and the server's answer is that for the whole tables.
 */
final class RecursionInSteps {
    /**
     * A table is read for the values of {@code keys}, which its column {@code own} must have.
     *
     * @param repeats whether its rows can give the CTE more keys
     */
    record Stepped(Column own, Query keys, ValueType type, boolean repeats) {}

    private final Planning planning;
    private final Query remaining;
    private final Map<Need, Stepped> stepped = new LinkedHashMap<>();
    private final Map<String, Need> found = new HashMap<>();

    private RecursionInSteps(Planning planning, Query remaining) {
        this.planning = planning;
        this.remaining = remaining;
    }

    /** Each table comes after those whose rows give its keys. {@code remaining} reads the temporary tables. */
    static Map<Need, Stepped> find(Planning planning, List<Need> needs, Query remaining) {
        if (Rewriter.find(remaining, With.class).isEmpty()
                || References.isVolatile(planning.bound().query())) {
            return Map.of();
        }
        RecursionInSteps rule = new RecursionInSteps(planning, remaining);
        Map<Need, Stepped> stepped = rule.stepped;
        int before;
        do {
            before = stepped.size();
            for (Need need : needs) {
                for (Match match : need.matches()) {
                    if (!stepped.containsKey(need) && rule.step(need, match) instanceof Stepped step) {
                        stepped.put(need, step);
                        rule.found.put(need.alias(), need);
                    }
                }
            }
        } while (stepped.size() > before);
        return stepped;
    }

    private @Nullable Stepped step(Need need, Match match) {
        List<Cte> around = Rewriter.find(remaining, With.class).stream()
                .flatMap(with -> with.ctes().stream())
                .filter(cte -> defines(cte.query(), need.alias()))
                .toList();
        // With some of its rows missing, an outer join or a subquery could lead the recursion astray, and never end.
        if (!around.stream().allMatch(cte -> isInnerJoined(cte.query(), need.alias()))) {
            return null;
        }
        Column other = seenThrough(match.other());
        Query keys;
        ValueType type;
        try {
            if (found.get(other.table()) instanceof Need source
                    && (around.isEmpty()
                            || Objects.requireNonNull(stepped.get(source)).repeats())) {
                keys = valuesOf(other, TableExpression.Table.of(TableName.of(source.temporaryTable()), source.alias()));
                type = planning.types().of(other);
            } else if (ofCte(remaining, other) instanceof Query temporary
                    && ofCte(planning.bound().query(), other) instanceof Query real) {
                keys = temporary;
                type = planning.context().describer() == null
                        ? ValueType.UNKNOWN
                        : planning.types().ofColumns(real).getFirst();
            } else {
                return null;
            }
        } catch (NotStreamable _) {
            return null;
        }
        return TypedSql.hasLiteral(type)
                        && !type.is(Kind.DOUBLE)
                        && type.comparesLike(planning.types().of(match.own()))
                ? new Stepped(match.own(), keys, type, !around.isEmpty())
                : null;
    }

    /** The CTE's own column, where a derived table only shows it. */
    private Column seenThrough(Column column) {
        return planning.bound().sources().get(column.table()) instanceof Source.Nested nested
                        && nested.indexOf(column) >= 0
                        && (nested.reference().query() instanceof With with
                                        ? with.body()
                                        : nested.reference().query())
                                instanceof Select body
                        && Selects.expressions(body).get(nested.indexOf(column)) instanceof Column shown
                ? seenThrough(shown)
                : column;
    }

    /** The query for the values of a CTE's column; null unless it stands alone and gives the same rows each time. */
    private @Nullable Query ofCte(Query statement, Column column) {
        if (!(cteReference(column.table()) instanceof TableExpression.Table reference)) {
            return null;
        }
        for (With with : Rewriter.find(statement, With.class).reversed()) {
            if (names(with, reference) && defines(with, reference.visibleName())) {
                With values = new With(
                        true,
                        with.ctes(),
                        valuesOf(Column.of("_vt_step", column.name()), reference.withAlias("_vt_step")));
                boolean alone = References.freeAliases(values).isEmpty()
                        && Rewriter.find(values, TableExpression.Table.class).stream()
                                .allMatch(table -> cteReference(table.visibleName()) == null || names(with, table));
                return alone && with.ctes().stream().allMatch(cte -> leavesNothingOpen(cte.query())) ? values : null;
            }
        }
        return null;
    }

    private TableExpression.@Nullable Table cteReference(@Nullable String alias) {
        return planning.bound().sources().get(alias) instanceof Source.Generated(TableExpression.Table reference)
                ? reference
                : null;
    }

    private static boolean names(With with, TableExpression.Table reference) {
        return with.ctes().stream()
                .anyMatch(cte -> cte.name().equalsIgnoreCase(reference.name().name()));
    }

    private static boolean leavesNothingOpen(Query query) {
        return Rewriter.find(query, Query.class).stream().allMatch(part -> switch (part) {
            case Select select ->
                select.limit() == null && select.groupBy().isEmpty() && !Selects.uses(select, Windowed.class);
            case SetOperation operation -> operation.limit() == null && operation.kind() == SetOperation.Kind.UNION;
            case Query.Values _ -> true;
            case Query.Ordered _, With _ -> false;
        });
    }

    private static Select valuesOf(Column column, TableExpression table) {
        return Selects.of(List.of(column), List.of(table))
                .withDistinct(true)
                .withLimit(Limit.of(ValueList.MAX_VALUES + 1L));
    }

    private static boolean defines(Query query, String alias) {
        return Rewriter.find(query, TableExpression.Table.class).stream()
                .anyMatch(table -> table.visibleName().equals(alias));
    }

    private static boolean isInnerJoined(Query query, String alias) {
        return switch (query) {
            case SetOperation union -> isInnerJoined(union.left(), alias) || isInnerJoined(union.right(), alias);
            case Select select ->
                !Selects.isAggregated(select)
                        && JoinGraph.of(select).tables().stream()
                                .map(JoinGraph::aliasOf)
                                .anyMatch(alias::equals);
            default -> false;
        };
    }
}
