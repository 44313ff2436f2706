package org.shardscope.engine.gateway.session;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.gateway.session.cache.ParsedStatement;
import org.shardscope.engine.sql.AlterVSchema;
import org.shardscope.engine.sql.LoadData;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Reply;

/** Hands each kind of statement to the part of the session that runs it. */
final class StatementDispatcher {
    private final SessionState session;
    private final DataStatements data;
    private final SessionQueries queries;

    StatementDispatcher(SessionState session) {
        this.session = session;
        data = new DataStatements(session);
        queries = new SessionQueries(session, data);
    }

    Reply run(Statement statement, @Nullable ParsedStatement text) {
        data.refuseAsVitess(statement, text == null ? null : text.sql());
        boolean mayHaveHints =
                !session.dialect.isMariaDb() && (text == null || text.sql().contains("/*+"));
        Statement plain = mayHaveHints ? new StatementVariables(session).applyHints(statement) : statement;
        return dispatch(plain, plain.equals(statement) ? text : null);
    }

    private Reply dispatch(Statement statement, @Nullable ParsedStatement text) {
        return switch (statement) {
            case Query query -> queries.run(query, text);
            case Statement.Insert _,
                    Statement.Update _,
                    Statement.Delete _,
                    Statement.NextValues _,
                    Statement.Vexplain _ -> data.run(statement, text);
            case Statement.WithVariables scoped -> {
                new StatementVariables(session).apply(scoped.settings(), queries);
                yield dispatch(scoped.statement(), null);
            }
            case Statement.Explain explain -> data.explain(explain);
            case Statement.Show show when Shows.readsDiagnostics(show) -> new Shows(session).show(show);
            case Statement.Show show -> queries.counted(new Shows(session).show(show));
            case Statement.Describe describe -> new Shows(session).describe(describe);
            case Statement.Ddl ddl -> new SchemaStatements(session).ddl(ddl);
            case Statement.Maintenance maintenance -> new SchemaStatements(session).maintain(maintenance);
            case Statement.AlterMigration alter -> new SchemaStatements(session).alterMigration(alter);
            case AlterVSchema alter -> new KeyspaceStatements(session).alterVSchema(alter);
            case LoadData load -> new DataLoad(session, data, load).run();
            case Statement.Prepare prepare -> new NamedStatements(session, queries).prepare(prepare);
            case Statement.Execute execute -> {
                Statement bound = new NamedStatements(session, queries).bind(execute);
                session.services.checks().judge(session, Printer.print(bound), bound);
                yield run(bound, null);
            }
            case Statement.Deallocate named -> new NamedStatements(session, queries).deallocate(named.name());
            case Statement.Other other
            when other.keyword().equals("analyze") && session.dialect.isMariaDb() -> data.analyze(other.text());
            case Statement.Other other ->
                throw SqlError.unsupported(
                        switch (other.keyword()) {
                            case "execute" -> "EXECUTE IMMEDIATE";
                            case "load" -> "any LOAD but LOAD DATA LOCAL";
                            default -> other.keyword().toUpperCase(Locale.ROOT) + " statements";
                        });
            case Statement.CallProcedure _ ->
                throw SqlError.unsupported("stored procedures, which would each see one shard");
            case Statement.Do action -> done(() -> queries.evaluate(action.expressions()));
            case Statement.SetVariables set -> done(() -> new SetStatement(session, queries).run(set));
            case Statement.Use use -> done(() -> session.use(use.target()));
            case Statement.Kill kill -> done(() -> kill(kill));
            case Statement.SetTransaction set -> done(() -> TransactionControl.setTransaction(set, session));
            case Statement.Begin begin -> done(() -> TransactionControl.begin(begin, session));
            case Statement.Commit end -> done(() -> TransactionControl.end(true, end.chain(), end.release(), session));
            case Statement.Rollback end ->
                done(() -> TransactionControl.end(false, end.chain(), end.release(), session));
            case Statement.Savepoint savepoint -> done(() -> TransactionControl.savepoint(savepoint.name(), session));
            case Statement.RollbackTo savepoint -> done(() -> session.link.rollBackTo(savepoint.name()));
            case Statement.Release savepoint -> done(() -> session.link.release(savepoint.name()));
            case Statement.LockTables lock -> done(() -> TransactionControl.lockTables(lock, session));
            case Statement.UnlockTables _ -> done(() -> TransactionControl.unlockTables(session));
        };
    }

    private void kill(Statement.Kill kill) {
        String id = requireNonNullElse(
                queries.evaluate(List.of(kill.connectionId()))
                        .toList()
                        .getFirst()
                        .text(0),
                "0");
        if (!id.matches("\\d{1,18}")) {
            throw new SqlError(ErrorCode.UNKNOWN_THREAD, "Unknown thread id: " + id);
        }
        session.services.sessions().kill(Long.parseLong(id), kill.queryOnly());
        session.link.checkInterrupt();
    }

    private static Ok done(Runnable action) {
        action.run();
        return Ok.EMPTY;
    }
}
