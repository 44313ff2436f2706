package org.shardscope.app.monitor.sampling;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Figures;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.throttler.ThrottlerStatus;

/** Notices changes to the throttlers' settings. One that spreads over a keyspace's shards is told once. */
final class ConfigChanges {
    private static final String THRESHOLD = "threshold ";
    private static final String RULE = "rule ";
    private static final String METRICS = "metrics ";

    private final Map<Subject, Map<String, String>> byShard = new HashMap<>();
    private final Map<Subject, Map<String, String>> told = new HashMap<>();

    private record Seen(ThrottlerStatus.Config config, long time) {}

    private final Map<Subject, Seen> lastSeen = new HashMap<>();

    /** Settings count once two samples agree, since a throttler that has just opened shows its defaults for a moment. */
    List<Event> next(long time, Subject shard, ThrottlerStatus.Config config) {
        Seen last = lastSeen.put(shard, new Seen(config, time));
        return last != null && last.config().equals(config) ? compare(last.time(), shard, config) : List.of();
    }

    private List<Event> compare(long time, Subject shard, ThrottlerStatus.Config config) {
        Map<String, String> settings = settings(config);
        Map<String, String> before = byShard.getOrDefault(shard, settings);
        // A disabled throttler lists no thresholds, though they are still set.
        before.forEach((setting, text) -> {
            if (setting.startsWith(THRESHOLD)) {
                settings.putIfAbsent(setting, text);
            }
        });
        byShard.put(shard, settings);
        if (settings.equals(before)) {
            return List.of();
        }
        Map<String, String> changes = new TreeMap<>(settings);
        changes.entrySet()
                .removeIf(setting -> setting.getValue().equals(before.get(setting.getKey()))
                        || (setting.getKey().startsWith(THRESHOLD) && !before.containsKey(setting.getKey())));
        before.keySet().stream()
                .filter(setting -> !settings.containsKey(setting))
                .forEach(setting -> changes.put(setting, gone(setting)));
        Map<String, String> toldOfKeyspace = told.computeIfAbsent(shard.parent(), _ -> new HashMap<>());
        List<Event> events = new ArrayList<>();
        changes.forEach((setting, text) -> {
            if (!text.equals(toldOfKeyspace.put(setting, text))) {
                events.add(new Event(
                        time, shard.parent(), Event.Kind.CONFIGURATION, shard.keyspace() + ": " + text + "."));
            }
        });
        return events;
    }

    private static Map<String, String> settings(ThrottlerStatus.Config config) {
        Map<String, String> settings = new HashMap<>();
        settings.put("enabled", "the throttler was switched " + (config.enabled() ? "on" : "off"));
        // The query may hold literals, which do not belong in a history file.
        settings.put(
                "query", config.customQuery().isEmpty() ? "the custom query was removed" : "a custom query was set");
        config.thresholds()
                .forEach((metric, threshold) -> settings.put(
                        THRESHOLD + metric,
                        "the threshold of %s became %s".formatted(metric, Figures.plain(threshold))));
        config.rules().forEach(rule -> settings.put(RULE + rule.app(), "a rule " + Figures.rule(rule)));
        config.appMetrics()
                .forEach((app, metrics) -> settings.put(
                        METRICS + app, "%s is now checked on %s".formatted(app, String.join(", ", metrics))));
        return settings;
    }

    private static String gone(String setting) {
        return setting.startsWith(RULE)
                ? "the rule for " + setting.substring(RULE.length()) + " ended"
                : setting.substring(METRICS.length()) + " is checked on the default metric again";
    }
}
