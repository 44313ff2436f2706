package org.shardscope.engine.gateway.session.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.topology.TabletType;
import org.shardscope.engine.catalog.Catalog;
import org.shardscope.engine.plan.Plan;
import org.shardscope.engine.plan.PlanTemplate;
import org.shardscope.engine.plan.Shape;
import org.shardscope.engine.plan.context.ColumnCatalog;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.context.Store;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ColumnDefinition;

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

    private static final int BYTES_PER_COLUMN = 300;
    private static final Duration ESTIMATE_LIFE = Duration.ofSeconds(1);

    /** {@code statement} is text, the key of a {@link Shape}, or a question to a keyspace. */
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

    private final Cache<Key, List<ColumnDefinition>> descriptions = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(CAPACITY_BYTES / 4)
            .weigher((Key key, List<ColumnDefinition> columns) ->
                    key.statement().toString().length() + BYTES_PER_COLUMN * (1 + columns.size()))
            .build();

    private final Cache<Key, Long> estimates = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumSize(1_000)
            .expireAfterWrite(ESTIMATE_LIFE)
            .build();

    private final LongAdder hits = new LongAdder();
    private final LongAdder misses = new LongAdder();

    /** Planning may wait for a server, so it runs outside the cache's locks.  */
    public Plan get(
            ParsedStatement typed,
            PlanContext context,
            Map<String, String> variables,
            Function<PlanContext, Plan> planner) {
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
        Plan plan = planner.apply(
                context.describer() instanceof Describer server
                        ? context.withDescriber(remembering(server, context, variables))
                        : context);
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

    /** Statements that differ in their values need plans of their own, but ask the servers mostly the same. */
    private Describer remembering(Describer server, PlanContext context, Map<String, String> variables) {
        return new Describer() {
            @Override
            public List<ColumnDefinition> describe(String keyspace, String sql) {
                return recall(descriptions, keyspace, sql, () -> List.copyOf(server.describe(keyspace, sql)));
            }

            @Override
            public long estimateRows(String keyspace, String sql) {
                return recall(estimates, keyspace, sql, () -> server.estimateRows(keyspace, sql));
            }

            private <T> T recall(Cache<Key, T> answers, String keyspace, String sql, Supplier<T> question) {
                Key key = new Key(List.of(keyspace, sql), context, variables);
                T answer = answers.getIfPresent(key);
                if (answer == null) {
                    answer = question.get();
                    answers.put(key, answer);
                }
                return answer;
            }
        };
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
