package org.shardscope.app.workbench.session;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.shardscope.app.workbench.text.ParsedSql;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Query;
import org.shardscope.engine.sql.Statement;

/** One open connection, with what the Workbench has set on it. It hides how vtgate differs from a server. */
final class Link {
    private final SqlSession session;
    private final boolean vitess;
    private Dialect dialect;
    private boolean readOnlySet;
    private boolean pristine = true;
    private boolean transactionMayWrite;
    private boolean userBeganReadOnly;
    private boolean singleShardModeLifted;
    private String workload = "";
    private String workloadForWrites = "oltp";

    private Link(SqlSession session) throws SqlFailure {
        this.session = session;
        ServerIdentity server = ServerIdentity.of(session);
        vitess = server.vtgate();
        dialect = dialectOf(server.version());
        readSqlMode();
    }

    static Link open(ClusterClient client, String target) throws SqlFailure {
        SqlSession session = client.openSession("");
        try {
            if (!target.isEmpty()) {
                session.execute("USE " + SqlSession.quoteName(target), 0);
            }
            return new Link(session);
        } catch (SqlFailure e) {
            session.close();
            throw e;
        }
    }

    /** vtgate parses the same way under every sql_mode. */
    private void readSqlMode() throws SqlFailure {
        if (!vitess) {
            dialect = dialect.withSqlMode(value("SELECT @@sql_mode"));
        }
    }

    private static Dialect dialectOf(String version) {
        try {
            return Dialect.ofVersion(version);
        } catch (IllegalArgumentException _) {
            return Dialect.DEFAULT; // vtgate reports any version that its operator likes.
        }
    }

    SqlSession session() {
        return session;
    }

    Dialect dialect() {
        return dialect;
    }

    boolean isVitess() {
        return vitess;
    }

    /** Whether a new connection on the same target would be just as good: nothing has been set, locked or begun. */
    boolean pristine() {
        return pristine && !session.inTransaction();
    }

    boolean inWritableTransaction() {
        return transactionMayWrite && session.inTransaction();
    }

    /** Puts the server in the mode for this statement. Returns whether that began a transaction, which {@link #release} ends. */
    boolean prepare(ParsedSql statement, boolean readOnly) throws SqlFailure {
        transactionMayWrite = !readOnly || inWritableTransaction();
        userBeganReadOnly &= readOnly && session.inTransaction();
        if (readOnly != readOnlySet) {
            setReadOnly(readOnly);
        }
        if (!vitess) {
            return false;
        }
        chooseWorkload(statement);
        // vtgate ignores the session's read-only variable, but passes a read-only transaction on to the shards.
        boolean wrap = readOnly
                && !userBeganReadOnly
                && statement.isAny(List.of(
                        Query.class,
                        Statement.Do.class,
                        Statement.SetVariables.class,
                        Statement.Explain.class,
                        Statement.Vexplain.class));
        if (wrap) {
            session.execute("START TRANSACTION READ ONLY", 0);
        }
        return wrap;
    }

    private void setReadOnly(boolean readOnly) throws SqlFailure {
        if (!vitess) {
            session.execute("SET SESSION TRANSACTION " + (readOnly ? "READ ONLY" : "READ WRITE"), 0);
        } else if (readOnly ? value("SELECT @@transaction_mode").equalsIgnoreCase("single") : singleShardModeLifted) {
            // In that mode a read inside our transaction could reach only one shard.
            session.execute("SET transaction_mode = " + (readOnly ? "'multi'" : "'single'"), 0);
            singleShardModeLifted = readOnly;
        }
        readOnlySet = readOnly;
    }

    void release() throws SqlFailure {
        session.execute("ROLLBACK", 0);
        if (session.inTransaction()) {
            session.execute("ROLLBACK", 0); // Under OLAP the first reply still has the state from before it.
        }
    }

    /** The text to send for a statement, which differs from it only for a transaction that vtgate would let write. */
    String text(ParsedSql statement) {
        if (vitess && readOnlySet && statement.tree().orElse(null) instanceof Statement.Begin begin) {
            return "START TRANSACTION READ ONLY" + (begin.consistentSnapshot() ? ", WITH CONSISTENT SNAPSHOT" : "");
        }
        return statement.sql();
    }

    /** Notes what a statement that succeeded has left on the session. */
    void ran(ParsedSql statement) throws SqlFailure {
        pristine &= statement.isAny(List.of(
                        Query.class,
                        Statement.Show.class,
                        Statement.Describe.class,
                        Statement.Use.class,
                        Statement.Explain.class,
                        Statement.Vexplain.class))
                && Stream.of(":=", "into", "get_lock").noneMatch(statement::has);
        if (statement.isAny(List.of(Statement.Begin.class, Statement.Commit.class, Statement.Rollback.class))) {
            userBeganReadOnly = readOnlySet && statement.is(Statement.Begin.class);
        }
        String setting = statement.key(0).equals("set") ? statement.sql().toLowerCase(Locale.ROOT) : "";
        if (setting.contains("sql_mode")) {
            readSqlMode();
        }
        if (vitess && setting.contains("workload")) {
            workload = value("SELECT @@workload").toLowerCase(Locale.ROOT);
            workloadForWrites = workload.equals("dba") ? workload : "oltp";
        }
    }

    /**
     * OLTP refuses more than 10,000 rows from a shard. OLAP refuses writes to a targeted shard and reports transactions
     * a statement late. So each gets the statements that it is right for.
     */
    private void chooseWorkload(ParsedSql statement) throws SqlFailure {
        boolean read = statement.isAny(List.of(Query.class, Statement.Show.class));
        String wanted = read ? "olap" : workloadForWrites;
        if (!wanted.equals(workload) && !(read && statement.asksAboutPreviousStatement() && !statement.has("from"))) {
            session.execute("SET workload = '" + wanted + "'", 0);
            workload = wanted;
        }
    }

    private String value(String sql) throws SqlFailure {
        return session.query(sql).column(0).stream().findFirst().orElse("");
    }
}
