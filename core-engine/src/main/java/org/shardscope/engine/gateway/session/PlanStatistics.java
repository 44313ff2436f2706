package org.shardscope.engine.gateway.session;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.gateway.session.cache.ParsedStatement;
import org.shardscope.engine.sql.Fingerprint;

/** What each kind of statement has cost, for /debug/query_plans. Statements that differ only in values are one kind. */
final class PlanStatistics {
    /** When it is full, the kinds that run least often go. */
    private static final int MAX_KINDS = 2000;

    private static final int MAX_TEXT_LENGTH = 4096;

    private record Kind(Target target, String fingerprint) {}

    /** {@code basis} is all that the plan depended on besides its statement. */
    private record Described(Object basis, Map<String, Object> fields) {}

    /** One kind's counters. */
    static final class Counts {
        final LongAdder executions = new LongAdder();
        final LongAdder nanos = new LongAdder();
        final LongAdder shardQueries = new LongAdder();
        final LongAdder rowsAffected = new LongAdder();
        final LongAdder rowsReturned = new LongAdder();
        final LongAdder errors = new LongAdder();
        private volatile Described described = new Described("", Map.of());
    }

    private final Cache<Kind, Counts> kinds =
            Caffeine.newBuilder().executor(Runnable::run).maximumSize(MAX_KINDS).build();

    /** The plan is described only for a new kind, and again when the schema, the VSchema or the planner changes. */
    Counts of(ParsedStatement statement, SessionState session, Supplier<Map<String, Object>> description) {
        String text = statement.fingerprint(session.dialect);
        Kind kind = new Kind(
                session.target,
                text.length() > MAX_TEXT_LENGTH ? text.substring(0, MAX_TEXT_LENGTH) + " [TRUNCATED]" : text);
        Counts counts = kinds.get(kind, _ -> new Counts());
        Object basis = Map.entry(session.catalog(), session.planner);
        if (!counts.described.basis().equals(basis)) {
            counts.described = new Described(basis, description.get());
        }
        return counts;
    }

    /** By statement text, as vtgate has it from version 18. A counter that is zero is left out. */
    Map<String, Object> snapshot() {
        Map<String, Object> plans = new TreeMap<>();
        kinds.asMap().forEach((kind, counts) -> {
            String text = Fingerprint.numbered(kind.fingerprint());
            Map<String, Object> plan = new LinkedHashMap<>(counts.described.fields());
            plan.put("Original", text);
            plan.put("ExecCount", counts.executions.sum());
            plan.put("ExecTime", counts.nanos.sum());
            plan.put("ShardQueries", counts.shardQueries.sum());
            plan.put("RowsAffected", counts.rowsAffected.sum());
            plan.put("RowsReturned", counts.rowsReturned.sum());
            plan.put("Errors", counts.errors.sum());
            plan.values().removeIf(Long.valueOf(0)::equals);
            if (plan.containsKey("ExecCount")) {
                plans.put(plans.containsKey(text) ? text + " /* " + kind.target() + " */" : text, plan);
            }
        });
        return plans;
    }
}
