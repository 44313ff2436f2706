package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNull;

import java.util.function.UnaryOperator;
import org.shardscope.engine.gateway.session.cache.StatementFacts;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Results;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Statements that leave something in a server's session: {@code @v := x}, LAST_INSERT_ID(x) and named locks. They run
 * where no other client can meet what they leave, and so may use no table.
 */
final class SideEffects {
    private final SessionState session;

    SideEffects(SessionState session) {
        this.session = session;
    }

    Reply run(Statement statement, StatementFacts facts) {
        if (!facts.tables.isEmpty() || statement instanceof Statement.Vexplain) {
            throw SqlError.unsupported(
                    describe(facts) + " in a statement on tables, whose rows are on several servers");
        }
        if ((facts.usesNamedLocks && (facts.setsInsertId || !facts.assignedVariables.isEmpty()))
                || (facts.setsInsertId && facts.readsInsertId)) {
            throw SqlError.unsupported(describe(facts) + " together with another use of the session's state");
        }
        String sql = Printer.print(statement);
        if (facts.usesNamedLocks) {
            return session.link.onLockConnection(sql, session.diagnostics);
        }
        return session.link.askAside(session.anyKeyspace(), connection -> {
            ServerConnection server = connection.server();
            try {
                server.update("SET last_insert_id = " + Long.toUnsignedString(session.lastInsertId));
                Reply reply = Results.edit(server.execute(sql), UnaryOperator.identity());
                session.diagnostics.collect(server);
                UserVariables.assign(
                        UserVariables.read(facts.assignedVariables, server::execute, session.services.server()),
                        session);
                session.lastInsertId = Long.parseUnsignedLong(requireNonNull(
                        server.query("SELECT LAST_INSERT_ID()").getFirst().text(0)));
                return reply;
            } finally {
                connection.reset();
            }
        });
    }

    private static String describe(StatementFacts facts) {
        return facts.usesNamedLocks
                ? "named locks such as GET_LOCK()"
                : facts.setsInsertId ? "LAST_INSERT_ID(expr)" : "assigning a variable with :=";
    }
}
