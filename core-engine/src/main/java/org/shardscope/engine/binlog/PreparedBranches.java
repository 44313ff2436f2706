package org.shardscope.engine.binlog;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.client.support.Deadline;
import org.shardscope.engine.wire.PayloadReader;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/** The rows of XA transactions that are prepared, and whose outcome the log has yet to give. */
final class PreparedBranches {
    private static final Duration USUAL_WAIT = Duration.ofSeconds(2);

    private record Branch(RowEvents rows, GtidSet before) {}

    private final ServerAddress server;
    /** Oldest first. */
    private final Map<String, Branch> held = new LinkedHashMap<>();
    /** For a branch that the server no longer has, where its log stood then. */
    private final Map<String, GtidSet> goneAt = new HashMap<>();

    private Deadline nextLook = Deadline.after(USUAL_WAIT);

    PreparedBranches(ServerAddress server) {
        this.server = server;
    }

    /** {@code xid} is as XA COMMIT spells it, in lower case. */
    void hold(String xid, RowEvents rows, GtidSet before) {
        if (held.isEmpty()) {
            nextLook = Deadline.after(USUAL_WAIT);
        }
        release(xid);
        held.put(xid, new Branch(rows, before));
    }

    /** Null for one that was resolved before the follower's checkpoint was taken. */
    @Nullable
    RowEvents release(String xid) {
        goneAt.remove(xid);
        Branch branch = held.remove(xid);
        return branch == null ? null : branch.rows;
    }

    /** Where a follower that has read to {@code position} would have to start again. */
    GtidSet resumeFrom(GtidSet position) {
        return held.isEmpty() ? position : held.values().iterator().next().before;
    }

    /** A crash can leave a PREPARE in MariaDB's log that never took effect. Holding it would keep all later logs. */
    void dropOrphans(GtidSet position) {
        List.copyOf(goneAt.keySet()).stream()
                .filter(xid -> position.includes(Objects.requireNonNull(goneAt.get(xid))))
                .forEach(this::release);
        if (held.isEmpty() || !nextLook.hasPassed()) {
            return;
        }
        try (ServerConnection connection = ServerConnection.open(server)) {
            // A branch is in the log before XA RECOVER lists it.
            if (connection
                    .query("SELECT 1 FROM information_schema.PROCESSLIST WHERE INFO LIKE 'XA PREPARE%'")
                    .isEmpty()) {
                Set<String> gone = new HashSet<>(held.keySet());
                for (Row row : connection.query("XA RECOVER")) {
                    PayloadReader id = new PayloadReader(Objects.requireNonNull(row.bytes(3)));
                    gone.remove(spell(number(row, 0), id.bytes(number(row, 1)), id.rest()));
                }
                GtidSet now = Checkpoint.endOfLog(connection);
                gone.forEach(xid -> goneAt.putIfAbsent(xid, now));
            }
        }
        nextLook = Deadline.after(USUAL_WAIT);
    }

    private static int number(Row row, int column) {
        return Integer.parseInt(String.valueOf(row.text(column)));
    }

    static String spell(int format, byte[] global, byte[] branch) {
        return "x'" + HexFormat.of().formatHex(global) + "',x'" + HexFormat.of().formatHex(branch) + "'," + format;
    }
}
