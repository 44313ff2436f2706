package org.shardscope.app.monitor.series;

import java.util.Comparator;
import org.shardscope.client.topology.Shard;

/** What a figure is about: the cluster, a keyspace, a shard or a tablet. The names below its level are empty. */
public record Subject(String keyspace, String shard, String tablet) implements Comparable<Subject> {
    public static final Subject CLUSTER = new Subject("", "", "");

    private static final Comparator<Subject> ORDER = Comparator.comparing(Subject::keyspace)
            .thenComparing(Subject::shard)
            .thenComparing(Subject::tablet);

    public enum Depth {
        CLUSTER,
        KEYSPACE,
        SHARD,
        TABLET;

        public Depth above() {
            return switch (this) {
                case CLUSTER, KEYSPACE -> CLUSTER;
                case SHARD -> KEYSPACE;
                case TABLET -> SHARD;
            };
        }
    }

    public static Subject ofKeyspace(String keyspace) {
        return new Subject(keyspace, "", "");
    }

    public static Subject of(Shard shard) {
        return new Subject(shard.keyspace(), shard.name(), "");
    }

    public Subject withTablet(String alias) {
        return new Subject(keyspace, shard, alias);
    }

    public Depth depth() {
        if (!tablet.isEmpty()) {
            return Depth.TABLET;
        }
        return !shard.isEmpty() ? Depth.SHARD : keyspace.isEmpty() ? Depth.CLUSTER : Depth.KEYSPACE;
    }

    /** This subject's ancestor at that depth, or itself if it lies no deeper. */
    public Subject upTo(Depth depth) {
        return switch (depth) {
            case CLUSTER -> CLUSTER;
            case KEYSPACE -> ofKeyspace(keyspace);
            case SHARD -> withTablet("");
            case TABLET -> this;
        };
    }

    public Subject parent() {
        return upTo(depth().above());
    }

    /** A subject contains itself. */
    public boolean contains(Subject other) {
        return other.upTo(depth()).equals(this);
    }

    public String name() {
        return switch (depth()) {
            case CLUSTER -> "All";
            case KEYSPACE -> keyspace;
            case SHARD -> keyspace + "/" + shard;
            case TABLET -> tablet;
        };
    }

    @Override
    public int compareTo(Subject other) {
        return ORDER.compare(this, other);
    }
}
