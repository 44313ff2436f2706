package org.shardscope.engine.plan.read;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.plan.bind.BoundQuery;
import org.shardscope.engine.plan.bind.References;
import org.shardscope.engine.plan.route.Colocation;
import org.shardscope.engine.plan.route.Placement;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Expression.And;
import org.shardscope.engine.sql.Expression.Assign;
import org.shardscope.engine.sql.Expression.Call;
import org.shardscope.engine.sql.Expression.KeywordCall;
import org.shardscope.engine.sql.Expression.Not;
import org.shardscope.engine.sql.Expression.Or;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression.Derived;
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

    /** Work that would come out differently if each shard did its own part; null if there is none. */
    static @Nullable String workForOneServer(BoundQuery bound, Colocation colocation) {
        if (bound.reachesOutward()) {
            return "a subquery that uses an outer aggregate or alias";
        }
        if (!References.isVolatile(bound.query())) {
            return null;
        }
        for (Call call : Rewriter.find(bound.query(), Call.class)) {
            if (call.name().equals("rownum")) {
                return "the numbering of rows";
            }
            if (call.name().equals("rand") && !call.arguments().isEmpty()) {
                return "the one sequence of a seeded RAND";
            }
        }
        boolean differsByShard = Rewriter.find(bound.query(), Derived.class).stream()
                .anyMatch(table ->
                        References.isVolatile(table) && colocation.of(table.query()) instanceof Placement.Anywhere);
        return differsByShard ? "a derived table whose functions would give each shard other values" : null;
    }

    /** For the query of a Gather, whose temporary tables hold only values. */
    static void refuseWhatNeedsTheRealTable(Query query) {
        if (References.calls(query, Set.of("default"))) {
            throw SqlError.unsupported("DEFAULT(column) in a query that gathers rows from several shards");
        }
        if (References.calls(query, Set.of("match"))) {
            throw SqlError.unsupported("MATCH in a condition that also needs rows of other shards");
        }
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
