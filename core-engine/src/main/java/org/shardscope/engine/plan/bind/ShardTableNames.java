package org.shardscope.engine.plan.bind;

import java.util.HashSet;
import java.util.Locale;
import java.util.Set;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.sql.Expression.Column;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Query.With;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.SelectItem;
import org.shardscope.engine.sql.SelectItem.Item;
import org.shardscope.engine.sql.SelectItem.Star;
import org.shardscope.engine.sql.TableExpression;
import org.shardscope.engine.sql.TableName;

/** Names tables as a shard knows them: its own copy of a reference table, with no needless keyspace or alias. */
final class ShardTableNames extends Rewriter {
    private final BoundQuery bound;
    private final String keyspace;
    private final Set<String> cteNames = new HashSet<>();

    ShardTableNames(BoundQuery bound, String keyspace) {
        this.bound = bound;
        this.keyspace = keyspace;
    }

    @Override
    public Query query(Query query) {
        if (query instanceof With with) {
            with.ctes().forEach(cte -> cteNames.add(cte.name().toLowerCase(Locale.ROOT)));
        }
        Query named = super.query(query);
        return named instanceof Select select
                ? select.withItems(select.items().stream()
                        .map(ShardTableNames::restoreStar)
                        .toList())
                : named;
    }

    @Override
    public TableExpression table(TableExpression table) {
        if (table instanceof TableExpression.Table named
                && named.name().schema() != null
                && bound.sources().get(named.visibleName()) instanceof Source.Stored stored
                && stored.copyIn(keyspace) instanceof Table copy) {
            boolean shadowed = cteNames.contains(copy.name().toLowerCase(Locale.ROOT));
            return named.withName(new TableName(shadowed ? keyspace : null, copy.name()))
                    .withAlias(named.visibleName().equals(copy.name()) ? null : named.visibleName());
        }
        return super.table(table);
    }

    private static SelectItem restoreStar(SelectItem entry) {
        return entry instanceof Item(Column(var _, String table, String name), var _, var _)
                        && name.equals(BoundQuery.ALL_COLUMNS)
                        && table != null
                ? new Star(TableName.of(table))
                : entry;
    }
}
