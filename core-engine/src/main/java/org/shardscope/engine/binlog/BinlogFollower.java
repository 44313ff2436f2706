package org.shardscope.engine.binlog;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.BiPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.binlog.Commit.LoggedStatement;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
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
    private static final int MARIADB_STANDALONE = 1;
    private static final Pattern XA_OUTCOME = Pattern.compile("XA (COMMIT|ROLLBACK) (X'\\w*',X'\\w*',-?\\d+)");

    private final EventStream events;
    private final BiPredicate<String, String> follows;
    private final TableMaps tables;
    private final Position alreadyDelivered;
    private final PreparedBranches prepared;

    private Position position;
    private Position beforeGroup;
    private RowEvents rows = new RowEvents();
    private final List<LoggedStatement> statements = new ArrayList<>();
    private boolean inTransaction;
    private long heartbeat;

    private BinlogFollower(
            ServerAddress address, ServerConnection server, Checkpoint from, BiPredicate<String, String> follows) {
        if (!Position.current(server).includes(from.delivered())) {
            throw diverged(from.delivered());
        }
        this.follows = follows.or(TableMap::isHeartbeat);
        prepared = new PreparedBranches(address);
        tables = new TableMaps(Position.kindOf(server));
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
            Event event = events.next();
            if (event.type() == Event.HEARTBEAT || event.type() == Event.HEARTBEAT_V2) {
                return null;
            }
            if (endsGroup(event) && !alreadyDelivered.includes(position)) {
                prepared.dropOrphans(position);
                Position resume = prepared.resumeFrom(position);
                return new Commit(rows, statements, new Checkpoint(position, resume), event);
            }
        }
    }

    /** The newest heartbeat that it has read, in epoch nanoseconds; 0 before the first. No commit shows them. */
    public long heartbeat() {
        return heartbeat;
    }

    private boolean endsGroup(Event event) {
        PayloadReader in = event.reader();
        switch (event.type()) {
            case Event.MARIADB_GTID -> {
                var transaction = new MariaDbPosition.Last(event.serverId(), in.fixed(8));
                MariaDbPosition next = ((MariaDbPosition) position).plus(in.fixed(4), transaction);
                if (next.contradicts((MariaDbPosition) alreadyDelivered)) {
                    throw diverged(alreadyDelivered);
                }
                beginGroup(next, (in.int1() & MARIADB_STANDALONE) == 0);
            }
            case Event.MYSQL_GTID -> {
                UUID server = new UUID(Long.reverseBytes(in.skip(1).fixed(8)), Long.reverseBytes(in.fixed(8)));
                beginGroup(((MysqlPosition) position).plus(server, in.fixed(8)), false);
            }
            case Event.TABLE_MAP -> tables.define(event, follows);
            case Event.WRITE_ROWS_V1,
                    Event.UPDATE_ROWS_V1,
                    Event.DELETE_ROWS_V1,
                    Event.WRITE_ROWS,
                    Event.UPDATE_ROWS,
                    Event.DELETE_ROWS -> tables.of(event).ifPresent(table -> note(table, event));
            case Event.QUERY -> {
                return statement(readStatement(in));
            }
            case Event.XA_PREPARE -> {
                boolean onePhase = in.int1() != 0;
                if (!onePhase) {
                    prepared.hold(readXid(in), rows, beforeGroup);
                    rows = new RowEvents();
                }
                return true;
            }
            case Event.XID -> {
                return true;
            }
            case Event.INCIDENT -> throw new HistoryLostException("The server could not log some of its changes");
            default -> {
                if (event.isUnreadable()) {
                    throw SqlError.unsupported("following compressed or partial binary log events");
                }
            }
        }
        return false;
    }

    private void note(TableMap table, Event event) {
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

    private void beginGroup(Position after, boolean isTransaction) {
        beforeGroup = position;
        position = after;
        inTransaction = isTransaction;
        rows = new RowEvents();
        statements.clear();
    }

    /** Returns whether the statement ends its group. */
    private boolean statement(LoggedStatement statement) {
        String sql = statement.sql();
        Matcher outcome = XA_OUTCOME.matcher(sql);
        if (outcome.matches()) {
            RowEvents branch = prepared.release(outcome.group(2).toLowerCase(Locale.ROOT));
            if (branch != null && outcome.group(1).equals("COMMIT")) {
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

    private static LoggedStatement readStatement(PayloadReader in) {
        int databaseLength = in.skip(8).int1();
        in.skip(in.skip(2).int2());
        String database = SqlText.decode(in.bytes(databaseLength));
        return new LoggedStatement(database, SqlText.decode(in.skip(1).rest()));
    }

    private static String readXid(PayloadReader in) {
        int format = in.int4();
        int globalLength = in.int4();
        int branchLength = in.int4();
        return PreparedBranches.spell(format, in.bytes(globalLength), in.bytes(branchLength));
    }

    private static HistoryLostException diverged(Position delivered) {
        return new HistoryLostException("The server lacks transactions of " + delivered + ", which were followed");
    }

    @Override
    public void close() {
        events.close();
    }
}
