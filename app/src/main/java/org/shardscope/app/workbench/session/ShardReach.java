package org.shardscope.app.workbench.session;

import java.util.List;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.client.ClusterException;
import org.shardscope.client.plan.Plans;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression;

/** Asks the gateway where a condition takes a query, with one that reads no row. */
public final class ShardReach {
    private ShardReach() {}

    /** {@code from} is the table as SQL. Lookup tables on the way do not count. */
    public static List<String> of(SqlSession session, String from, String table, String condition)
            throws ClusterException {
        return Plans.sentQueries(session, "SELECT 1 FROM " + from + " WHERE " + condition + " LIMIT 0").stream()
                .filter(sent -> reads(ParsedSql.of(sent.sql(), Dialect.DEFAULT), table))
                .map(Plans.SentQuery::shard)
                .distinct()
                .sorted()
                .toList();
    }

    private static boolean reads(ParsedSql sent, String table) {
        return sent.tree().stream()
                .flatMap(tree -> Rewriter.find(tree, TableExpression.Table.class).stream())
                .anyMatch(read -> read.name().name().equals(table));
    }
}
