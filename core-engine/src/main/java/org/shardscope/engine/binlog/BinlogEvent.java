package org.shardscope.engine.binlog;

import org.shardscope.client.gtid.GtidSet;
import org.shardscope.engine.binlog.Commit.LoggedStatement;
import org.shardscope.engine.value.SqlText;
import org.shardscope.engine.wire.PayloadReader;

/** One event of a binary log, without its checksum. */
@SuppressWarnings("ArrayRecordComponent") // Events are never compared.
record BinlogEvent(int type, long seconds, long serverId, LogPlace end, byte[] body) {
    static final int HEADER_LENGTH = 19;
    static final int LENGTH_AT = 9;
    static final int TABLE_ID_BYTES = 6;
    private static final int MARIADB_STANDALONE = 1;

    static final int QUERY = 2;
    static final int ROTATE = 4;
    static final int XID = 16;
    static final int TABLE_MAP = 19;
    static final int WRITE_ROWS_V1 = 23;
    static final int UPDATE_ROWS_V1 = 24;
    static final int DELETE_ROWS_V1 = 25;
    static final int INCIDENT = 26;
    static final int HEARTBEAT = 27;
    static final int WRITE_ROWS = 30;
    static final int UPDATE_ROWS = 31;
    static final int DELETE_ROWS = 32;
    static final int MYSQL_GTID = 33;
    static final int XA_PREPARE = 38;
    static final int HEARTBEAT_V2 = 41;
    static final int MYSQL_TAGGED_GTID = 42;
    static final int MARIADB_GTID = 162;

    /** {@code in} holds just this event, from a stream or from {@code file}. */
    static BinlogEvent read(PayloadReader in, String file, int checksumLength) {
        long seconds = in.fixed(4);
        int type = in.int1();
        long serverId = in.fixed(4);
        LogPlace end = new LogPlace(file, in.skip(4).fixed(4));
        return new BinlogEvent(
                type, seconds, serverId, end, in.bytes(Math.max(0, in.skip(2).remaining() - checksumLength)));
    }

    /** The transaction that a GTID event begins. */
    GtidSet gtid() {
        PayloadReader in = reader();
        if (type == MARIADB_GTID) {
            long sequence = in.fixed(8);
            return GtidSet.ofMariaDb(in.fixed(4), serverId, sequence);
        }
        return type == MYSQL_GTID ? MysqlGtids.read(in) : MysqlGtids.readTagged(in);
    }

    /** Whether a GTID event also stands for BEGIN, which only MariaDB's do. */
    boolean opensTransaction() {
        return type == MARIADB_GTID && (reader().skip(12).int1() & MARIADB_STANDALONE) == 0;
    }

    /** What a QUERY event holds. */
    LoggedStatement statement() {
        PayloadReader in = reader();
        int databaseLength = in.skip(8).int1();
        in.skip(in.skip(2).int2());
        String database = SqlText.decode(in.bytes(databaseLength));
        return new LoggedStatement(database, SqlText.decode(in.skip(1).rest()));
    }

    /** What a TABLE_MAP event is about. {@code columns} stands at their description. */
    record Table(long id, String schema, String name, PayloadReader columns) {}

    Table table() {
        PayloadReader in = reader();
        long id = in.fixed(TABLE_ID_BYTES);
        String schema = SqlText.decode(in.bytes(in.skip(2).int1()));
        String name = SqlText.decode(in.bytes(in.skip(1).int1()));
        return new Table(id, schema, name, in.skip(1));
    }

    PayloadReader reader() {
        return new PayloadReader(body);
    }

    /** Partial JSON updates, and either server's compressed events. */
    boolean isUnreadable() {
        return type == 39 || type == 40 || (type >= 165 && type <= 171);
    }
}
