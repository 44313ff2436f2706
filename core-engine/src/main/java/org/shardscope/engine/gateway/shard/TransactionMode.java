package org.shardscope.engine.gateway.shard;

/** What a transaction that reaches several shards does, as Vitess's {@code transaction_mode} names it. */
public enum TransactionMode {
    /** The second shard is an error. */
    SINGLE,
    /** The shards commit one after another, so a failure can leave some of them committed. */
    MULTI,
    /** All shards commit, or none does. */
    TWOPC
}
