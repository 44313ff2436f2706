package org.shardscope.app.collation.migration;

/** One row in one unique key. */
final class KeyEntry {
    private final byte[] key;
    private final long presentHash;
    private final int shard;
    private final byte[] cells;

    KeyEntry(byte[] key, long presentHash, int shard, byte[] cells) {
        this.key = key;
        this.presentHash = presentHash;
        this.shard = shard;
        this.cells = cells;
    }

    /** The key's number, and then bytes that are equal exactly when the rows would be equal in it. */
    byte[] key() {
        return key;
    }

    /** Equal for rows that are equal in the key already, as rows on different shards can be. */
    long presentHash() {
        return presentHash;
    }

    int shard() {
        return shard;
    }

    /** What a report shows of the row, packed by {@link CellCodec}. */
    byte[] cells() {
        return cells;
    }
}
