package org.shardscope.app.advise.workload;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.util.List;
import java.util.Optional;
import org.shardscope.engine.sql.Dialect;

/** The kinds of file that hold a workload. Each is read as a stream, so its size does not matter. */
public enum WorkloadFormat {
    SQL("SQL script"),
    SLOW("slow log"),
    GENERAL("general log"),
    VTGATE("vtgate query log");

    private final String title;

    WorkloadFormat(String title) {
        this.title = title;
    }

    /** With no format given, the file's first lines tell. */
    public static Workload read(InputStream in, Optional<WorkloadFormat> given, Dialect dialect) throws IOException {
        LogLines lines = new LogLines(new InputStreamReader(in, UTF_8));
        List<String> head = lines.head();
        if (!head.isEmpty()
                && head.getFirst()
                        .substring(0, Math.min(16, head.getFirst().length()))
                        .contains("\0")) {
            throw new IOException("it is not UTF-8 text");
        }
        WorkloadFormat format = given.orElseGet(() -> of(head));
        WorkloadTally tally = new WorkloadTally(dialect);
        switch (format) {
            case SQL -> new ScriptReader(tally, dialect).read(lines);
            case SLOW -> new ServerLogReader(tally).readSlow(lines);
            case GENERAL -> new ServerLogReader(tally).readGeneral(lines);
            case VTGATE -> VtgateLog.read(lines, tally);
        }
        return tally.finish(format.title);
    }

    /** A log may have been cut anywhere, so any early line can be the one that gives it away. */
    private static WorkloadFormat of(List<String> head) {
        for (String line : head) {
            if (ServerLogReader.startsSlowEntry(line)) {
                return SLOW;
            }
            if (ServerLogReader.startsGeneralEntry(line)) {
                return GENERAL;
            }
            if (VtgateLog.isEntry(line)) {
                return VTGATE;
            }
        }
        return SQL;
    }
}
