package org.shardscope.client.admin.activity;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A session while its locks and its statement are being read. Its text still has values in it. */
public final class SessionDraft {
    final long connection;
    final String user;
    final String client;
    final String database;
    final long seconds;
    final Map<Long, ServerSession.LockWait> waits = new LinkedHashMap<>();
    final Set<String> holds = new LinkedHashSet<>();
    WaitKind state = WaitKind.IDLE;
    ServerSession.@Nullable OpenTransaction transaction;
    String wantedLock = "";
    String text = "";
    String digestText = "";

    SessionDraft(long connection, String user, String client, String database, long seconds) {
        this.connection = connection;
        this.user = user;
        this.client = client;
        this.database = database;
        this.seconds = Math.max(0, seconds);
    }

    public ServerSession session() {
        return new ServerSession(
                connection,
                user,
                client,
                database,
                state,
                seconds,
                transaction,
                List.copyOf(waits.values()),
                holds.stream().limit(20).toList());
    }

    /** The running statement, or an idle session's last. Empty if unknown. */
    public String text() {
        return text;
    }

    /** The server's digest of it, or empty. */
    public String digestText() {
        return digestText;
    }

    void waitFor(SessionDraft blocker, String object, boolean certain) {
        if (blocker.connection != connection) {
            waits.putIfAbsent(blocker.connection, new ServerSession.LockWait(blocker.connection, object, certain));
        }
    }

    long transactionSeconds() {
        return transaction == null ? -1 : transaction.seconds();
    }

    long rowsLocked() {
        return transaction == null ? 0 : transaction.rowsLocked();
    }

    static long number(String cell) {
        return cell.isEmpty() ? 0 : Long.parseLong(cell);
    }
}
