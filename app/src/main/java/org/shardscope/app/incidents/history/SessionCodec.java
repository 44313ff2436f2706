package org.shardscope.app.incidents.history;

import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.InflaterInputStream;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.incidents.session.SessionMoment;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.ServerSession;

/** Moments, blockings and deadlocks as compressed JSON. The names of the records' fields are stored. */
final class SessionCodec {
    private static final ObjectMapper JSON =
            JsonMapper.builder().disable(MapperFeature.AUTO_DETECT_IS_GETTERS).build();
    private static final int NO_STATEMENT = 0;

    /** The tag is the session's own, which need not be its statement's usual one. */
    record StoredSession(int server, ServerSession session, int statement, String tag) {}

    record StoredMoment(List<StoredSession> sessions, List<Integer> unread, int omitted) {}

    record StoredBlocking(StoredSession blocker, int waiters, long worstAt, boolean inferred) {}

    private final NameBook names;

    SessionCodec(NameBook names) {
        this.names = names;
    }

    StoredSession stored(SeenSession seen) throws SQLException, IOException {
        return new StoredSession(
                names.id(seen.server()),
                seen.session(),
                seen.statement().isEmpty()
                        ? NO_STATEMENT
                        : names.id(seen.statement().get()),
                seen.statement().map(WatchedStatement::tag).orElse(""));
    }

    StoredMoment stored(SessionMoment moment) throws SQLException, IOException {
        StoredMoment stored = new StoredMoment(new ArrayList<>(), new ArrayList<>(), moment.omitted());
        for (SeenSession seen : moment.sessions()) {
            stored.sessions().add(stored(seen));
        }
        for (Subject server : moment.unread()) {
            stored.unread().add(names.id(server));
        }
        return stored;
    }

    List<SeenSession> seen(List<StoredSession> sessions) throws SQLException, IOException {
        Map<Integer, Subject> servers = names.servers();
        Map<Integer, WatchedStatement> statements =
                names.statements(sessions.stream().map(StoredSession::statement).collect(Collectors.toSet()));
        return sessions.stream()
                .map(stored -> new SeenSession(
                        servers.getOrDefault(stored.server(), Subject.CLUSTER),
                        stored.session(),
                        Optional.ofNullable(statements.get(stored.statement()))
                                .map(known -> new WatchedStatement(
                                        known.key(), known.database(), known.text(), known.asWritten(), stored.tag()))))
                .toList();
    }

    static byte[] encode(Object value) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new DeflaterOutputStream(bytes)) {
            out.write(JSON.writeValueAsBytes(value));
        }
        return bytes.toByteArray();
    }

    static <T> T decode(byte[] data, Class<T> type) throws IOException {
        try (InputStream in = new InflaterInputStream(new ByteArrayInputStream(data))) {
            return JSON.readValue(in, type);
        }
    }
}
