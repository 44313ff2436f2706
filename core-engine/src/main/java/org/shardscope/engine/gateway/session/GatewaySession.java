package org.shardscope.engine.gateway.session;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.Collation;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.gateway.session.cache.ParsedStatement;
import org.shardscope.engine.gateway.session.charset.ClientCharsets;
import org.shardscope.engine.gateway.session.charset.ServerProfile;
import org.shardscope.engine.gateway.session.input.ClientFiles;
import org.shardscope.engine.gateway.session.input.PreparedSql;
import org.shardscope.engine.gateway.shard.Diagnostics;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.gateway.shard.TransactionOptions;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Directives;
import org.shardscope.engine.sql.MarginComments;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.Ok;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.Reply;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.RowStream;

/**
 * One client's session, over the network or in process. One thread uses it at a time, and reads or closes each result
 * before the next statement.
 */
public final class GatewaySession implements AutoCloseable {
    private final SessionState state;
    private final StatementDispatcher dispatcher;
    private Collation loginCollation;
    private boolean showsDiagnostics;
    private @Nullable Future<?> timeout;

    /** {@code disconnect} is called, on another thread, to end the client's connection. */
    public GatewaySession(GatewayServices services, String host, Runnable disconnect) {
        state = new SessionState(services, host, disconnect);
        dispatcher = new StatementDispatcher(state);
        loginCollation = services.server().defaultCollation();
    }

    /** Starts afresh. As on a server, an unknown collation means the default. */
    public void logIn(int collationId, boolean foundRows, String target) {
        ServerProfile server = state.services.server();
        loginCollation = server.collations().byId(collationId).orElse(server.defaultCollation());
        state.reset(loginCollation, foundRows);
        state.target = Target.NONE;
        state.use(target);
        state.services.sessions().add(state);
    }

    /** Rolls back, and forgets all but the database. */
    public void reset() {
        state.reset(loginCollation, state.link.settings().foundRows());
    }

    /** Lets a statement that is waiting to start give up once its client has gone. */
    public void watchClient(BooleanSupplier hasLeft) {
        state.clientHasLeft = hasLeft;
    }

    /** Says that the client is an application, and not Shardscope itself. */
    public void serveApplication() {
        state.ours = false;
    }

    public void readFilesFrom(ClientFiles files) {
        state.clientFiles = files;
    }

    /** For the engine's own work, which Vitess would do in another way. */
    public void refuseNothingForVitess() {
        state.compatibility = null;
    }

    public int id() {
        return state.id;
    }

    public ClientCharsets charsets() {
        return state.charsets;
    }

    /** What has changed in the session since the last call, as an OK packet lists it. */
    public byte[] takeChanges() {
        return state.changes.take();
    }

    public int warningCount() {
        return showsDiagnostics ? 0 : state.diagnostics.count();
    }

    /** Whether the client has asked for its connection to be closed. */
    public boolean isEnding() {
        return state.ending;
    }

    /** The protocol's status flags. */
    public int status() {
        TransactionOptions open = state.link.openTransaction();
        return (open != null ? Protocol.STATUS_IN_TRANSACTION : 0)
                | (open != null && open.readOnly() ? Protocol.STATUS_IN_READ_ONLY_TRANSACTION : 0)
                | (state.autocommit ? Protocol.STATUS_AUTOCOMMIT : 0)
                | (state.dialect.has(Dialect.Mode.NO_BACKSLASH_ESCAPES) ? Protocol.STATUS_NO_BACKSLASH_ESCAPES : 0);
    }

    /** Cuts a multi-statement query into its statements. */
    public List<String> split(String sql) {
        return sql.indexOf(';') < 0
                ? List.of(sql)
                : Script.split(sql, state.dialect).stream()
                        .map(Script.Piece::text)
                        .toList();
    }

    public PreparedSql prepare(String sql) {
        Statement statement = state.services.checks().read(state, sql, () -> Parser.parse(sql, state.dialect));
        DataStatements data = new DataStatements(state);
        data.refuseAsVitess(statement, sql);
        return data.prepare(statement);
    }

    /** Rows come in their columns' own character sets. */
    public Reply execute(String sql) {
        return execute(sql, () -> {
            ParsedStatement typed =
                    state.services.checks().read(state, sql, () -> state.services.parsed.parse(sql, state.dialect));
            state.services.checks().judge(state, sql, typed.statement());
            return dispatch(typed.statement(), typed);
        });
    }

    /** {@code prepared} is the statement's text before it got its values. */
    public Reply execute(Statement statement, String prepared) {
        state.services.checks().judge(state, prepared, statement);
        return execute(statement);
    }

    public Reply execute(Statement statement) {
        return execute("(prepared statement)", () -> dispatch(statement, null));
    }

    @Override
    public void close() {
        state.services.sessions().remove(state);
        try {
            state.link.close();
        } finally {
            state.tableLocks.close();
        }
    }

    private Reply execute(String shownSql, Supplier<Reply> work) {
        state.link.beginStatement(MarginComments.of(shownSql));
        state.activitySince = System.nanoTime();
        state.runningSql = shownSql;

        state.previousDiagnostics = state.diagnostics;
        state.diagnostics = new Diagnostics();
        try {
            return switch (work.get()) {
                case RowStream rows -> new CountedRows(rows);
                case Ok ok -> {
                    state.meter.gaveOk(end(ok.affectedRows()), ok.affectedRows());
                    yield new Ok(ok.affectedRows(), ok.lastInsertId(), warningCount(), ok.info());
                }
            };
        } catch (RuntimeException | StackOverflowError | OutOfMemoryError e) {
            throw failed(e);
        }
    }

    private Reply dispatch(Statement statement, @Nullable ParsedStatement text) {
        showsDiagnostics = Shows.readsDiagnostics(statement);
        if (showsDiagnostics) {
            state.diagnostics = state.previousDiagnostics;
        }
        startTimeout(statement);
        while (true) {
            try {
                return dispatcher.run(statement, text);
            } catch (SqlError e) {
                if (!state.link.restartsAfter(e)) {
                    throw e;
                }
                if (state.link.openTransaction() == null) {
                    state.tableLocks.endUse();
                }
            }
        }
    }

    private void startTimeout(Statement statement) {
        long millis = Directives.of(statement)
                .get("QUERY_TIMEOUT_MS")
                .filter(value -> value.matches("\\d{1,9}"))
                .map(Long::valueOf)
                .orElseGet(() -> GatewayVariables.number("query_timeout", state, 0));
        if (millis > 0) {
            timeout = state.link.interruptAfter(Duration.ofMillis(millis));
        }
    }

    private SqlError failed(Throwable cause) {
        SqlError error = Failures.toSqlError(cause);
        state.diagnostics.fail(error);
        state.meter.failed(end(-1), error);
        return error;
    }

    /** Returns how long the statement took. */
    private long end(long rowCount) {
        if (timeout != null) {
            timeout.cancel(false);
            timeout = null;
        }
        if (state.link.openTransaction() == null) {
            state.tableLocks.endUse();
        }
        while (!state.afterStatement.isEmpty()) {
            state.afterStatement.pop().run();
        }
        state.link.endStatement();
        long start = state.activitySince;
        long now = System.nanoTime();
        state.rowCount = rowCount;
        state.activitySince = now;
        state.runningSql = null;
        return now - start;
    }

    private final class CountedRows implements RowStream {
        private final RowStream rows;
        private long count;
        private boolean ended;

        CountedRows(RowStream rows) {
            this.rows = rows;
        }

        @Override
        public List<ColumnDefinition> columns() {
            return rows.columns();
        }

        @Override
        public @Nullable Row next() {
            Row row;
            try {
                row = ended ? null : rows.next();
            } catch (SqlError e) {
                ended = true;
                rows.close();
                throw failed(e);
            }
            if (row == null) {
                close();
            } else {
                count++;
            }
            return row;
        }

        @Override
        public void close() {
            if (!ended) {
                ended = true;
                rows.close();
                state.meter.gaveRows(end(-1), count);
            }
        }
    }
}
