package org.shardscope.engine.binlog;

import java.util.Comparator;
import java.util.List;
import org.shardscope.engine.wire.Row;
import org.shardscope.engine.wire.ServerConnection;

/** A place in one server's binary log files. */
public record LogPlace(String file, long offset) implements Comparable<LogPlace> {
    private static final Comparator<LogPlace> ORDER = Comparator.comparingInt((LogPlace place) -> place.file.length())
            .thenComparing(LogPlace::file)
            .thenComparingLong(LogPlace::offset);

    /** The end of the last commit that readers of a MariaDB server see. */
    static LogPlace visible(ServerConnection server) {
        List<Row> status = server.query("SHOW STATUS LIKE 'Binlog\\_snapshot\\_%'");
        return new LogPlace(
                String.valueOf(status.get(0).text(1)),
                Long.parseLong(String.valueOf(status.get(1).text(1))));
    }

    @Override
    public int compareTo(LogPlace other) {
        return ORDER.compare(this, other);
    }
}
