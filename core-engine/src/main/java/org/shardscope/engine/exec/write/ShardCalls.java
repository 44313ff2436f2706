package org.shardscope.engine.exec.write;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.function.UnaryOperator;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.catalog.ShardId;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.exec.shard.ShardQuery;
import org.shardscope.engine.exec.shard.ShardSession;
import org.shardscope.engine.exec.shard.SideConnection;
import org.shardscope.engine.plan.write.WrittenTable;
import org.shardscope.engine.sql.CreateTable;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Locking;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.RowStream;

/** Small ways to reach a written table's shards. */
final class ShardCalls {
    private ShardCalls() {}

    static Ok write(ShardSession session, ShardId shard, String sql) {
        return session.write(List.of(new ShardQuery(shard, sql))).getFirst();
    }

    /** Every read of a write locks its rows. */
    static RowStream read(ShardSession session, ShardId shard, String sql) {
        return session.read(List.of(new ShardQuery(shard, sql, Locking.ALL))).getFirst();
    }

    static List<ShardQuery> toEach(List<ShardId> shards, String sql) {
        return shards.stream().map(shard -> new ShardQuery(shard, sql)).toList();
    }

    /**
     * Writes to one shard of a sharded table, and otherwise to every copy of the table.
     *
     * @param sql gives the statement for a table's name
     */
    static Ok write(ShardSession session, WrittenTable target, ShardId shard, UnaryOperator<String> sql) {
        if (target.sharded()) {
            return write(session, shard, sql.apply(target.table().name()));
        }
        List<ShardQuery> queries = target.copies().stream()
                .flatMap(copy -> toEach(copy.shards(), sql.apply(copy.name())).stream())
                .toList();
        return writeCopies(session, queries);
    }

    /** Several copies must be written within {@link ShardSession#atomically}. The first speaks for them all. */
    static Ok writeCopies(ShardSession session, List<ShardQuery> queries) {
        Ok reply = session.write(queries.subList(0, 1)).getFirst();
        if (queries.size() > 1) {
            session.quietly(() -> session.write(queries.subList(1, queries.size())));
        }
        return reply;
    }

    /** Makes all of the statement's queries agree on the time. */
    static void coordinate(ShardSession session, WrittenTable target) {
        session.coordinate(
                target.copies().stream().flatMap(copy -> copy.shards().stream()).toList());
    }

    static RowStream rows(Reply reply) {
        return (RowStream) reply;
    }

    static CreateTable definition(SideConnection server, Table table, ServerKind kind) {
        Reply reply = server.execute("show create table " + Printer.identifier(table.name()));
        return CreateTable.shown(requireNonNull(rows(reply).toList().getFirst().text(1)), Dialect.of(kind))
                .orElseThrow(() -> SqlError.general("'%s' is no longer a table".formatted(table.name())));
    }

    /** Whether the session's sql_mode stores a 0 in an AUTO_INCREMENT column rather than generate an id. */
    static boolean keepsZeroIds(ShardSession session, Table table) {
        return setting(session, table, "sql_mode").contains("NO_AUTO_VALUE_ON_ZERO");
    }

    /** The value of one of the session's system variables. */
    static String setting(ShardSession session, Table table, String variable) {
        try (SideConnection server = session.scratch(table.keyspace().name())) {
            String value = rows(server.execute("select @@" + variable))
                    .toList()
                    .getFirst()
                    .text(0);
            return String.valueOf(value);
        }
    }
}
