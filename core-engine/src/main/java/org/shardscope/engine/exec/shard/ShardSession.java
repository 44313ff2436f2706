package org.shardscope.engine.exec.shard;

import java.util.Collection;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.columnar.ColumnStore;
import org.shardscope.engine.plan.context.Describer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.RowStream;

/**
 * How a running statement reaches the shards, with its client's settings and inside its client's transaction.
 *
 * <p>A statement has one connection to each shard, so a shard's stream must be finished or closed before that
 * shard gets another query.
 */
public interface ShardSession {
    /**
     * Announces that the statement will send more than one query, to these shards. They then share one value of
     * {@code NOW()}, and each reads one snapshot that holds all or none of any cross-shard commit.
     */
    void coordinate(Collection<ShardId> shards);

    /** As {@link #coordinate}, for a statement that reads one row of a lookup table, and then one shard without locks. */
    default void coordinateLookup(Collection<ShardId> shards) {
        coordinate(shards);
    }

    /** Sends the queries, at most one for each shard, all at once. If one fails, none is left open. */
    List<RowStream> read(List<ShardQuery> queries);

    /** Sends the writes, at most one for each shard. Outside {@link #atomically} only a single write is allowed. */
    List<Ok> write(List<ShardQuery> queries);

    /** As {@link #write}, for statements that may give rows. */
    List<Reply> writeReturning(List<ShardQuery> queries);

    /** Runs a statement's reads and writes as one unit: if {@code work} throws, no shard keeps any of it, and its warnings go. */
    <T> T atomically(Supplier<T> work);

    /** Runs {@code work} in its own transaction on one primary, committed at once, as a sequence needs. */
    <T> T independently(ShardId shard, Function<SideConnection, T> work);

    /**
     * Opens an unlogged connection to a server of the keyspace, outside any transaction and with the client's
     * settings and the statement's {@code NOW()}, for temporary tables. Closing it drops them.
     */
    SideConnection scratch(String keyspace);

    /**
     * Runs a locking read that must not wait, outside the transaction and with no gap locks, so it holds nothing
     * afterwards. Null if any transaction, even this one, has changed or locked a row that it comes to.
     */
    @Nullable
    RowStream peek(ShardQuery query);

    /** Whether the client has left foreign_key_checks on. */
    boolean checksForeignKeys();

    /**
     * Whether the servers keep foreign keys above InnoDB, as MySQL does from 9.6 on. A new row then needs its parents even
     * if it turns out to be a duplicate, and a REPLACE spares the children of the values that its new row keeps.
     */
    boolean hasKeysAboveInnoDb(String keyspace);

    /** Runs {@code work} with foreign_key_checks off on the shards, for writes whose keys the engine sees to. */
    <T> T withoutForeignKeys(Supplier<T> work);

    /** Gives the client an error that IGNORE has made a warning. */
    void warn(SqlError ignored);

    ColumnStore columns();

    /** For planning more while the statement runs. */
    Describer describer();

    /** Whether the client has turned sql_safe_updates on. */
    boolean safeUpdates();

    IdSteps idSteps();

    /** Makes an id that the engine generated, and a shard has stored, the session's LAST_INSERT_ID(). */
    void noteGeneratedId(long id);

    /** Warns, as the session's sql_mode has it, of a division that the engine did itself. */
    void noteDivisionByZero();

    /** Fails a write in strict mode whose rows were read with a warning, as reading them in the write itself would. */
    void requireCleanInput();

    /** Throws if the client has killed the statement. It is cheap, for loops that go long without a shard. */
    void checkCancelled();

    /** Runs {@code work} and drops its warnings, for SQL that repeats or rehearses what the client asked for. */
    <T> T quietly(Supplier<T> work);
}
