package org.shardscope.app.workbench.guard;

import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.sqltext.BuiltInFunctions;
import org.shardscope.app.sqltext.ParsedSql;
import org.shardscope.app.sqltext.ReadOnlyRule;
import org.shardscope.app.sqltext.Secrets;
import org.shardscope.app.ui.Words;
import org.shardscope.client.sql.NotSent;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Statement;

/** Keeps one session's writes to production in the audit log, with no value and no error text, which may quote one. */
public final class WriteAudit {
    private static final int LOGGED_CHARS = 4_000;

    private final ClusterConnection connection;
    private boolean wroteSinceLastEnd;

    @FunctionalInterface
    public interface Sending {
        void send(ResultSink sink) throws SqlFailure;
    }

    public WriteAudit(ClusterConnection connection) {
        this.connection = connection;
    }

    /** A write is sent only once its entry is on disk. The end of a transaction is logged if anything was written before it. */
    public void record(ParsedSql statement, String target, boolean online, ResultSink sink, Sending sending)
            throws SqlFailure {
        boolean ends = statement.isAny(List.of(Statement.Commit.class, Statement.Rollback.class));
        boolean concludes = ends || statement.is(Statement.RollbackTo.class);
        if (!connection.production()
                || !(concludes ? wroteSinceLastEnd : !connection.readOnly() && mayWrite(statement))) {
            sending.send(sink);
            return;
        }
        AuditLog.Pending entry;
        try {
            entry = AuditLog.of(connection)
                    .begin(
                            "Run " + verb(statement) + (online ? " online" : "")
                                    + (target.isEmpty() ? "" : " on " + target),
                            Secrets.hideValues(statement.sql(), statement.dialect(), LOGGED_CHARS));
        } catch (IOException e) {
            if (statement.is(Statement.Rollback.class)) {
                sending.send(sink); // Its locks must not wait for a disk.
                return;
            }
            throw new NotSent("It was not sent, as the audit log cannot be written: " + Words.reason(e));
        }
        wroteSinceLastEnd = true;
        Counting counting = new Counting(sink);
        Outcome outcome =
                new Outcome(Outcome.Kind.UNKNOWN, "The connection ended first. Check whether it took effect.");
        try {
            sending.send(counting);
            wroteSinceLastEnd = !ends;
            outcome = new Outcome(Outcome.Kind.DONE, online ? "The migration was submitted." : counting.summary);
        } catch (NotSent e) {
            outcome = new Outcome(Outcome.Kind.REFUSED, Words.reason(e));
            throw e;
        } catch (SqlFailure e) {
            outcome = e.connectionLost() ? outcome : new Outcome(Outcome.Kind.FAILED, "Error " + e.code() + ".");
            throw e;
        } finally {
            entry.end(outcome);
        }
    }

    private static boolean mayWrite(ParsedSql statement) {
        return ReadOnlyRule.objection(statement).isPresent()
                || statement.tree().filter(BuiltInFunctions::callsAnother).isPresent();
    }

    private static String verb(ParsedSql statement) {
        return statement.lexemes().stream()
                .filter(lexeme ->
                        lexeme.kind() != Lexeme.Kind.SYMBOL && !lexeme.key().isEmpty())
                .findFirst()
                .map(word -> word.key().toUpperCase(Locale.ROOT))
                .orElse("a statement");
    }

    private static final class Counting implements ResultSink {
        private final ResultSink sink;
        private String summary = "It ran to its end.";

        Counting(ResultSink sink) {
            this.sink = sink;
        }

        @Override
        public void columns(List<ResultColumn> columns) {
            sink.columns(columns);
        }

        @Override
        public void row(byte[] @Nullable [] values) {
            sink.row(values);
        }

        @Override
        public void affected(long count) {
            summary = Words.count(count, "row") + " affected.";
            sink.affected(count);
        }

        @Override
        public void warnings(int count) {
            sink.warnings(count);
        }
    }
}
