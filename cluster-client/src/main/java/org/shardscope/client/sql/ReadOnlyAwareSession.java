package org.shardscope.client.sql;

import java.util.Locale;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.sql.StatementJudge.Begins;
import org.shardscope.client.sql.StatementJudge.Ends;
import org.shardscope.client.sql.StatementJudge.Evaluates;
import org.shardscope.client.sql.StatementJudge.Refused;
import org.shardscope.client.sql.StatementJudge.Verdict;

/**
 * A session that cannot write while its client is read-only. It sends only reads, and as a stored function can write
 * from inside one, it makes the server read-only too. vtgate ignores that setting, so there a read runs in a read-only
 * transaction, unless it is proven not to need one: tablets end a transaction after 30 s.
 */
public final class ReadOnlyAwareSession implements SqlSession {
    private final SqlSession session;
    private final BooleanSupplier readOnly;
    private final StatementJudge judge;
    private final NoWriteProof proof;
    private @Nullable ServerIdentity server;
    private @Nullable String sqlMode;
    private String target;
    private boolean serverReadOnly;
    private boolean transactionMayWrite;
    private boolean beganReadOnly;

    /** Opens a session that nothing restrains. */
    @FunctionalInterface
    public interface Opener {
        SqlSession open() throws SqlFailure;
    }

    /** {@code session} is on {@code target}, and {@code another} opens one more to the same gateway. */
    public ReadOnlyAwareSession(
            SqlSession session, String target, Opener another, BooleanSupplier readOnly, StatementJudge judge) {
        this.session = session;
        this.target = target;
        this.readOnly = readOnly;
        this.judge = judge;
        proof = new NoWriteProof(another, judge);
    }

    @Override
    public void run(String sql, ResultSink sink) throws SqlFailure {
        if (readOnly.getAsBoolean()) {
            read(sql, sink);
        } else {
            setServerReadOnly(false);
            transactionMayWrite = true;
            beganReadOnly = false;
            session.run(sql, sink);
        }
        target = judge.target(sql).orElse(target);
        if (sqlMode != null && sql.toLowerCase(Locale.ROOT).contains("sql_mode")) {
            sqlMode = null;
        }
    }

    private void read(String sql, ResultSink sink) throws SqlFailure {
        if (server == null) {
            server = ServerIdentity.of(session);
        }
        boolean vtgate = server.vtgate();
        if (sqlMode == null) {
            sqlMode = vtgate ? "" : value("SELECT @@sql_mode LIMIT 1"); // vtgate parses the same way in every mode.
        }
        Verdict verdict = judge.judge(sql, server, sqlMode);
        if (verdict instanceof Refused(String reason)) {
            throw NotSent.readOnly(reason);
        }
        transactionMayWrite &= session.inTransaction();
        beganReadOnly &= session.inTransaction();
        if (transactionMayWrite && !verdict.equals(new Ends(true))) {
            throw new NotSent(
                    "This transaction began before the connection became read-only. Roll it back, or allow changes again.");
        }
        if (!vtgate) {
            setServerReadOnly(true);
            session.run(sql, sink);
            return;
        }
        switch (verdict) {
            case Begins(boolean snapshot) -> {
                session.run("START TRANSACTION READ ONLY" + (snapshot ? ", WITH CONSISTENT SNAPSHOT" : ""), sink);
                beganReadOnly = true;
            }
            case Ends _ -> {
                beganReadOnly = false;
                session.run(sql, sink);
                settle();
                transactionMayWrite = false;
            }
            case Evaluates read
            when !beganReadOnly
                    && read.query().filter(query -> proof.holds(query, target)).isEmpty() ->
                inReadOnlyTransaction(sql, sink);
            default -> session.run(sql, sink);
        }
    }

    private void setServerReadOnly(boolean wanted) throws SqlFailure {
        if (wanted != serverReadOnly) {
            session.execute("SET SESSION TRANSACTION " + (wanted ? "READ ONLY" : "READ WRITE"), 0);
            serverReadOnly = wanted;
        }
    }

    private void inReadOnlyTransaction(String sql, ResultSink sink) throws SqlFailure {
        // In that mode a read inside our transaction could reach only one shard.
        boolean single = value("SELECT @@transaction_mode").equalsIgnoreCase("single");
        if (single) {
            session.execute("SET transaction_mode = 'multi'", 0);
        }
        session.execute("START TRANSACTION READ ONLY", 0);
        SqlFailure failure = null;
        try {
            session.run(sql, sink);
        } catch (SqlFailure e) {
            failure = e;
        }
        try {
            session.execute("ROLLBACK", 0);
            settle();
            if (single) {
                session.execute("SET transaction_mode = 'single'", 0);
            }
        } catch (SqlFailure e) {
            close(); // A shard's connection has gone, as after a cancel. Dropping ours ends the rest.
            SqlFailure cause = failure == null ? e : failure;
            throw new SqlFailure(String.valueOf(cause.getMessage()), cause.code(), true);
        }
        if (failure != null) {
            throw failure;
        }
    }

    /** Under OLAP, vtgate's reply to the end of a transaction still has the state from before it. */
    private void settle() throws SqlFailure {
        if (session.inTransaction()) {
            session.execute("ROLLBACK", 0);
        }
    }

    private String value(String sql) throws SqlFailure {
        return TextRows.read(session, sql).getFirst().getFirst();
    }

    @Override
    public boolean isAlive() {
        return session.isAlive();
    }

    @Override
    public void cancel() throws SqlFailure {
        session.cancel();
    }

    @Override
    public boolean inTransaction() {
        return session.inTransaction();
    }

    @Override
    public void close() {
        session.close();
        proof.close();
    }
}
