package org.shardscope.engine.control.message;

import com.google.protobuf.ByteString;
import io.vitess.proto.Topodata;
import java.time.Instant;
import logutil.Logutil;
import org.shardscope.client.throttler.ThrottlerConfig;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.service.Loopback;
import org.shardscope.engine.tablet.LocalTablet;
import org.shardscope.engine.tablet.TabletAlias;
import org.shardscope.engine.tablet.replicaset.ReplicaSet;
import org.shardscope.engine.tablet.replicaset.TabletSettings;
import vtctldata.Vtctldata;
import vttime.Vttime;

/** Keyspaces, shards and tablets as Vitess's messages. */
public final class TopologyMessages {
    private TopologyMessages() {}

    public static Vtctldata.Keyspace keyspace(String name, ThrottlerConfig throttling, boolean semiSync) {
        return Vtctldata.Keyspace.newBuilder()
                .setName(name)
                .setKeyspace(Topodata.Keyspace.newBuilder()
                        .setDurabilityPolicy(semiSync ? "semi_sync" : "none")
                        .setSidecarDbName(TabletSettings.SIDECAR)
                        .setThrottlerConfig(ThrottlerMessages.config(throttling)))
                .build();
    }

    public static Vtctldata.Shard shard(ReplicaSet shard, boolean serving) {
        Topodata.Shard.Builder message = Topodata.Shard.newBuilder()
                .setPrimaryAlias(alias(shard.primary()))
                .setPrimaryTermStartTime(time(shard.primarySince()))
                .setIsPrimaryServing(serving);
        if (hasKeyRange(shard.id())) {
            message.setKeyRange(keyRange(shard.id()));
        }
        return Vtctldata.Shard.newBuilder()
                .setKeyspace(shard.id().keyspace())
                .setName(shard.id().name())
                .setShard(message)
                .build();
    }

    public static Topodata.Tablet tablet(ReplicaSet shard, LocalTablet tablet) {
        Topodata.Tablet.Builder message = Topodata.Tablet.newBuilder()
                .setAlias(alias(tablet))
                .setHostname(Loopback.HOST)
                .putPortMap("vt", tablet.httpUri().getPort())
                .setKeyspace(shard.id().keyspace())
                .setShard(shard.id().name())
                .setType(Topodata.TabletType.valueOf(tablet.spec().type().name()))
                .setDbNameOverride(shard.id().keyspace())
                .setMysqlHostname(Loopback.HOST)
                .setMysqlPort(tablet.server().port());
        if (hasKeyRange(shard.id())) {
            message.setKeyRange(keyRange(shard.id()));
        }
        if (tablet.spec().isPrimary()) {
            message.setPrimaryTermStartTime(time(shard.primarySince()));
        }
        return message.build();
    }

    public static Topodata.TabletAlias alias(LocalTablet tablet) {
        return Topodata.TabletAlias.newBuilder()
                .setCell(TabletAlias.CELL)
                .setUid(tablet.spec().alias().uid())
                .build();
    }

    public static Logutil.Event event(String text) {
        return Logutil.Event.newBuilder()
                .setTime(time(Instant.now()))
                .setValue(text)
                .build();
    }

    public static Vttime.Time time(Instant instant) {
        return Vttime.Time.newBuilder()
                .setSeconds(instant.getEpochSecond())
                .setNanoseconds(instant.getNano())
                .build();
    }

    public static boolean hasKeyRange(ShardId shard) {
        return shard.name().contains("-");
    }

    public static Topodata.KeyRange keyRange(ShardId shard) {
        KeyRange range = KeyRange.parse(shard.name());
        return Topodata.KeyRange.newBuilder()
                .setStart(ByteString.copyFrom(range.start()))
                .setEnd(ByteString.copyFrom(range.end()))
                .build();
    }
}
