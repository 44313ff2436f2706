package org.shardscope.engine.binlog;

import com.google.common.base.Splitter;
import java.util.List;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.wire.ServerConnection;

/** A set of transactions, written as the server writes its GTIDs. */
public sealed interface Position permits MariaDbPosition, MysqlPosition {
    static Position parse(ServerKind kind, String text) {
        List<String> parts = Splitter.on(',').trimResults().omitEmptyStrings().splitToList(text);
        return kind == ServerKind.MARIADB ? MariaDbPosition.parse(parts) : MysqlPosition.parse(parts);
    }

    /** All that the server has logged, which takes in every commit that it has acknowledged. */
    static Position current(ServerConnection server) {
        ServerKind kind = kindOf(server);
        String query = kind == ServerKind.MARIADB ? "SELECT @@gtid_binlog_pos" : "SELECT @@gtid_executed";
        return parse(kind, String.valueOf(server.query(query).getFirst().text(0)));
    }

    static ServerKind kindOf(ServerConnection server) {
        return server.serverVersion().contains("MariaDB") ? ServerKind.MARIADB : ServerKind.MYSQL;
    }

    /** On MariaDB this compares sequence numbers, so both must come from one line of history. */
    boolean includes(Position other);
}
