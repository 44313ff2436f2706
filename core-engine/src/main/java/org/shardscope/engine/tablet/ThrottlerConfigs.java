package org.shardscope.engine.tablet;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.shardscope.client.support.JsonStore;
import org.shardscope.client.throttler.AppRule;
import org.shardscope.client.throttler.AppRules;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.engine.service.EngineException;
import org.shardscope.engine.service.FileWork;

/** Every keyspace's throttler settings, in a file. A change holds for all tablets once it is stored. */
public final class ThrottlerConfigs {
    private static final JsonStore<Content> STORE = JsonStore.of("shardscopeThrottler", 1, Content.class)
            .mappedBy(new ObjectMapper()
                    .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
                    .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES));

    private static final String REMEDY = " Restore it, or delete it to reset the throttler.";

    private record Content(Map<String, StoredConfig> keyspaces) {}

    private record StoredRule(double ratio, String expiresAt, boolean exempt) {}

    private record StoredConfig(
            boolean enabled,
            double threshold,
            String customQuery,
            Map<String, Double> metricThresholds,
            Map<String, StoredRule> throttledApps,
            Map<String, List<String>> appCheckedMetrics) {
        static StoredConfig of(ThrottlerConfig config) {
            Map<String, StoredRule> rules = new TreeMap<>();
            config.rules()
                    .byApp()
                    .forEach((app, rule) -> rules.put(
                            app, new StoredRule(rule.ratio(), rule.expires().toString(), rule.exempt())));
            return new StoredConfig(
                    config.enabled(),
                    config.threshold(),
                    config.customQuery(),
                    new TreeMap<>(config.metricThresholds()),
                    rules,
                    new TreeMap<>(config.appMetrics()));
        }

        ThrottlerConfig toConfig() {
            Map<String, AppRule> rules = new TreeMap<>();
            throttledApps.forEach((app, rule) ->
                    rules.put(app, new AppRule(app, rule.ratio(), Instant.parse(rule.expiresAt()), rule.exempt())));
            return new ThrottlerConfig(
                    enabled, threshold, customQuery, metricThresholds, new AppRules(rules), appCheckedMetrics);
        }
    }

    private final Path file;
    private volatile Map<String, ThrottlerConfig> byKeyspace;

    /** The file need not exist. */
    public ThrottlerConfigs(Path file) {
        this.file = file;
        byKeyspace = read(file);
    }

    private static Map<String, ThrottlerConfig> read(Path file) {
        try {
            Map<String, ThrottlerConfig> configs = new TreeMap<>();
            STORE.read(file)
                    .ifPresent(content -> content.keyspaces()
                            .forEach((keyspace, stored) -> configs.put(keyspace, stored.toConfig())));
            return configs;
        } catch (JsonStore.UnreadableException e) {
            throw new EngineException(e.getMessage() + (e.flaw() == JsonStore.Flaw.NEWER ? "" : REMEDY), e);
        } catch (DateTimeException e) {
            throw new EngineException(file + " is damaged." + REMEDY, e);
        } catch (IOException e) {
            throw new EngineException("Cannot read " + file + ": " + e.getMessage(), e);
        }
    }

    public ThrottlerConfig of(String keyspace) {
        return byKeyspace.getOrDefault(keyspace, ThrottlerConfig.DEFAULT);
    }

    public synchronized void keepOnly(List<String> keyspaces) {
        for (String stored : byKeyspace.keySet()) {
            if (!keyspaces.contains(stored)) {
                update(stored, _ -> ThrottlerConfig.DEFAULT);
            }
        }
    }

    /** Changes nothing if {@code change} throws or the file cannot be written. */
    public synchronized void update(String keyspace, UnaryOperator<ThrottlerConfig> change) {
        Map<String, ThrottlerConfig> changed = new TreeMap<>(byKeyspace);
        changed.put(keyspace, change.apply(of(keyspace)));
        changed.values().removeIf(ThrottlerConfig.DEFAULT::equals);
        Map<String, StoredConfig> stored = new TreeMap<>();
        changed.forEach((name, config) -> stored.put(name, StoredConfig.of(config)));
        FileWork.perform("write " + file, () -> STORE.write(file, new Content(stored)));
        byKeyspace = changed;
    }
}
