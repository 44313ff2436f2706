package org.shardscope.engine.catalog;

/** A shard of a keyspace, by its Vitess name: {@code -80}, or {@code 0} when the keyspace is unsharded. */
public record ShardId(String keyspace, String name) {
    @Override
    public String toString() {
        return keyspace + "/" + name;
    }
}
