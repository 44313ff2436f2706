package org.shardscope.engine.gateway.shard;

/** What is fixed when a transaction begins. */
public record TransactionOptions(TransactionMode mode, Isolation isolation, boolean readOnly) {
    public static final TransactionOptions DEFAULT =
            new TransactionOptions(TransactionMode.TWOPC, Isolation.REPEATABLE_READ, false);

    public TransactionOptions withMode(TransactionMode changed) {
        return new TransactionOptions(changed, isolation, readOnly);
    }

    public TransactionOptions withIsolation(Isolation changed) {
        return new TransactionOptions(mode, changed, readOnly);
    }

    public TransactionOptions withReadOnly(boolean changed) {
        return new TransactionOptions(mode, isolation, changed);
    }
}
