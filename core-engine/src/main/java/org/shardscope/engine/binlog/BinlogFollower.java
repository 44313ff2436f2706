package org.shardscope.engine.binlog;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.binlog.Commit.LoggedStatement;
import org.shardscope.engine.sql.XaStep;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.wire.PayloadReader;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerAddress;
import org.shardscope.engine.wire.ServerConnection;

/**
 * Turns a server's binary log into whole committed transactions, in commit order. The rows of an XA transaction are
 * held from its PREPARE to its COMMIT. The server must log full row images with full metadata.
 *
 * <p>One thread reads; any thread may close. After a failure, open another from the last checkpoint that was applied.
 */
public final class BinlogFollower implements AutoCloseable {

    private final EventStream events;
    private final BiPredicate<String, String> follows;
    private final TableMaps tables;
    private final GtidSet alreadyDelivered;
    private final PreparedBranches prepared;

    private GtidSet position;
    private GtidSet beforeGroup;
    private RowEvents rows = new RowEvents();
    private final List<LoggedStatement> statements = new ArrayList<>();
    private boolean inTransaction;
    private long heartbeat;

    private BinlogFollower(
            ServerAddress address, ServerConnection server, Checkpoint from, BiPredicate<String, String> follows) {
        if (!Checkpoint.endOfLog(server).includes(from.delivered())) {
            throw diverged(from.delivered());
        }
        this.follows = follows.or(TableMap::isHeartbeat);
        prepared = new PreparedBranches(address);
        tables = new TableMaps(server.kind());
        alreadyDelivered = from.delivered();
        position = from.resume();
        beforeGroup = position;
        events = new EventStream(server, position);
    }

    /**
     * Connects, and asks for all that comes after the checkpoint.
     *
     * @param follows given a schema and a table, whether its changes are wanted. The heartbeat's never are
     * @throws HistoryLostException here or from {@link #next}, if the server cannot continue from the checkpoint
     */
    public static BinlogFollower open(ServerAddress address, Checkpoint from, BiPredicate<String, String> follows) {
        ServerConnection server = ServerConnection.open(address);
        try {
            return new BinlogFollower(address, server, from, follows);
        } catch (RuntimeException e) {
            server.close();
            throw e;
        }
    }

    /** The next commit, or null when the server has had nothing to send for a tenth of a second. */
    public @Nullable Commit next() {
        while (true) {
            BinlogEvent event = events.next();
            if (event.type() == BinlogEvent.HEARTBEAT || event.type() == BinlogEvent.HEARTBEAT_V2) {
                return null;
            }
            if (endsGroup(event) && !alreadyDelivered.includes(position)) {
                prepared.dropOrphans(position);
                GtidSet resume = prepared.resumeFrom(position);
                return new Commit(rows, statements, new Checkpoint(position, resume), event);
            }
        }
    }

    /** The newest heartbeat that it has read, in epoch nanoseconds; 0 before the first. No commit shows them. */
    public long heartbeat() {
        return heartbeat;
    }

    private boolean endsGroup(BinlogEvent event) {
        switch (event.type()) {
            case BinlogEvent.MARIADB_GTID, BinlogEvent.MYSQL_GTID, BinlogEvent.MYSQL_TAGGED_GTID -> {
                GtidSet next = position.plus(event.gtid());
                if (next.contradicts(alreadyDelivered)) {
                    throw diverged(alreadyDelivered);
                }
                beginGroup(next, event.opensTransaction());
            }
            case BinlogEvent.TABLE_MAP -> tables.define(event, follows);
            case BinlogEvent.WRITE_ROWS_V1,
                    BinlogEvent.UPDATE_ROWS_V1,
                    BinlogEvent.DELETE_ROWS_V1,
                    BinlogEvent.WRITE_ROWS,
                    BinlogEvent.UPDATE_ROWS,
                    BinlogEvent.DELETE_ROWS -> tables.of(event).ifPresent(table -> note(table, event));
            case BinlogEvent.QUERY -> {
                return statement(event.statement());
            }
            case BinlogEvent.XA_PREPARE -> {
                PayloadReader in = event.reader();
                boolean onePhase = in.int1() != 0;
                if (!onePhase) {
                    prepared.hold(readXid(in), rows, beforeGroup);
                    rows = new RowEvents();
                }
                return true;
            }
            case BinlogEvent.XID -> {
                return true;
            }
            case BinlogEvent.INCIDENT -> throw new HistoryLostException("The server could not log some of its changes");
            default -> {
                if (event.isUnreadable()) {
                    throw SqlError.unsupported("following compressed or partial binary log events");
                }
            }
        }
        return false;
    }

    private void note(TableMap table, BinlogEvent event) {
        if (!table.isHeartbeat()) {
            rows.add(table, event.type(), event.body());
            return;
        }
        table.readRows(event.type(), event.body(), change -> {
            if (change.after() instanceof Row row
                    && row.text(change.table().columns().indexOf("ts")) instanceof String time) {
                heartbeat = Long.parseLong(time);
            }
        });
    }

    private void beginGroup(GtidSet after, boolean isTransaction) {
        beforeGroup = position;
        position = after;
        inTransaction = isTransaction;
        rows = new RowEvents();
        statements.clear();
    }

    /** Returns whether the statement ends its group. */
    private boolean statement(LoggedStatement statement) {
        String sql = statement.sql();
        XaStep outcome = XaStep.of(sql).filter(XaStep::isOutcome).orElse(null);
        if (outcome != null) {
            RowEvents branch = prepared.release(outcome.xid());
            if (branch != null && outcome.verb().equals("commit")) {
                rows = branch;
            }
            return true;
        }
        if (sql.equals("ROLLBACK")) {
            rows = new RowEvents();
        }
        if (sql.equals("COMMIT") || sql.equals("ROLLBACK")) {
            return true;
        }
        if (sql.equals("BEGIN") || sql.startsWith("XA ")) {
            inTransaction = true;
        } else if (sql.startsWith("SAVEPOINT ")) {
            rows.savepoint(sql.substring("SAVEPOINT ".length()).toLowerCase(Locale.ROOT));
        } else if (sql.startsWith("ROLLBACK TO ")) {
            rows.rollBackTo(sql.substring("ROLLBACK TO ".length()).toLowerCase(Locale.ROOT));
        } else {
            statements.add(statement);
        }
        return !inTransaction;
    }

    private static String readXid(PayloadReader in) {
        int format = in.int4();
        int globalLength = in.int4();
        int branchLength = in.int4();
        return PreparedBranches.spell(format, in.bytes(globalLength), in.bytes(branchLength));
    }

    private static HistoryLostException diverged(GtidSet delivered) {
        return new HistoryLostException("The server lacks transactions of " + delivered + ", which were followed");
    }

    @Override
    public void close() {
        events.close();
    }
}
