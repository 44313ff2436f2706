package org.shardscope.engine.gateway.session.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.catalog.TabletType;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.PlanTemplate;
import org.shardscope.engine.plan.Shape;
import org.shardscope.engine.plan.context.ColumnCatalog;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.sql.Statement;

/**
 * Plans by statement text, or by its shape where one plan serves for any values. All that a plan depends on is in its
 * key, so DDL and SET leave stale plans unreachable.
 */
public final class PlanCache {
    /** A longer statement is most likely a batch of values that never comes again. */
    public static final int MAX_STATEMENT_LENGTH = 8 * 1024;

    private static final long CAPACITY_BYTES = 16 << 20;
    /** A rough cost of a plan, its tree and its text. */
    private static final int BYTES_PER_CHARACTER = 40;

    /** {@code statement} is text, or the key of a {@link Shape}. */
    private record Key(
            Object statement,
            Catalog catalog,
            @Nullable String keyspace,
            TabletType tabletType,
            PlannerKind planner,
            Store store,
            ColumnCatalog columns,
            Map<String, String> variables) {
        Key(Object statement, PlanContext context, Map<String, String> variables) {
            this(
                    statement,
                    context.catalog(),
                    context.keyspace(),
                    context.tabletType(),
                    context.planner(),
                    context.store(),
                    context.columns(),
                    variables);
        }
    }

    /** {@code plan} is a {@link Plan} or a {@link PlanTemplate}. */
    private record Entry(Object plan, int weight) {}

    /** Upkeep runs on the caller's thread, which is cheaper than waking another. */
    private final Cache<Key, Entry> plans = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CAPACITY_BYTES)
            .weigher((Key _, Entry entry) -> entry.weight())
            .recordStats()
            .build();

    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();

    /** Planning may wait for a server, so it runs outside the cache's locks.  */
    public Plan get(ParsedStatement typed, PlanContext context, Map<String, String> variables, Supplier<Plan> planner) {
        Statement statement = typed.statement();
        String sql = typed.sql();
        Shape shape = typed.shape();
        Key shapeKey = shape == null ? null : new Key(shape.key(), context, variables);
        if (shape != null
                && shapeKey != null
                && plans.getIfPresent(shapeKey) instanceof Entry(PlanTemplate template, int _)
                && template.bind(statement, shape, sql, context) instanceof Plan bound) {
            hits.increment();
            return bound;
        }
        Key key = new Key(sql, context, variables);
        if (plans.getIfPresent(key) instanceof Entry(Plan known, int _)) {
            hits.increment();
            return known;
        }
        misses.increment();
        Plan plan = planner.get();
        int weight = BYTES_PER_CHARACTER * sql.length()
                + variables.values().stream().mapToInt(String::length).sum();
        plans.put(key, new Entry(plan, weight));
        if (shape != null
                && shapeKey != null
                && PlanTemplate.of(statement, shape, plan, context) instanceof PlanTemplate template) {
            plans.put(shapeKey, new Entry(template, weight));
        }
        return plan;
    }

    public Map<String, Object> debugVars() {
        return Map.of(
                "QueryPlanCacheLength", plans.estimatedSize(),
                "QueryPlanCacheSize",
                        plans.policy().eviction().orElseThrow().weightedSize().orElseThrow(),
                "QueryPlanCacheCapacity", CAPACITY_BYTES,
                "QueryPlanCacheHits", hits.sum(),
                "QueryPlanCacheMisses", misses.sum(),
                "QueryPlanCacheEvictions", plans.stats().evictionCount());
    }
}
