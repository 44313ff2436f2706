package org.shardscope.app.incidents.sampling;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.shardscope.app.incidents.statement.StatementNamer;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.ClusterException;
import org.shardscope.client.admin.activity.DigestReader;
import org.shardscope.client.admin.activity.WatchedServer;

/** Which statement each digest stands for. A text is fetched once for all servers. Thread-safe. */
final class DigestNames {
    private static final int MOST = 50_000;

    private record Digest(String database, String digest) {}

    /** Entries expire so that a statement's tag is read again. */
    private final Cache<Digest, StatementNamer.Named> known = Caffeine.newBuilder()
            .maximumSize(MOST)
            .expireAfterWrite(Duration.ofHours(1))
            .build();

    /** Without housekeeping. */
    List<ServerTotals.Executed> name(WatchedServer server, Subject subject, List<DigestReader.DigestDelta> deltas)
            throws ClusterException {
        List<String> unknown = deltas.stream()
                .filter(delta -> !delta.digest().isEmpty()
                        && known.getIfPresent(key(subject, delta.schema(), delta.digest())) == null)
                .map(DigestReader.DigestDelta::digest)
                .distinct()
                .toList();
        server.digestTexts(
                unknown,
                text -> known.put(
                        key(subject, text.schema(), text.digest()),
                        StatementNamer.name(
                                database(subject, text.schema()),
                                text.sample(),
                                text.text(),
                                !subject.keyspace().isEmpty())));
        List<ServerTotals.Executed> executed = new ArrayList<>();
        for (DigestReader.DigestDelta delta : deltas) {
            StatementNamer.Named named = known.getIfPresent(key(subject, delta.schema(), delta.digest()));
            // A tablet's clients always have its database selected.
            boolean tabletsOwn = !subject.keyspace().isEmpty()
                    && !delta.digest().isEmpty()
                    && (delta.schema().isEmpty() || delta.schema().equals("_vt"));
            if (!tabletsOwn && (named == null || !named.housekeeping())) {
                executed.add(
                        new ServerTotals.Executed(named == null ? WatchedStatement.OTHERS : named.statement(), delta));
            }
        }
        return executed;
    }

    private static Digest key(Subject server, String schema, String digest) {
        return new Digest(database(server, schema), digest);
    }

    /** A keyspace's database may have another name on each tablet. */
    static String database(Subject server, String schema) {
        return server.keyspace().isEmpty() ? schema : server.keyspace();
    }
}
