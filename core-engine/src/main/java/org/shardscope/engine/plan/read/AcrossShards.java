package org.shardscope.engine.plan.read;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Assign;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.value.SqlError;

/** What has no right answer once more than one server takes part. */
final class AcrossShards {
    private AcrossShards() {}

    static void refuseWhatWouldBeWrong(Query query) {
        List<Select> selects = Rewriter.find(query, Select.class);
        if (selects.stream().anyMatch(select -> select.into() != null)) {
            throw SqlError.unsupported("SELECT ... INTO across shards");
        }
        if (!Rewriter.find(query, Assign.class).isEmpty()) {
            throw SqlError.unsupported("assigning a variable in a query across shards");
        }
        long searches = Rewriter.find(query, KeywordCall.class).stream()
                .filter(AcrossShards::isSearch)
                .count();
        if (searches
                > selects.stream()
                        .mapToLong(select -> searchesTested(select.where()))
                        .sum()) {
            throw SqlError.unsupported("the relevance of MATCH across shards, which each shard rates by its own rows");
        }
    }

    /** MariaDB's ROWNUM() counts the rows of the whole result. */
    static boolean numbersRows(Query query) {
        return References.calls(query, Set.of("rownum"));
    }

    private static long searchesTested(@Nullable Expression condition) {
        if (condition instanceof And || condition instanceof Or || condition instanceof Not) {
            return condition.children().stream()
                    .mapToLong(AcrossShards::searchesTested)
                    .sum();
        }
        return condition instanceof KeywordCall call && isSearch(call) ? 1 : 0;
    }

    private static boolean isSearch(KeywordCall call) {
        return call.name().equals("match");
    }
}
