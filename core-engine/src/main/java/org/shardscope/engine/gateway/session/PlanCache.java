package org.shardscope.engine.gateway.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.stats.CacheStats;
import java.util.Map;
import java.util.function.Supplier;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.PlannerKind;
import org.shardscope.engine.plan.column.ColumnCatalog;
import org.shardscope.engine.plan.column.Store;

/** Plans by statement text. All that a plan depends on is in its key, so DDL and SET leave stale plans unreachable. */
final class PlanCache {
    /** A longer statement is most likely a batch of values that never comes again. */
    static final int MAX_STATEMENT_LENGTH = 8 * 1024;

    private static final long CAPACITY_BYTES = 16 << 20;
    /** A rough cost of a plan, its tree and its text. */
    private static final int BYTES_PER_CHARACTER = 40;

    record Key(
            String sql,
            Catalog catalog,
            Target target,
            PlannerKind planner,
            Store store,
            ColumnCatalog columns,
            Map<String, String> variables) {
        private int weight() {
            return BYTES_PER_CHARACTER * sql.length()
                    + variables.values().stream().mapToInt(String::length).sum();
        }
    }

    /** Upkeep runs on the caller's thread, which is cheaper than waking another. */
    private final Cache<Key, Plan> plans = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CAPACITY_BYTES)
            .weigher((Key key, Plan _) -> key.weight())
            .recordStats()
            .build();

    /** Planning may wait for a server, so it runs outside the cache's locks. */
    Plan get(Key key, Supplier<Plan> planner) {
        Plan plan = plans.getIfPresent(key);
        if (plan == null) {
            plan = planner.get();
            plans.put(key, plan);
        }
        return plan;
    }

    Map<String, Object> debugVars() {
        CacheStats stats = plans.stats();
        return Map.of(
                "QueryPlanCacheLength", plans.estimatedSize(),
                "QueryPlanCacheSize",
                        plans.policy().eviction().orElseThrow().weightedSize().orElseThrow(),
                "QueryPlanCacheCapacity", CAPACITY_BYTES,
                "QueryPlanCacheHits", stats.hitCount(),
                "QueryPlanCacheMisses", stats.missCount(),
                "QueryPlanCacheEvictions", stats.evictionCount());
    }
}
