package org.shardscope.app.workbench.plan.advice;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.workbench.plan.advice.Advice.Remedy;
import org.shardscope.client.plan.PlanNode;
import org.shardscope.engine.catalog.VindexRouter;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.plan.context.PlanDescription.Json;
import org.shardscope.engine.plan.usage.TableUse;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Between;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.InQuery;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Printer;
import vschema.Vschema;

/** Why a route goes to every shard, and which condition or lookup vindex would spare it that. */
record ScatterAdvice(PlannedTables shape, WhatIf whatIf) {
    /** An ENUM has so few values that each is on every shard, and a float is no key. */
    private static final Set<TypeFamily> NO_LOOKUP = Set.of(TypeFamily.ENUM, TypeFamily.FLOATING, TypeFamily.OTHER);

    private static final Set<Operator> RANGES =
            Set.of(Operator.LESS, Operator.LESS_OR_EQUAL, Operator.GREATER, Operator.GREATER_OR_EQUAL);

    /** Empty if the route's tables are not known. */
    Optional<Advice> of(PlanNode route) {
        List<TableUse> uses =
                shape.usesIn(route).stream().filter(TableUse::sharded).toList();
        if (uses.isEmpty()) {
            return Optional.empty();
        }
        List<Remedy> remedies = new ArrayList<>();
        Optional<PlanNode> before = whatIf.unchanged();
        for (TableUse use : uses) {
            if (before.filter(plan -> scatters(plan, use)).isPresent()) {
                use.table().vindexes().forEach(vindex -> condition(use, vindex).ifPresent(remedies::add));
                use.equatedColumns().forEach(column -> lookup(use, column).ifPresent(remedies::add));
            }
        }
        String tables = uses.stream().map(shape::name).collect(Collectors.joining(" and "));
        int shards = uses.getFirst().table().shards().size();
        return Optional.of(new Advice(
                Tone.WARNING,
                shards == 1
                        ? "The query on %s would go to every shard once the keyspace is split".formatted(tables)
                        : "The query on %s goes to every shard".formatted(tables),
                uses.stream().map(this::why).collect(Collectors.joining(" ")),
                remedies));
    }

    private boolean scatters(PlanNode plan, TableUse use) {
        return plan.routes()
                .anyMatch(route -> route.scatters() && shape.usesIn(route).contains(use));
    }

    private boolean cures(Optional<PlanNode> plan, TableUse use) {
        return plan.filter(changed -> shape.usesBelow(changed).contains(use) && !scatters(changed, use))
                .isPresent();
    }

    private String why(TableUse use) {
        String spread = "%s is spread by %s".formatted(shape.name(use), use.shardingKey());
        for (ColumnVindex vindex : use.table().vindexes()) {
            for (String column : vindex.columns()) {
                List<Expression> conditions = use.conditionsOn(column);
                if (!conditions.isEmpty()) {
                    Expression condition = conditions.getFirst();
                    return "%s. The condition %s chooses no shard: %s."
                            .formatted(spread, Printer.display(condition), obstacle(use, vindex, column, condition));
                }
            }
        }
        return spread + ", and the statement has no condition on that.";
    }

    private static String obstacle(TableUse use, ColumnVindex vindex, String column, Expression condition) {
        if (vindex.vindex() instanceof LookupVindex lookup && lookup.writeOnly()) {
            return "the lookup vindex %s is write_only, so reads do not use it".formatted(lookup.name());
        }
        if (!use.filters(condition).isEmpty()) {
            return despiteValue(use, vindex, column);
        }
        List<Expression> sides = condition.children();
        return switch (condition) {
            case Or _ -> "each side of an OR would have to give " + column + " a value";
            case Expression _
            when sides.stream().noneMatch(side -> use.is(side, column)) ->
                "a vindex needs the bare column, not an expression of it";
            case InQuery in when !in.negated() -> "its values come from a subquery";
            case InList in when !in.negated() -> "its values are not all constants";
            case Binary equality
            when equality.operator() == Operator.EQUAL ->
                sides.stream().allMatch(Expression.Column.class::isInstance)
                        ? "it only ties two columns, and no usable value of either is known when this query is sent"
                        : "the other side is not a plain value";
            case Between _ -> rangeObstacle(vindex);
            case Binary binary when RANGES.contains(binary.operator()) -> rangeObstacle(vindex);
            default -> "a vindex finds shards by = and IN";
        };
    }

    private static String rangeObstacle(ColumnVindex vindex) {
        return vindex.vindex() instanceof ComputedVindex computed && computed.ordered()
                ? "a range is routed only as BETWEEN two constants"
                : "a range can lie on any shard, since %s does not keep values in order"
                        .formatted(vindex.vindex().type());
    }

    private static String despiteValue(TableUse use, ColumnVindex vindex, String name) {
        Column column = use.table().column(name);
        if (vindex.columns().stream().anyMatch(other -> use.conditionsOn(other).isEmpty())) {
            return "the vindex also needs its other columns";
        }
        if (vindex.vindex() instanceof ComputedVindex
                && column.collation() != null
                && !new VindexRouter(use.table(), vindex).routesEquality()) {
            return "%s finds some spellings equal to which %s gives different keyspace ids"
                    .formatted(column.collation(), vindex.vindex().type());
        }
        return "the planner could not turn its value into a keyspace id for a column of type " + column.columnType();
    }

    private Optional<Remedy> condition(TableUse use, ColumnVindex vindex) {
        List<Expression> equalities = vindex.columns().stream()
                .<Expression>map(column -> Expressions.equal(
                        use.column(column), example(use.table().column(column))))
                .toList();
        Expression all = equalities.stream().reduce(Expressions::and).orElseThrow();
        if (!cures(whatIf.withCondition(use, all), use)) {
            return Optional.empty();
        }
        String written = vindex.columns().stream()
                .map(column -> use.show(column) + " = ?")
                .collect(Collectors.joining(" AND "));
        String outcome = vindex.vindex() instanceof LookupVindex lookup
                ? "the lookup vindex " + lookup.name() + " would name the shards"
                : "it would go to one shard";
        return Optional.of(new Remedy("With %s, %s.".formatted(written, outcome), ""));
    }

    private static Literal example(Column column) {
        return switch (TypeFamily.of(column)) {
            case INTEGER, DECIMAL, FLOATING, UNKNOWN -> Literal.of(1);
            case DATE -> Literal.string("2000-01-01");
            case DATETIME -> Literal.string("2000-01-01 00:00:00");
            default -> Literal.string("1");
        };
    }

    private Optional<Remedy> lookup(TableUse use, String columnName) {
        Column column = use.table().column(columnName);
        String table = use.table().name();
        if (NO_LOOKUP.contains(TypeFamily.of(column))
                || use.table().vindexes().stream().anyMatch(vindex -> vindex.indexOf(columnName) >= 0)) {
            return Optional.empty();
        }
        boolean unique = use.isUnique(columnName);
        String name = table + "_" + column.name() + "_lookup";
        String type = unique ? "consistent_lookup_unique" : "consistent_lookup";
        Vschema.Vindex vindex = Vschema.Vindex.newBuilder()
                .setType(type)
                .setOwner(table)
                .putParams("table", name)
                .putParams("from", column.name())
                .putParams("to", "keyspace_id")
                .putParams("ignore_nulls", Boolean.toString(column.nullable()))
                .build();
        Optional<PlanNode> plan = whatIf.withVSchema(
                use.table().keyspace(),
                vschema -> vschema.putVindexes(name, vindex)
                        .putTables(
                                table,
                                vschema.getTablesOrThrow(table).toBuilder()
                                        .addColumnVindexes(Vschema.ColumnVindex.newBuilder()
                                                .setName(name)
                                                .setColumn(column.name()))
                                        .build()));
        if (!cures(plan, use)) {
            return Optional.empty();
        }
        return Optional.of(new Remedy(
                "A %s vindex on %s.%s would name the shards that hold a value. %s"
                        .formatted(
                                type,
                                table,
                                column.name(),
                                unique
                                        ? "It costs one more query for each read, and a lookup row for each row written."
                                        : "It pays only if a value's rows lie on few shards, and each write must keep it up to date."),
                Json.print(Map.of(
                        name,
                        new TreeMap<>(Map.of(
                                "type", type, "owner", table, "params", new TreeMap<>(vindex.getParamsMap())))))));
    }
}
