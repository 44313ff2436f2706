package org.shardscope.engine.binlog;

import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** One committed transaction or DDL statement, or an XA step that only moves the checkpoint. */
public final class Commit {
    /** DDL, or another statement that the server logs as text, with the database that was in use. */
    public record LoggedStatement(String database, String sql) {}

    private final RowEvents rows;
    private final List<LoggedStatement> statements;
    private final Checkpoint checkpoint;
    private final Instant loggedAt;
    private final LogPlace end;

    Commit(RowEvents rows, List<LoggedStatement> statements, Checkpoint checkpoint, BinlogEvent last) {
        this.rows = rows;
        this.statements = List.copyOf(statements);
        this.checkpoint = checkpoint;
        this.loggedAt = Instant.ofEpochSecond(last.seconds());
        this.end = last.end();
    }

    /** These come before the changes, as in CREATE TABLE ... SELECT. */
    public List<LoggedStatement> statements() {
        return statements;
    }

    /** Decodes the changes in order. A large transaction is read from a temporary file. */
    public void forEachChange(Consumer<RowChange> action) {
        rows.forEach(action);
    }

    /** The names of the followed tables whose rows it may change. */
    public Set<String> tables() {
        return rows.tables();
    }

    LogPlace end() {
        return end;
    }

    /** The size of the changes in the log; 0 if no followed table changed. */
    public long bytes() {
        return rows.bytes();
    }

    /** Where the follower stands once this is applied. */
    public Checkpoint checkpoint() {
        return checkpoint;
    }

    /** To the second, by the server's clock. */
    public Instant loggedAt() {
        return loggedAt;
    }
}
