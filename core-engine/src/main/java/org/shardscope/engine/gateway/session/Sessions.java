package org.shardscope.engine.gateway.session;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.shardscope.engine.gateway.shard.Failures;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;

/** The open sessions, by the id that CONNECTION_ID() gives and KILL takes. */
public final class Sessions {
    private final Map<Integer, SessionState> byId = new ConcurrentHashMap<>();
    private final AtomicInteger lastId = new AtomicInteger();

    public int count() {
        return byId.size();
    }

    int nextId() {
        return lastId.incrementAndGet();
    }

    void add(SessionState session) {
        byId.put(session.id, session);
    }

    void remove(SessionState session) {
        byId.remove(session.id);
    }

    List<SessionState> all() {
        return byId.values().stream()
                .sorted(Comparator.comparingInt(session -> session.id))
                .toList();
    }

    void kill(long id, boolean queryOnly) {
        SessionState session = id == (int) id ? byId.get((int) id) : null;
        if (session == null) {
            throw new SqlError(ErrorCode.UNKNOWN_THREAD, "Unknown thread id: " + id);
        }
        if (!queryOnly) {
            session.disconnect.run();
        }
        session.link.interrupt(Failures.interrupted());
    }
}
