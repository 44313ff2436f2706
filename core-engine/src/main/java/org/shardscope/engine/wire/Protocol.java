package org.shardscope.engine.wire;

/** The numbers of the MySQL client/server protocol. */
public final class Protocol {
    public static final int CLIENT_LONG_PASSWORD = 1;
    public static final int CLIENT_FOUND_ROWS = 1 << 1;
    public static final int CLIENT_LONG_FLAG = 1 << 2;
    public static final int CLIENT_CONNECT_WITH_DB = 1 << 3;
    public static final int CLIENT_LOCAL_FILES = 1 << 7;
    public static final int CLIENT_PROTOCOL_41 = 1 << 9;
    public static final int CLIENT_SSL = 1 << 11;
    public static final int CLIENT_TRANSACTIONS = 1 << 13;
    public static final int CLIENT_SECURE_CONNECTION = 1 << 15;
    public static final int CLIENT_MULTI_STATEMENTS = 1 << 16;
    public static final int CLIENT_MULTI_RESULTS = 1 << 17;
    public static final int CLIENT_PLUGIN_AUTH = 1 << 19;
    public static final int CLIENT_CONNECT_ATTRS = 1 << 20;
    public static final int CLIENT_PLUGIN_AUTH_LENENC_DATA = 1 << 21;
    public static final int CLIENT_SESSION_TRACK = 1 << 23;
    public static final int CLIENT_DEPRECATE_EOF = 1 << 24;

    public static final int STATUS_IN_TRANSACTION = 1;
    public static final int STATUS_AUTOCOMMIT = 1 << 1;
    public static final int STATUS_MORE_RESULTS = 1 << 3;
    public static final int STATUS_NO_BACKSLASH_ESCAPES = 1 << 9;
    public static final int STATUS_IN_READ_ONLY_TRANSACTION = 1 << 13;
    public static final int STATUS_SESSION_CHANGED = 1 << 14;

    public static final int COM_QUIT = 0x01;
    public static final int COM_INIT_DB = 0x02;
    public static final int COM_QUERY = 0x03;
    public static final int COM_FIELD_LIST = 0x04;
    public static final int COM_STATISTICS = 0x09;
    public static final int COM_PROCESS_KILL = 0x0C;
    public static final int COM_PING = 0x0E;
    public static final int COM_CHANGE_USER = 0x11;
    public static final int COM_STMT_PREPARE = 0x16;
    public static final int COM_STMT_EXECUTE = 0x17;
    public static final int COM_STMT_SEND_LONG_DATA = 0x18;
    public static final int COM_STMT_CLOSE = 0x19;
    public static final int COM_STMT_RESET = 0x1A;
    public static final int COM_SET_OPTION = 0x1B;
    public static final int COM_RESET_CONNECTION = 0x1F;

    public static final int OK_HEADER = 0x00;
    public static final int MORE_AUTH_DATA_HEADER = 0x01;
    public static final int LOCAL_FILE_HEADER = 0xFB;
    public static final int EOF_HEADER = 0xFE;
    public static final int AUTH_SWITCH_HEADER = 0xFE;
    public static final int ERROR_HEADER = 0xFF;

    private Protocol() {}
}
