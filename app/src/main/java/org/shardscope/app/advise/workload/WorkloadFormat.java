package org.shardscope.app.advise.workload;

import java.io.IOException;
import java.util.Optional;
import java.util.function.Consumer;
import org.shardscope.engine.control.dump.ScriptReader;
import org.shardscope.engine.control.dump.TextLines;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.RawBytes;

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

    public String title() {
        return title;
    }

    /** Counts the statements by kind. */
    public static Workload read(TextLines lines, Optional<WorkloadFormat> given, Dialect dialect) throws IOException {
        WorkloadTally tally = new WorkloadTally(dialect);
        return tally.finish(read(lines, given, dialect, tally::add));
    }

    /** Hands on every statement in order, and says what the file was. With no format given, its first lines tell. */
    public static String read(
            TextLines lines, Optional<WorkloadFormat> given, Dialect dialect, Consumer<WorkloadEntry> sink)
            throws IOException {
        WorkloadFormat format = given.orElseGet(() -> of(lines.head()));
        ServerLogReader server = new ServerLogReader(lines, dialect, sink);
        switch (format) {
            case SQL -> readScript(lines, dialect, sink);
            case SLOW -> server.readSlow();
            case GENERAL -> server.readGeneral();
            case VTGATE -> VtgateLog.read(lines, sink);
        }
        return format.title;
    }

    private static void readScript(TextLines lines, Dialect dialect, Consumer<WorkloadEntry> sink) throws IOException {
        new ScriptReader(dialect).read(lines, piece -> {
            int stray = RawBytes.firstStray(piece.text(), dialect, _ -> false);
            if (stray >= 0) {
                throw TextLines.notUtf8(piece.lineAt(stray));
            }
            sink.accept(new WorkloadEntry(RawBytes.inHex(piece.text(), dialect), piece.line(), "", ""));
        });
    }

    /** A log may have been cut anywhere, so any early line can be the one that gives it away. */
    private static WorkloadFormat of(String head) {
        for (String line : head.lines().map(ServerLogReader::asLogged).toList()) {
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
