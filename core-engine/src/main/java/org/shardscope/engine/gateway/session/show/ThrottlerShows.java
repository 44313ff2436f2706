package org.shardscope.engine.gateway.session.show;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.shardscope.client.throttler.CheckResult;
import org.shardscope.client.throttler.KeyspaceThrottler;
import org.shardscope.client.throttler.Metric;
import org.shardscope.client.throttler.Scope;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.engine.gateway.shard.ServedTablet;
import org.shardscope.engine.gateway.shard.ServedTablets;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.Throttler;
import org.shardscope.engine.wire.Results;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** The SHOW statements about throttlers, in vtgate's shapes. */
public final class ThrottlerShows {
    private static final DateTimeFormatter EXPIRY =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss").withZone(ZoneOffset.UTC);

    private ThrottlerShows() {}

    public static RowStream status(ServedTablets tablets, String keyspace) {
        return Results.table(
                primaries(tablets, keyspace).map(primary -> {
                    ThrottlerConfig config = primary.throttler().status().config();
                    return Row.ofText(
                            primary.spec().shard().name(),
                            config.enabled() ? "1" : "0",
                            CheckResult.plain(config.defaultThreshold()),
                            config.customQuery().isEmpty() ? Throttler.LAG_QUERY : config.customQuery());
                }),
                "shard",
                "enabled",
                "threshold",
                "query");
    }

    /** As in Vitess, each shard lists the rules again. */
    public static RowStream apps(ServedTablets tablets, String keyspace) {
        return Results.table(
                primaries(tablets, keyspace)
                        .flatMap(primary -> primary.throttler().status().rules().entrySet().stream())
                        .map(rule -> Row.ofText(
                                rule.getKey(),
                                EXPIRY.format(rule.getValue().expires()),
                                CheckResult.plain(rule.getValue().ratio()))),
                "app",
                "expire_at",
                "ratio");
    }

    /** The ThrottlerStatus cell of SHOW VITESS_REPLICATION_STATUS. */
    static String ownLag(ServedTablet served) {
        return managed(served)
                .map(tablet -> tablet.throttler()
                        .check(KeyspaceThrottler.DEFAULT_APP, Optional.of(Scope.SELF), List.of(Metric.DEFAULT))
                        .decisive())
                .map(verdict -> JsonNodeFactory.instance
                        .objectNode()
                        .put("state", "")
                        .put("load", verdict.value())
                        .put("message", verdict.message())
                        .toString())
                .orElse("{}");
    }

    private static Stream<LocalTablet> primaries(ServedTablets tablets, String keyspace) {
        return tablets.primaries().stream()
                .filter(served -> served.shard().keyspace().equals(keyspace))
                .flatMap(served -> managed(served).stream());
    }

    /** Empty for a server that no tablet manages. */
    static Optional<LocalTablet> managed(ServedTablet served) {
        return Stream.ofNullable(served.group())
                .flatMap(group -> group.tablets().stream())
                .filter(tablet -> tablet.queryService().equals(served.queries()))
                .findFirst();
    }
}
