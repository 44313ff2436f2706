package org.shardscope.engine.plan.vitess;

import java.util.List;
import java.util.stream.IntStream;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.vindex.ColumnVindex;
import org.shardscope.engine.catalog.vindex.ComputedVindex;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.plan.vitess.Site.Route;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Expressions;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.SetOperation;
import org.shardscope.engine.sql.Query.Values;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.Statement.Insert;
import org.shardscope.engine.sql.TableKey;

/** An INSERT or REPLACE. vtgate must know each row's vindex values before it sends the row. */
final class InsertRules {
    private final Insert insert;
    private final Forecast forecast;
    private final Table table;
    private final List<String> columns;

    InsertRules(Insert insert, Forecast forecast) {
        this.insert = insert;
        this.forecast = forecast;
        this.table = forecast.context
                .catalog()
                .sourceOf(forecast.table(insert.table().name()));
        this.columns = insert.columns().isEmpty() ? table.visibleColumnNames() : insert.columns();
    }

    void check() {
        forecast.addIf(
                !insert.returning().isEmpty(),
                VitessRule.MARIADB_SYNTAX,
                "RETURNING",
                "a SELECT in the same transaction");
        if (insert.source() instanceof Values values) {
            for (Expression subquery : Rewriter.find(insert, Expression.class)) {
                if (Expressions.subquery(subquery) instanceof Query query && !Sites.isCorrelated(subquery)) {
                    QueryRules.checkOnOneShard(query, table.keyspace().name(), "INSERT", forecast);
                }
            }
            forecast.addIf(
                    values.rowKeyword() && table.keyspace().sharded(),
                    VitessRule.SYNTAX,
                    "VALUES ROW()",
                    "the rows without ROW");
        } else {
            select(insert.source());
        }
        if (!table.keyspace().sharded()) {
            return;
        }
        forecast.addIf(insert.replace(), VitessRule.REPLACE);
        forecast.addIf(
                insert.rowAlias() != null && !insert.rowAlias().columns().isEmpty(),
                VitessRule.SYNTAX,
                "a row alias with a column list",
                "VALUES(column)");
        if (table.kind() != Table.Kind.ORDINARY) {
            forecast.add(VitessRule.TABLE_WITHOUT_VINDEX, table.name());
            return;
        }
        for (ColumnVindex vindex : table.vindexes()) {
            vindex.columns().forEach(name -> vindexColumn(vindex, name));
        }
        counter();
        if (insert.modifiers().ignore() || !insert.onDuplicate().isEmpty()) {
            duplicates();
        }
    }

    private void select(Query source) {
        QueryRules rules = QueryRules.of(source, forecast);
        if (!table.keyspace().sharded()
                && rules.isHandedOn()
                && QueryRules.keyspacesOf(source, forecast).stream()
                        .allMatch(table.keyspace().name()::equals)) {
            return;
        }
        if (!rules.isHandedOn()) {
            rules.checkAll(source);
        }
        Query bound = rules.bound.query();
        boolean oneShard = rules.sites.routeOf(bound) instanceof Route route && route.isOneShard();
        forecast.addIf(source instanceof With, VitessRule.NESTED_WITH);
        forecast.addIf(insert.replace(), VitessRule.REPLACE);
        forecast.addIf(
                !oneShard
                        && (bound instanceof SetOperation union
                                ? !union.all()
                                : bound instanceof Select select && select.distinct()),
                VitessRule.INSERT_SELECT_DISTINCT);
        for (Assignment assignment : insert.onDuplicate()) {
            for (Column column : Expressions.find(assignment.value(), Column.class)) {
                boolean own = column.table() == null
                        ? !table.columnsComplete() || table.findColumn(column.name()) != null
                        : column.table().equals(insert.table().visibleName());
                forecast.addIf(!own, VitessRule.UPSERT_FROM_SELECT, column.name());
            }
        }
    }

    private List<Expression> valuesOf(String column) {
        int position = IntStream.range(0, columns.size())
                .filter(i -> columns.get(i).equalsIgnoreCase(column))
                .findFirst()
                .orElse(-1);
        if (position < 0) {
            return columns.isEmpty() ? List.of() : List.of(Literal.NULL);
        }
        return switch (insert.source()) {
            case Values values ->
                values.rows().stream()
                        .filter(row -> position < row.size())
                        .map(row -> row.get(position))
                        .toList();
            case Select select
            when select.items().size() == columns.size() && select.items().get(position) instanceof Item item ->
                List.of(item.expression());
            default -> List.of();
        };
    }

    private boolean hasSequence(String column) {
        return table.autoIncrement() != null && table.autoIncrement().column().equalsIgnoreCase(column);
    }

    private void vindexColumn(ColumnVindex vindex, String name) {
        var column = table.column(name);
        String shown = table.name() + "." + column.name();
        forecast.addIf(column.generated(), VitessRule.GENERATED_VINDEX_COLUMN, shown);
        for (Assignment assignment : insert.onDuplicate()) {
            forecast.addIf(
                    column.isNamed(assignment.column().name())
                            && !(assignment.value() instanceof Call call
                                    && call.name().equals("values")
                                    && call.arguments().getFirst() instanceof Column same
                                    && column.isNamed(same.name())),
                    VitessRule.UPSERT_OF_VINDEX_COLUMN,
                    shown);
        }
        for (Expression value : valuesOf(name)) {
            if (hasSequence(name) && (value instanceof Expression.Default || value.equals(Literal.NULL))) {
                continue;
            }
            if (value.equals(Literal.NULL)) {
                boolean hashed = vindex.vindex() instanceof ComputedVindex computed
                        && computed.function().input(vindex.indexOf(name)) != KeyFunction.Input.NUMBER;
                boolean skipped = vindex.vindex() instanceof LookupVindex lookup
                        && (lookup.ignoreNulls() || !vindex.owned())
                        && !vindex.equals(table.primaryVindex());
                forecast.addIf(!skipped && !(hashed && column.nullable()), VitessRule.NO_VINDEX_VALUE, shown);
            }
            forecast.addIf(
                    insert.source() instanceof Values && !GatewayFunctions.isConstant(value),
                    VitessRule.VINDEX_VALUE,
                    shown);
            ChangeRules.vindexValue(table, vindex, name, value, forecast);
        }
    }

    private void counter() {
        for (var column : table.columns()) {
            forecast.addIf(
                    column.autoIncrement()
                            && !hasSequence(column.name())
                            && valuesOf(column.name()).stream()
                                    .anyMatch(value -> value instanceof Expression.Default
                                            || value.equals(Literal.NULL)
                                            || value.equals(Literal.of(0))),
                    VitessRule.AUTO_INCREMENT,
                    table.name() + "." + column.name());
        }
    }

    /** Only the shard that gets the row looks for its duplicate. */
    private void duplicates() {
        for (TableKey key :
                table.schema() == null ? List.<TableKey>of() : table.schema().keys()) {
            boolean given =
                    key.columns().stream().allMatch(column -> !valuesOf(column).equals(List.of(Literal.NULL)));
            boolean onOneShard = table.primaryVindex().columns().stream()
                    .allMatch(column -> key.columns().stream().anyMatch(column::equalsIgnoreCase));
            boolean lookedUp = insert.onDuplicate().isEmpty()
                    && table.ownedVindexes().stream()
                            .anyMatch(vindex ->
                                    vindex.vindex().unique() && vindex.columns().equals(key.columns()));
            forecast.addIf(
                    key.unique() && given && !onOneShard && !lookedUp,
                    VitessRule.DUPLICATE_ON_OTHER_SHARD,
                    table.name(),
                    String.join(", ", key.columns()));
        }
    }
}
