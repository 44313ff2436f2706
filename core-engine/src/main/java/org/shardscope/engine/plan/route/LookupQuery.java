package org.shardscope.engine.plan.route;

import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.literal.ColumnValues;
import org.shardscope.engine.catalog.literal.ValueMatch;
import org.shardscope.engine.catalog.vindex.KeyFunction;
import org.shardscope.engine.catalog.vindex.LookupVindex;
import org.shardscope.engine.catalog.vindex.VindexValue;
import org.shardscope.engine.plan.bind.Selects;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Expression.InList;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;

/** The query that asks a lookup vindex's table where the rows with some values are. */
public record LookupQuery(Routing routing, Select query) {
    /** For a routing by a lookup vindex. */
    public static LookupQuery of(Routing byLookup, Catalog catalog) {
        ShardKey key = Objects.requireNonNull(byLookup.key());
        LookupVindex lookup = Objects.requireNonNull(key.lookup());
        Table table = catalog.resolve(lookup.table(), byLookup.keyspace());
        List<Expression> values = byLookup.values().getFirst().stream()
                .map(value ->
                        lookup.digestsValues() && value instanceof Literal text ? digest(key, lookup, text) : value)
                .toList();
        String from = lookup.from().getFirst();
        Expression condition = values.isEmpty() ? Literal.FALSE : new InList(Column.of(from), false, values);
        List<ShardKey> keys = ShardKey.allOf(table, table.name()).stream()
                .filter(own -> own.lookup() == null
                        && own.columns().size() == 1
                        && own.vindex().indexOf(from) == 0)
                .map(own -> own.renamed(List.of(Column.of(from))))
                .toList();
        Routing routing = new RouteFinder(List.of(condition), Set::of).narrow(Routing.to(table), keys);
        List<TableExpression> tables = List.of(TableExpression.Table.of(TableName.of(table.name()), null));
        return new LookupQuery(
                routing, Selects.of(List.of(Column.of(lookup.to())), tables).withWhere(condition));
    }

    private static Literal digest(ShardKey key, LookupVindex lookup, Literal text) {
        ValueMatch match = ColumnValues.of(key.definition(0)).compared(text, KeyFunction.Input.LOOSE_TEXT);
        String digest = match instanceof ValueMatch.Value(VindexValue value) ? lookup.digest(value) : null;
        return digest == null ? Literal.NULL : Literal.of(new BigInteger(digest));
    }
}
