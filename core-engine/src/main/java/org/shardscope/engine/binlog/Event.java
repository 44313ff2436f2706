package org.shardscope.engine.binlog;

import org.shardscope.engine.wire.PayloadReader;

/** One event of a binary log, without its checksum. */
@SuppressWarnings("ArrayRecordComponent") // Events are never compared.
record Event(int type, long seconds, long serverId, LogPlace end, byte[] body) {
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
    static final int MARIADB_GTID = 162;

    PayloadReader reader() {
        return new PayloadReader(body);
    }

    /** Partial JSON updates, tagged GTIDs, and either server's compressed events. */
    boolean isUnreadable() {
        return type == 39 || type == 40 || type == 42 || (type >= 165 && type <= 171);
    }
}
