package org.shardscope.engine.plan.vitess;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.plan.context.PlanContext;
import org.shardscope.engine.sql.TableName;

/** The findings for one statement so far, each rule's first. */
final class Forecast {
    final PlanContext context;
    final VitessVersion version;
    private final Map<VitessRule, VitessFinding> findings = new EnumMap<>(VitessRule.class);

    Forecast(PlanContext context, VitessVersion version) {
        this.context = context;
        this.version = version;
    }

    static Set<String> words(String text) {
        return Set.copyOf(List.of(text.strip().split("\\s+", -1)));
    }

    /** {@code parts} fill the gaps in the rule's cause. They hold none of the statement's values. */
    void add(VitessRule rule, Object... parts) {
        findings.computeIfAbsent(rule, _ -> rule.about(parts));
    }

    void addIf(boolean holds, VitessRule rule, Object... parts) {
        if (holds) {
            add(rule, parts);
        }
    }

    Table table(TableName name) {
        return context.catalog()
                .findTable(
                        name.schema() == null ? context.keyspace() : name.schema(), name.name(), context.tabletType());
    }

    /** Whether the named keyspace, or else the session's, is sharded. */
    boolean isSharded(@Nullable String keyspace) {
        String name = keyspace == null ? context.keyspace() : keyspace;
        return name != null && context.catalog().findKeyspace(name) instanceof Keyspace found && found.sharded();
    }

    /** What Vitess refuses has no answer to differ, so then only the refusals count. */
    List<VitessFinding> findings() {
        List<VitessFinding> refusals =
                findings.values().stream().filter(VitessFinding::refused).toList();
        return refusals.isEmpty() ? List.copyOf(findings.values()) : refusals;
    }
}
