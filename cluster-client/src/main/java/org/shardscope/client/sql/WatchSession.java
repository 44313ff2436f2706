package org.shardscope.client.sql;

import java.util.List;
import java.util.function.BooleanSupplier;

/** A session that reads only with {@link WatchQuery}'s statements, and so needs no transaction to keep it from writing. */
public final class WatchSession implements AutoCloseable {
    private final SqlSession session;
    private final BooleanSupplier readOnly;

    public WatchSession(SqlSession session, BooleanSupplier readOnly) {
        this.session = session;
        this.readOnly = readOnly;
    }

    public void use(String target) throws SqlFailure {
        session.execute("USE " + SqlSession.quoteName(target), 0);
    }

    /** NULL is the empty string. */
    public List<List<String>> read(String sql) throws SqlFailure {
        if (!WatchQuery.includes(sql)) {
            throw new IllegalArgumentException("Not a statement that watches a server: " + sql);
        }
        return TextRows.read(session, sql);
    }

    public void kill(long connection) throws SqlFailure {
        if (readOnly.getAsBoolean()) {
            throw NotSent.readOnly("it ends a connection");
        }
        session.execute("KILL " + connection, 0);
    }

    @Override
    public void close() {
        session.close();
    }
}
