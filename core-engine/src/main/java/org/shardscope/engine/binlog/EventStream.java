package org.shardscope.engine.binlog;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;
import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.PayloadReader;
import org.shardscope.engine.wire.PayloadWriter;
import org.shardscope.engine.wire.Protocol;
import org.shardscope.engine.wire.ServerConnection;

/** The events that a server sends to a replica. This one never acknowledges them. */
final class EventStream implements AutoCloseable {
    private static final int COM_BINLOG_DUMP = 0x12;
    private static final int COM_BINLOG_DUMP_GTID = 0x1E;
    private static final int THROUGH_GTID = 4;
    private static final int FIRST_EVENT = 4;
    private static final Duration IDLE_SIGNAL = Duration.ofMillis(100);

    /** A server drops a replica's stream when another asks with the same id, so each has its own, far from tablets'. */
    private static final AtomicInteger SERVER_IDS = new AtomicInteger(1 << 30);

    private final ServerConnection server;
    private final int checksumLength;
    private String file = "";

    EventStream(ServerConnection server, GtidSet from) {
        this.server = server;
        checksumLength = "NONE"
                        .equals(server.query("SELECT @@binlog_checksum")
                                .getFirst()
                                .text(0))
                ? 0
                : 4;
        server.update("SET @master_binlog_checksum = @@binlog_checksum, @source_binlog_checksum = @@binlog_checksum,"
                + " @master_heartbeat_period = %1$s, @source_heartbeat_period = %1$s".formatted(IDLE_SIGNAL.toNanos()));
        int id = SERVER_IDS.incrementAndGet();
        switch (server.kind()) {
            case MARIADB -> {
                server.update("SET @mariadb_slave_capability = 4, @slave_gtid_strict_mode = 1,"
                        + " @slave_connect_state = '" + from + "'");
                server.startStream(new PayloadWriter()
                        .int1(COM_BINLOG_DUMP)
                        .int4(FIRST_EVENT)
                        .int2(0)
                        .int4(id));
            }
            case MYSQL -> {
                byte[] set = MysqlGtids.encode(from);
                server.startStream(new PayloadWriter()
                        .int1(COM_BINLOG_DUMP_GTID)
                        .int2(THROUGH_GTID)
                        .int4(id)
                        .int4(0)
                        .fixed(FIRST_EVENT, 8)
                        .int4(set.length)
                        .bytes(set));
            }
        }
    }

    BinlogEvent next() {
        PayloadReader in;
        try {
            in = new PayloadReader(server.nextOfStream());
        } catch (SqlError e) {
            throw e.is(ErrorCode.CANNOT_READ_BINLOG) ? new HistoryLostException(e.getMessage()) : e;
        }
        if (in.int1() != Protocol.OK_HEADER) {
            throw new SqlError(ErrorCode.CONNECTION_LOST, "The server ended its binary log stream");
        }
        BinlogEvent event = BinlogEvent.read(in, file, checksumLength);
        if (event.type() == BinlogEvent.ROTATE) {
            file = SqlText.decode(event.reader().skip(8).rest());
        }
        return event;
    }

    @Override
    public void close() {
        server.abort();
    }
}
