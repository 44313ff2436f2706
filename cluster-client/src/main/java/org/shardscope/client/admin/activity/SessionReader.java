package org.shardscope.client.admin.activity;

import com.google.common.base.CharMatcher;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.WatchQuery;

/** Reads a server's sessions. Locks and last statements cost a statement each, and are read only when they matter. */
final class SessionReader {
    private static final int NO_SUCH_TABLE = 1146;
    /** A server cuts the digest of a longer statement short, and only that digest finds it among the totals. */
    private static final int LONG_TEXT = 400;
    /** What these mean depends on the session's sql_mode, which only the digest reflects. */
    private static final CharMatcher READ_BY_MODE = CharMatcher.anyOf("\"\\");

    private final ServerChannel channel;
    private boolean classic;

    SessionReader(ServerChannel channel) {
        this.channel = channel;
    }

    /** Empty if the account sees only its own. */
    Optional<List<SessionDraft>> read(ServerFacts facts, Set<Limitation> limitations) throws ClusterException {
        Optional<List<List<String>>> rows =
                facts.lacking().contains(Limitation.NO_PROCESS) ? Optional.empty() : rows(facts);
        if (rows.isEmpty()) {
            limitations.add(Limitation.NO_PROCESS);
            return Optional.empty();
        }
        if (rows.get().size() == WatchQuery.MOST_SESSIONS) {
            limitations.add(Limitation.TOO_MANY_SESSIONS);
        }
        Map<Long, SessionDraft> sessions = new LinkedHashMap<>();
        for (List<String> row : rows.get()) {
            SessionDraft session = session(row);
            if (session.state != WaitKind.IDLE || session.transaction != null) {
                sessions.put(session.connection, session);
            }
        }
        RowLockWaits.link(channel, facts, sessions, limitations);
        MetadataLockWaits.link(channel, facts, sessions);
        if (facts.isFreeOf(Limitation.CURRENT_OFF)
                && sessions.values().stream().anyMatch(SessionReader::needsStatement)) {
            addStatements(sessions);
        }
        return Optional.of(List.copyOf(sessions.values()));
    }

    private Optional<List<List<String>>> rows(ServerFacts facts) throws ClusterException {
        if (!classic && !facts.mariaDb() && facts.readsSchema()) {
            try {
                return ServerFacts.ifAllowed(channel, WatchQuery.SESSIONS);
            } catch (SqlFailure e) {
                if (e.code() != NO_SUCH_TABLE) {
                    throw e;
                }
                classic = true;
            }
        }
        return ServerFacts.ifAllowed(channel, WatchQuery.CLASSIC_SESSIONS);
    }

    private static SessionDraft session(List<String> row) {
        var session = new SessionDraft(
                SessionDraft.number(row.get(0)), row.get(1), row.get(2), row.get(3), SessionDraft.number(row.get(5)));
        session.text = row.get(7);
        if (!row.get(8).isEmpty()) {
            session.transaction = new ServerSession.OpenTransaction(
                    row.get(8),
                    row.get(9),
                    Math.max(0, SessionDraft.number(row.get(10))),
                    SessionDraft.number(row.get(11)),
                    SessionDraft.number(row.get(12)));
        }
        String command = row.get(4);
        WaitKind state = WaitKind.ofState(row.get(6));
        // A replica's threads show a command even while they wait for work.
        boolean active = session.user.equals(ServerSession.REPLICATION_USER)
                ? state.isLock() || (session.transaction != null && !awaitsEvents(row.get(6)))
                : !command.equals("Sleep") && (!session.text.isEmpty() || command.equals("Execute"));
        if (active) {
            session.wantedLock = row.get(13);
            session.state = session.wantedLock.isEmpty() ? state : WaitKind.ROW_LOCK;
        }
        return session;
    }

    /** Its transaction may still be listed, as InnoDB's list can be a tenth of a second old. */
    private static boolean awaitsEvents(String state) {
        return Stream.of("Waiting for an event", "Waiting for work", "waiting for more updates")
                .anyMatch(state::contains);
    }

    private static boolean needsStatement(SessionDraft session) {
        return session.state == WaitKind.IDLE
                ? session.seconds > 0 || session.transactionSeconds() > 1 || !session.holds.isEmpty()
                : session.text.length() > LONG_TEXT || READ_BY_MODE.matchesAnyOf(session.text);
    }

    private void addStatements(Map<Long, SessionDraft> sessions) throws ClusterException {
        for (List<String> row :
                ServerFacts.ifAllowed(channel, WatchQuery.STATEMENTS).orElse(List.of())) {
            SessionDraft session = sessions.get(SessionDraft.number(row.get(0)));
            String text = row.get(1);
            if (session == null || text.isEmpty()) {
                continue;
            }
            if (session.state == WaitKind.IDLE) {
                session.text = text;
                session.digestText = row.get(2);
            } else if (session.text.regionMatches(0, text, 0, Math.max(1, text.length() - "...".length()))) {
                session.digestText = row.get(2);
            }
        }
    }
}
