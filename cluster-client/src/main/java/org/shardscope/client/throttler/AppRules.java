package org.shardscope.client.throttler;

import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** The rules for apps, by name. An app {@code a:b} obeys the rules for {@code a:b}, {@code a} and {@code b}. */
public record AppRules(Map<String, AppRule> byApp) {
    public static final AppRules NONE = new AppRules(Map.of());

    /** Vitess's own light readers, which are never held up. */
    private static final Set<String> ALWAYS_EXEMPT = Set.of("binlog-watcher", "messager", "schema-tracker");

    /**
     * What the rules make of one app at one moment.
     *
     * @param rule the name of the rule that weighs most, or the app's if none applies
     */
    public record Standing(String rule, boolean exempt, double denialChance) {}

    public AppRules {
        byApp = Collections.unmodifiableMap(new TreeMap<>(byApp));
    }

    /** An app's whole name, and then its parts. */
    static Set<String> namesOf(String app) {
        Set<String> names = new LinkedHashSet<>(List.of(app));
        names.addAll(List.of(app.split(":", 0)));
        return names;
    }

    public static AppRules of(Collection<AppRule> rules) {
        return new AppRules(rules.stream().collect(Collectors.toMap(AppRule::app, rule -> rule)));
    }

    public AppRules with(AppRule rule) {
        Map<String, AppRule> changed = new TreeMap<>(byApp);
        changed.put(rule.app(), rule);
        return new AppRules(changed);
    }

    /** Leaves out the rules that have expired. */
    public AppRules at(Instant moment) {
        Map<String, AppRule> live = new TreeMap<>(byApp);
        live.values().removeIf(rule -> !rule.holdsAt(moment));
        return new AppRules(live);
    }

    public Standing standingOf(String app, Instant moment) {
        if (ALWAYS_EXEMPT.contains(app)) {
            return new Standing(app, true, 0);
        }
        String weightiest = null;
        double highestRatio = -1;
        double passChance = 1;
        for (String name : namesOf(app)) {
            AppRule rule = byApp.get(name);
            if (rule == null || !rule.holdsAt(moment)) {
                continue;
            }
            if (rule.exempt()) {
                return new Standing(name, true, 0);
            }
            passChance *= 1 - Math.clamp(rule.ratio(), 0, 1);
            if (rule.ratio() > highestRatio) {
                highestRatio = rule.ratio();
                weightiest = name;
            }
        }
        AppRule all = byApp.get(AppRule.ALL);
        if (all == null || !all.holdsAt(moment)) {
            return new Standing(weightiest == null ? app : weightiest, false, 1 - passChance);
        }
        return weightiest != null
                ? new Standing(weightiest, all.exempt(), 1 - passChance)
                : new Standing(AppRule.ALL, all.exempt(), all.exempt() ? 0 : Math.clamp(all.ratio(), 0, 1));
    }
}
