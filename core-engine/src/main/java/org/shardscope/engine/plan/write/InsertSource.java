package org.shardscope.engine.plan.write;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.sql.Assignment;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The query of an INSERT ... SELECT whose rows pass through the engine. */
final class InsertSource {
    private final Query query;
    private final TableNames names;

    InsertSource(Query query, TableNames names) {
        this.query = query;
        this.names = names;
    }

    /** The query as it must run to give these columns their exact values. */
    Query query(List<Column> destinations) {
        int width = destinations.size();
        Select first = query.firstSelect();
        if (first != null) {
            List<SelectItem> items = expanded(first);
            long listed =
                    items.stream().filter(SelectItem.Item.class::isInstance).count();
            if (listed > width || (listed < width && listed == items.size())) {
                throw InsertPlan.wrongWidth(1);
            }
        }
        return LockingReads.of(exact(query, destinations));
    }

    /** A union or DISTINCT has already stored its values once, so its parts have no destinations. */
    private Query exact(Query part, List<Column> destinations) {
        return switch (part) {
            case Select select -> exact(select, select.distinct() ? List.of() : destinations);
            case Query.With with -> new Query.With(with.recursive(), with.ctes(), exact(with.body(), destinations));
            case Query.Ordered ordered ->
                new Query.Ordered(exact(ordered.query(), destinations), ordered.orderBy(), ordered.limit());
            case Query.SetOperation set ->
                new Query.SetOperation(
                        set.kind(),
                        set.all(),
                        exact(set.left(), List.of()),
                        exact(set.right(), List.of()),
                        set.orderBy(),
                        set.limit());
            case Query.Values values -> values;
        };
    }

    private Select exact(Select select, List<Column> destinations) {
        FromClause from = new FromClause(select.from(), names);
        List<SelectItem> items = expanded(select);
        List<SelectItem> exact = new ArrayList<>();
        for (SelectItem entry : items) {
            Column destination = items.size() == destinations.size() ? destinations.get(exact.size()) : null;
            if (entry instanceof SelectItem.Item item) {
                Expression value = ExactValues.of(item.expression(), from, destination);
                exact.add(
                        value.equals(item.expression())
                                ? item
                                : SelectItem.of(
                                        value,
                                        item.expression() instanceof Expression.Column
                                                ? item.columnName()
                                                : item.alias()));
            } else {
                exact.add(entry);
            }
        }
        return exact.equals(items) ? select : select.withItems(exact);
    }

    /** The select list, with each star spelt out whose columns are known. */
    private List<SelectItem> expanded(Select select) {
        FromClause from = new FromClause(select.from(), names);
        List<SelectItem> items = new ArrayList<>();
        for (SelectItem item : select.items()) {
            List<FromClause.Source> covered = item instanceof SelectItem.Star(TableName qualifier)
                    ? from.sources().stream()
                            .filter(source -> qualifier == null
                                    ? !from.mergesColumns()
                                    : source.name().equals(qualifier.name()))
                            .toList()
                    : List.of();
            List<List<String>> columns =
                    covered.stream().map(InsertSource::columnsOf).toList();
            if (covered.isEmpty() || columns.stream().anyMatch(List::isEmpty)) {
                items.add(item);
                continue;
            }
            for (int i = 0; i < covered.size(); i++) {
                String table = covered.get(i).name();
                columns.get(i).forEach(column -> items.add(SelectItem.of(Expression.Column.of(table, column))));
            }
        }
        return items;
    }

    /** Empty if they are unknown. */
    private static List<String> columnsOf(FromClause.Source source) {
        if (source.table() instanceof Table table && table.columnsComplete()) {
            return table.visibleColumnNames();
        }
        if (!(source.expression() instanceof TableExpression.Derived derived)) {
            return List.of();
        }
        Select first = derived.query().firstSelect();
        if (!derived.columns().isEmpty()
                || first == null
                || first.items().stream().anyMatch(SelectItem.Star.class::isInstance)) {
            return derived.columns();
        }
        return first.items().stream()
                .map(item -> ((SelectItem.Item) item).columnName())
                .toList();
    }

    /** ON DUPLICATE KEY UPDATE may name a column of the SELECT; one that is inserted becomes {@code VALUES(column)}. */
    List<Assignment> asInsertedValues(List<Assignment> assignments, Table target, List<String> columns) {
        if (!(query instanceof Select select)) {
            return assignments;
        }
        return assignments.stream()
                .map(set -> new Assignment(set.column(), asInsertedValues(set.value(), select, target, columns)))
                .toList();
    }

    private Expression asInsertedValues(Expression value, Select select, Table target, List<String> columns) {
        if (value instanceof Expression.Call call && Set.of("value", "values").contains(call.name())) {
            return value;
        }
        if (!(value instanceof Expression.Column column)) {
            return value.mapChildren(child -> asInsertedValues(child, select, target, columns));
        }
        FromClause from = new FromClause(select.from(), names);
        List<FromClause.Source> owners = from.owners(column);
        if (column.table() == null && target.findColumn(column.name()) != null) {
            if (select.groupBy().isEmpty() && owners.stream().anyMatch(owner -> owner.surelyHas(column.name()))) {
                throw new SqlError(
                        ErrorCode.AMBIGUOUS_NAME, "Column '%s' in field list is ambiguous".formatted(column.name()));
            }
            return value;
        }
        if (owners.isEmpty() || target.name().equals(column.table()) || !target.columnsComplete()) {
            return value;
        }
        List<SelectItem> items = expanded(select);
        for (int i = 0; i < items.size() && items.get(i) instanceof SelectItem.Item item; i++) {
            if (item.expression() instanceof Expression.Column selected
                    && selected.name().equalsIgnoreCase(column.name())
                    && from.owners(selected).equals(owners)) {
                return Expression.Call.of("values", Expression.Column.of(columns.get(i)));
            }
        }
        throw SqlError.unsupported(
                "ON DUPLICATE KEY UPDATE with %s, a column that the SELECT does not insert".formatted(column.name()));
    }
}
