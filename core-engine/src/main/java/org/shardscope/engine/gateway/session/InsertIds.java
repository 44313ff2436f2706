package org.shardscope.engine.gateway.session;

import com.google.common.collect.Iterables;
import java.math.BigInteger;
import java.util.List;
import java.util.function.Supplier;
import org.shardscope.engine.catalog.Table;
import org.shardscope.engine.catalog.schema.Column;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.sql.TableName;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;

/**
 * Follows the ids that a shard generates itself. An OK packet reports an id that the client gave, or that an upsert
 * found, as well as a new one, while LAST_INSERT_ID() takes only the last kind.
 */
final class InsertIds {
    /** What the id in a reply is. */
    private enum Reported {
        NEW,
        OLD,
        EITHER
    }

    private InsertIds() {}

    /** Runs a statement that goes to its shards as it is. The shard is asked for the id only where the reply cannot tell. */
    static Reply follow(Statement statement, StatementFacts facts, SessionState session, Supplier<Reply> work) {
        if (!(statement instanceof Statement.Insert insert) || facts.setsInsertId) {
            return work.get();
        }
        Reported reported = reported(insert, session);
        if (reported == Reported.EITHER) {
            session.link.setRelay(new SideEffects(session, facts.assignedVariables, true));
        }
        Reply reply = work.get();
        if (reported == Reported.NEW && reply instanceof Ok ok && ok.lastInsertId() != 0) {
            session.link.setLastInsertId(ok.lastInsertId());
        }
        return reply;
    }

    private static Reported reported(Statement.Insert insert, SessionState session) {
        TableName name = insert.table().name();
        Table table = session.keyspaceHolding(name)
                .map(keyspace -> session.catalog().keyspace(keyspace).findTable(name.name()))
                .orElse(null);
        if (table == null || !table.columnsComplete()) {
            return Reported.EITHER;
        }
        Column id = table.columns().stream()
                .filter(Column::autoIncrement)
                .findFirst()
                .orElse(null);
        if (id == null) {
            return Reported.OLD;
        }
        List<String> columns = !insert.columns().isEmpty() ? insert.columns() : table.visibleColumnNames();
        int position = Iterables.indexOf(columns, id::isNamed);
        if (position < 0) {
            return insert.onDuplicate().isEmpty() && insert.returning().isEmpty() ? Reported.NEW : Reported.EITHER;
        }
        boolean allGiven = insert.source() instanceof Query.Values values
                && values.rows().stream()
                        .allMatch(row -> position < row.size()
                                && row.get(position) instanceof Literal given
                                && given.kind() == Literal.Kind.INTEGER
                                && new BigInteger(given.value()).signum() != 0);
        return allGiven ? Reported.OLD : Reported.EITHER;
    }
}
