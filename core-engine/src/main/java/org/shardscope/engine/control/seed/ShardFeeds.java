package org.shardscope.engine.control.seed;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.control.dump.DumpEntry;
import org.shardscope.engine.control.topology.LocalTopology;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Sends statements straight to the primaries, unlogged and without waiting, so that all shards work at once. It is only
 * for a cluster that has no replicas and no clients yet.
 */
final class ShardFeeds implements AutoCloseable {
    /** What a shard may have under way, and what one transaction holds. */
    private static final int WINDOW = 4 << 20;

    /** Counted for each statement, so that the replies to small ones never fill the socket. */
    private static final int OVERHEAD = 4 << 10;

    private record Sent(String place, int weight, boolean mindsWarnings) {}

    private final class Feed {
        final ServerConnection server;
        final Deque<Sent> underWay = new ArrayDeque<>();
        String settings = "";
        long weightUnderWay;
        long uncommitted;

        Feed(ShardId shard) {
            server = ServerConnection.open(
                    topology.shard(shard).primary().server().address());
            server.update("SET sql_log_bin = 0, autocommit = 0");
            server.update("USE " + Printer.identifier(shard.keyspace()));
        }

        void send(String sql, String place, boolean mindsWarnings) {
            Sent sent = new Sent(place, sql.length() + OVERHEAD, mindsWarnings);
            server.send(sql);
            underWay.add(sent);
            weightUnderWay += sent.weight();
            uncommitted += sent.weight();
        }

        void commit(String place) {
            send("COMMIT", place, false);
            uncommitted = 0;
        }

        void receiveDownTo(long weight) {
            while (weightUnderWay > weight) {
                Sent sent = underWay.remove();
                weightUnderWay -= sent.weight();
                try {
                    if (server.receiveOk().warnings() > 0 && sent.mindsWarnings()) {
                        warned.accept(sent.place());
                    }
                } catch (SqlError e) {
                    throw DumpEntry.failure(sent.place(), e);
                }
            }
        }
    }

    private final LocalTopology topology;
    private final Consumer<String> warned;
    private final Map<ShardId, Feed> feeds = new HashMap<>();
    private String lastPlace = "";

    /** {@code warned} gets the place of each statement that a server has warned of */
    ShardFeeds(LocalTopology topology, Consumer<String> warned) {
        this.topology = topology;
        this.warned = warned;
    }

    /** Fails if this or an earlier statement has. {@code settings} is a SET under which it is to run. */
    void send(ShardId shard, String sql, String settings, String place, boolean mindsWarnings) {
        Feed feed = feeds.computeIfAbsent(shard, Feed::new);
        lastPlace = place;
        if (!feed.settings.equals(settings)) {
            feed.send(settings, place, false);
            feed.settings = settings;
        }
        feed.send(sql, place, mindsWarnings);
        if (feed.uncommitted > WINDOW) {
            feed.commit(place);
        }
        if (feed.weightUnderWay > WINDOW) {
            feed.receiveDownTo(WINDOW / 2);
        }
    }

    /** Returns once all that was sent is committed. */
    void finish() {
        for (Feed feed : feeds.values()) {
            if (feed.uncommitted > 0) {
                feed.commit(lastPlace);
                feed.server.flush();
            }
        }
        feeds.values().forEach(feed -> feed.receiveDownTo(0));
    }

    @Override
    public void close() {
        feeds.values().forEach(feed -> feed.server.abort());
    }
}
