package org.shardscope.app.workbench.session;

import java.util.Locale;
import java.util.stream.Stream;
import org.shardscope.app.workbench.text.ParsedSql;
import org.shardscope.client.ClusterClient;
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
    private boolean streaming;
    private boolean userChoseWorkload;
    private boolean pristine = true;
    private boolean transactionMayWrite;

    private Link(SqlSession session) throws SqlFailure {
        this.session = session;
        String version = value("SELECT @@version");
        vitess = version.contains("Vitess");
        dialect = dialectOf(version).withSqlMode(value("SELECT @@sql_mode"));
    }

    static Link open(ClusterClient client, String target) throws SqlFailure {
        SqlSession session = client.openSession("");
        try {
            Link link = new Link(session);
            if (!target.isEmpty()) {
                session.execute("USE " + SqlSession.quoteName(target), 0);
            }
            return link;
        } catch (SqlFailure e) {
            session.close();
            throw e;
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
        if (!vitess) {
            if (readOnly != readOnlySet) {
                session.execute("SET SESSION TRANSACTION " + (readOnly ? "READ ONLY" : "READ WRITE"), 0);
                readOnlySet = readOnly;
            }
            return false;
        }
        chooseWorkload(statement);
        // vtgate ignores the session's read-only variable, but passes a read-only transaction on to the shards.
        boolean mayCallFunction = Stream.of(
                        Query.class,
                        Statement.Do.class,
                        Statement.SetVariables.class,
                        Statement.Explain.class,
                        Statement.Vexplain.class)
                .anyMatch(statement::is);
        if (readOnly && mayCallFunction && !session.inTransaction()) {
            session.execute("START TRANSACTION READ ONLY", 0);
            return true;
        }
        return false;
    }

    void release() throws SqlFailure {
        session.execute("ROLLBACK", 0);
    }

    /** The text to send for a statement, which differs from it only for a transaction that vtgate would let write. */
    String text(ParsedSql statement, boolean readOnly) {
        if (vitess && readOnly && statement.tree().orElse(null) instanceof Statement.Begin begin) {
            return "START TRANSACTION READ ONLY" + (begin.consistentSnapshot() ? ", WITH CONSISTENT SNAPSHOT" : "");
        }
        return statement.sql();
    }

    /** Notes what a statement that succeeded has left on the session. */
    void ran(ParsedSql statement) throws SqlFailure {
        pristine &= Stream.of(
                                Query.class,
                                Statement.Show.class,
                                Statement.Describe.class,
                                Statement.Use.class,
                                Statement.Explain.class,
                                Statement.Vexplain.class)
                        .anyMatch(statement::is)
                && Stream.of(":=", "into", "get_lock").noneMatch(statement::has);
        if (statement.key(0).equals("set") || statement.key(0).equals("execute")) {
            String text = statement.sql().toLowerCase(Locale.ROOT);
            userChoseWorkload |= statement.lexemes().stream()
                    .anyMatch(lexeme -> lexeme.isName() && lexeme.value().equalsIgnoreCase("workload"));
            if (text.contains("sql_mode")) {
                dialect = dialect.withSqlMode(value("SELECT @@sql_mode"));
            }
        }
    }

    /**
     * OLTP refuses more than 10,000 rows from a shard. OLAP refuses writes to a targeted shard and reports transactions
     * a statement late. So each gets the statements that it is right for.
     */
    private void chooseWorkload(ParsedSql statement) throws SqlFailure {
        boolean read = statement.is(Query.class) || statement.is(Statement.Show.class);
        if (userChoseWorkload
                || read == streaming
                || (read && statement.asksAboutPreviousStatement() && !statement.has("from"))) {
            return;
        }
        session.execute("SET workload = " + (read ? "'olap'" : "'oltp'"), 0);
        streaming = read;
    }

    private String value(String sql) throws SqlFailure {
        return session.query(sql).column(0).stream().findFirst().orElse("");
    }
}
