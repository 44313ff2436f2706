package org.shardscope.engine.plan.vitess;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.TableSchema;
import org.shardscope.engine.catalog.schema.TypeFamily;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.plan.bind.Binder;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.plan.bind.Source;
import org.shardscope.engine.plan.vitess.Site.Route;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Binary;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Operator;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.Statement.Delete;
import org.shardscope.engine.sql.Statement.Update;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableExpression.Derived;

/** An UPDATE or DELETE. Where no one statement will do, vtgate first selects the primary keys of the rows. */
final class ChangeRules {
    /** A table that is written, and the assignments to it. */
    private record Target(String alias, Table table, List<Assignment> assignments) {}

    private final Forecast forecast;
    private final Select written;
    private final QueryRules rules;
    private final Select bound;

    /** {@code written} selects the assigned values from the rows that change. */
    private ChangeRules(Select written, Statement.Ctes with, Forecast forecast) {
        forecast.addIf(!with.list().isEmpty(), VitessRule.WITH_IN_WRITE);
        this.forecast = forecast;
        this.written = written;
        this.rules = QueryRules.of(written, forecast);
        this.bound = (Select) rules.bound.query();
    }

    static void check(Update update, Forecast forecast) {
        List<Expression> items = update.assignments().stream()
                .flatMap(set -> Stream.of(set.column(), set.value()))
                .toList();
        ChangeRules change = new ChangeRules(
                Selects.of(items, update.tables())
                        .withWhere(update.where())
                        .withOrderBy(update.orderBy())
                        .withLimit(update.limit()),
                update.with(),
                forecast);
        List<Expression> resolved = Selects.expressions(change.bound);
        Map<String, List<Assignment>> byAlias = new LinkedHashMap<>();
        for (int i = 0; i < resolved.size(); i += 2) {
            if (resolved.get(i) instanceof Column column && column.table() != null) {
                byAlias.computeIfAbsent(column.table(), _ -> new ArrayList<>())
                        .add(new Assignment(column, resolved.get(i + 1)));
            }
        }
        change.check(byAlias);
    }

    static void check(Delete delete, Forecast forecast) {
        forecast.addIf(
                !delete.returning().isEmpty(),
                VitessRule.MARIADB_SYNTAX,
                "RETURNING",
                "a SELECT ... FOR UPDATE in the same transaction");
        if (!delete.targets().isEmpty()
                && delete.from().size() == 1
                && delete.from().getFirst() instanceof TableExpression.Table only) {
            forecast.addIf(
                    Rewriter.find(delete, Column.class).stream()
                            .anyMatch(column ->
                                    column.table() != null && !column.table().equals(only.visibleName())),
                    VitessRule.DELETE_WITH_TARGET);
        }
        Select rows = Selects.of(List.of(), delete.from())
                .withWhere(delete.where())
                .withOrderBy(delete.orderBy())
                .withLimit(delete.limit());
        Map<String, List<Assignment>> byAlias = new LinkedHashMap<>();
        ChangeRules change = new ChangeRules(rows, delete.with(), forecast);
        List<SelectItem.Star> targets = delete.targets().isEmpty()
                ? List.of(new SelectItem.Star(null))
                : delete.targets().stream().map(SelectItem.Star::new).toList();
        for (Expression item : Selects.expressions(
                (Select) Binder.bind(rows.withItems(targets), forecast.context).query())) {
            if (item instanceof Column column && column.table() != null) {
                byAlias.put(column.table(), List.of());
            }
        }
        change.check(byAlias);
    }

    private void check(Map<String, List<Assignment>> byAlias) {
        if (rules.isHandedOn()) {
            return;
        }
        rules.checkAll(written.withOrderBy(List.of()));
        List<Target> targets = new ArrayList<>();
        byAlias.forEach((alias, assignments) -> {
            if (rules.bound.source(alias) instanceof Source.Stored stored) {
                targets.add(new Target(alias, forecast.context.catalog().sourceOf(stored.table()), assignments));
            }
        });
        Sites.Layout layout = rules.sites.of(bound);
        forecast.addIf(layout.apart().stream().anyMatch(Sites::isCorrelated), VitessRule.CORRELATED_SUBQUERY);
        forecast.addIf(
                layout.rows() instanceof Route && Sites.entries(bound).stream().anyMatch(Derived.class::isInstance),
                VitessRule.WRITE_WITH_DERIVED_TABLE);
        for (Target target : targets) {
            List<Expression> foreign = target.assignments().stream()
                    .map(Assignment::value)
                    .filter(value -> !Set.of(target.alias()).containsAll(References.freeAliases(value)))
                    .toList();
            boolean byKeys = targets.size() > 1
                    || !(layout.rows() instanceof Route)
                    || !foreign.isEmpty()
                    || (bound.limit() != null && !layout.isOneShard());
            Table table = target.table();
            forecast.addIf(
                    table.keyspace().sharded() && table.kind() != Table.Kind.ORDINARY,
                    VitessRule.TABLE_WITHOUT_VINDEX,
                    table.name());
            forecast.addIf(
                    byKeys
                            && table.schema() != null
                            && table.schema().primaryKey().isEmpty(),
                    VitessRule.WRITE_WITHOUT_PRIMARY_KEY,
                    table.name());
            forecast.addIf(
                    byKeys
                            && bound.where() != null
                            && (bound.limit() != null
                                    ? References.hasSubquery(bound.where())
                                    : layout.hasApart(bound.where())),
                    VitessRule.PLANNER_FAULT,
                    "a write that has a subquery, and a LIMIT or a join across shards",
                    "Select the keys first, and write by them");
            assignments(target);
            for (Expression value : foreign) {
                forecast.addIf(
                        References.freeAliases(value).stream()
                                .anyMatch(alias -> rules.bound.source(alias) instanceof Source.Nested),
                        VitessRule.WRITE_WITH_DERIVED_TABLE);
                forecast.addIf(
                        References.freeAliases(value).contains(target.alias())
                                && readsAssigned(value, target)
                                && !References.freeAliases(value).stream()
                                        .allMatch(alias -> alias.equals(target.alias()) || isJoinedByKey(alias)),
                        VitessRule.UPDATE_FOR_EACH_MATCH,
                        table.name());
            }
        }
    }

    private boolean isJoinedByKey(String alias) {
        List<Expression> equated = Sites.filters(bound).stream()
                .filter(term -> term instanceof Binary binary && binary.operator() == Operator.EQUAL)
                .flatMap(term -> term.children().stream())
                .toList();
        return rules.bound.source(alias) instanceof Source.Stored stored
                && stored.table().schema() instanceof TableSchema schema
                && schema.keys().stream()
                        .anyMatch(key -> key.unique()
                                && key.columns().stream()
                                        .allMatch(
                                                name -> equated.contains(Sites.columnOf(stored.table(), alias, name))));
    }

    private static boolean readsAssigned(Expression value, Target target) {
        return target.assignments().stream().anyMatch(set -> Expressions.contains(value, set.column()::equals));
    }

    private void assignments(Target target) {
        Table table = target.table();
        Set<String> seen = new HashSet<>();
        for (Assignment set : target.assignments()) {
            String name = set.column().name();
            for (ColumnVindex vindex : table.vindexes()) {
                if (vindex.indexOf(name) < 0) {
                    continue;
                }
                String shown = table.name() + "." + name;
                if (vindex.equals(table.primaryVindex()) || vindex.vindex() instanceof ComputedVindex) {
                    forecast.add(VitessRule.UPDATE_OF_SHARDING_KEY, shown);
                } else {
                    forecast.addIf(!seen.add(name), VitessRule.VINDEX_VALUE, shown);
                    forecast.addIf(
                            bound.limit() != null && bound.orderBy().isEmpty(),
                            VitessRule.LOOKUP_UPDATE_WITH_LIMIT,
                            shown);
                    // vtgate binds a value that comes from another table or a subquery.
                    forecast.addIf(
                            References.freeAliases(set.value()).contains(target.alias())
                                    || GatewayFunctions.firstUnknown(set.value()) != null,
                            VitessRule.VINDEX_VALUE,
                            shown);
                    vindexValue(table, vindex, name, set.value(), forecast);
                }
            }
        }
    }

    /** A value that is stored in a vindex's column. */
    static void vindexValue(Table table, ColumnVindex vindex, String name, Expression value, Forecast forecast) {
        var column = table.column(name);
        String shown = table.name() + "." + column.name();

        KeyFunction.Input input = vindex.vindex() instanceof ComputedVindex computed
                ? computed.function().input(vindex.indexOf(name))
                : KeyFunction.Input.NUMBER;
        if (TypeFamily.of(column) == TypeFamily.INTEGER && !ValueRules.isPlainInteger(value, input)) {
            forecast.add(
                    input == KeyFunction.Input.NUMBER ? VitessRule.VINDEX_VALUE_TYPE : VitessRule.ROW_ON_WRONG_SHARD,
                    shown);
        }
    }
}
