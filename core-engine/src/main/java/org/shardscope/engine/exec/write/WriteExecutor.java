package org.shardscope.engine.exec.write;

import java.util.List;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.exec.read.Materializer;
import org.shardscope.engine.exec.read.ShardResolver;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.plan.write.FixedWrite;
import org.shardscope.engine.plan.write.InsertPlan;
import org.shardscope.engine.plan.write.KeyedWrite;
import org.shardscope.engine.plan.write.NextValuesPlan;
import org.shardscope.engine.plan.write.RoutedWrite;
import org.shardscope.engine.plan.write.WritePlan;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ColumnType;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/** Runs write plans. One serves all of a gateway's sessions, since ids are handed out here. */
public final class WriteExecutor {
    private final Sequences sequences = new Sequences();
    private final NativeCounters counters = new NativeCounters();

    private final IdsInFlight ids = new IdsInFlight();

    /** If it throws, no shard keeps any part of the statement. */
    public Reply execute(WritePlan plan, ShardSession session) {
        return switch (plan) {
            case RoutedWrite write ->
                write.routing().lookup() == null
                        ? routed(write, session)
                        : session.atomically(() -> routed(write, session));
            case FixedWrite write -> fixed(write, session);
            case InsertPlan insert ->
                new InsertRunner(insert, WriteScope.of(session, ids), new AutoIds(insert, sequences, counters, session))
                        .run();
            case KeyedWrite write -> keyed(write, session);
            case NextValuesPlan next ->
                RowStream.of(
                        List.of(ColumnDefinition.computed("nextval", ColumnType.BIGINT)),
                        List.of(Row.ofText(Long.toString(
                                sequences.reserve(next.sequence(), next.count(), next.catalog(), session)))));
        };
    }

    private Ok routed(RoutedWrite write, ShardSession session) {
        forgetIfSequence(write.table());
        List<ShardId> found = ShardResolver.resolve(write.routing(), write.catalog(), session, true);
        // Even where no row can match, one server checks the statement and words the reply.
        List<ShardId> shards = found.isEmpty() ? write.table().shards().subList(0, 1) : found;
        if (shards.size() == 1) {
            return ShardCalls.write(session, shards.getFirst(), write.sql());
        }
        if (write.routing().isSingleShard()) {
            throw SqlError.general("A unique vindex of %s maps one value to several shards".formatted(write.table()));
        }
        session.coordinate(shards);
        ReplyTally tally = new ReplyTally(write.verb());
        session.atomically(() -> session.write(ShardCalls.toEach(shards, write.sql())))
                .forEach(tally::add);
        return tally.reply();
    }

    private Reply fixed(FixedWrite write, ShardSession session) {
        forgetIfSequence(write.table());
        List<ShardQuery> queries = write.queries().stream()
                .map(query -> new ShardQuery(query.shard(), query.sql()))
                .toList();
        if (queries.size() == 1) {
            return session.writeReturning(queries).getFirst();
        }
        session.coordinate(queries.stream().map(ShardQuery::shard).toList());
        return session.atomically(() -> ShardCalls.writeCopies(session, queries));
    }

    private Ok keyed(KeyedWrite write, ShardSession session) {
        if (!write.safe() && session.safeUpdates()) {
            throw new SqlError(
                    ErrorCode.UNSAFE_UPDATE,
                    "You are using safe update mode and you tried to update a table without a WHERE that uses a KEY column");
        }
        write.changes().forEach(change -> forgetIfSequence(change.target().table()));
        // A server that holds a table and all its relatives keeps their keys best, as it also runs their triggers.
        boolean keys = write.changes().stream()
                .map(KeyedWrite.Change::target)
                .anyMatch(table -> !table.foreignKeys().isEmpty()
                        && !(table.inOnePlace() && table.foreignKeys().shardsCanWrite()));
        return WriteScope.of(session, ids)
                .keepingForeignKeys(
                        keys,
                        scope -> session.atomically(() -> {
                            ReplyTally tally =
                                    new ReplyTally(write.changes().getFirst().verb());
                            write.changes().forEach(change -> ShardCalls.coordinate(session, change.target()));
                            try (RowStream input = Materializer.execute(write.input(), session)) {
                                if (write.changes().size() == 1) {
                                    new ChangeRunner(write.changes().getFirst(), session)
                                            .run(input, write.joined(), write.quota(), scope, tally);
                                } else {
                                    List<Row> rows = input.toList();
                                    for (KeyedWrite.Change change : write.changes()) {
                                        new ChangeRunner(change, session)
                                                .run(
                                                        RowStream.of(input.columns(), rows),
                                                        true,
                                                        write.quota(),
                                                        scope,
                                                        tally);
                                    }
                                }
                            }
                            return tally.reply();
                        }));
    }

    public UnseenIds expectUnseenIds() {
        return sequences.expectUnseenIds();
    }

    /** A client that sets {@code next_id} expects the next id to be that one. */
    private void forgetIfSequence(Table table) {
        if (table.kind() == Table.Kind.SEQUENCE) {
            sequences.forget(table);
        }
    }
}
