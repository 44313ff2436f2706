package org.shardscope.engine.plan.read;

import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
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
import org.shardscope.engine.sql.Expression.SystemVariable;
import org.shardscope.engine.sql.Node;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Query.Select;
import org.shardscope.engine.sql.Rewriter;
import org.shardscope.engine.sql.TableExpression.Derived;
import org.shardscope.engine.value.SqlError;

/** What has no right answer once more than one server takes part. */
final class AcrossShards {
    private static final Set<String> OF_ONE_SERVER = Set.of(
            "port",
            "report_port",
            "socket",
            "server_id",
            "server_uuid",
            "server_uid",
            "datadir",
            "tmpdir",
            "pid_file",
            "log_error",
            "gtid_executed",
            "gtid_purged",
            "gtid_binlog_pos",
            "gtid_current_pos",
            "gtid_slave_pos");

    private AcrossShards() {}

    static void refuseWhatWouldBeWrong(Query query) {
        List<Select> selects = Rewriter.find(query, Select.class);
        if (selects.stream().anyMatch(select -> select.into() != null)) {
            throw SqlError.unsupported("SELECT ... INTO across shards");
        }
        if (!Rewriter.find(query, Assign.class).isEmpty()) {
            throw SqlError.unsupported("assigning a variable in a query across shards");
        }
        for (SystemVariable variable : Rewriter.find(query, SystemVariable.class)) {
            if (OF_ONE_SERVER.contains(variable.name())) {
                throw SqlError.unsupported(
                        "@@%s across shards, where each has its own. USE `keyspace:shard`".formatted(variable.name()));
            }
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
            if (References.setsInsertId(call)) {
                return "LAST_INSERT_ID(expr), which keeps the last row's value";
            }
        }
        boolean differsByShard = Rewriter.find(bound.query(), Derived.class).stream()
                .anyMatch(table ->
                        References.isVolatile(table) && colocation.of(table.query()) instanceof Placement.Anywhere);
        return differsByShard ? "a derived table whose functions would give each shard other values" : null;
    }

    /**
     * IS NULL is true for the zero date of a NOT NULL column in some clauses and not in others, so such a test must stay
     * where it was written. It does if it is in a WHERE that the shards run whole.
     */
    static boolean wouldMoveZeroDateTest(BoundQuery bound, Colocation colocation) {
        Predicate<Node> hasTest =
                node -> Rewriter.find(node, Expression.class).stream().anyMatch(bound::testsZeroDate);
        return hasTest.test(bound.query())
                && !(bound.query() instanceof Select select
                        && colocation.ofRows(select) != null
                        && !hasTest.test(select.withWhere(null).withFrom(List.of())));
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
