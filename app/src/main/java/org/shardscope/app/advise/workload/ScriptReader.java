package org.shardscope.app.advise.workload;

import java.io.IOException;
import java.util.List;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Script;

/** Cuts a script into statements a part at a time. Each part's last statement may go on, so it waits for the next. */
final class ScriptReader {
    private static final int PART_LENGTH = 128 << 10;

    private final WorkloadTally tally;
    private final Dialect dialect;
    private final StringBuilder pending = new StringBuilder();
    private String delimiter = ";";
    private long firstLine = 1;

    ScriptReader(WorkloadTally tally, Dialect dialect) {
        this.tally = tally;
        this.dialect = dialect;
    }

    void read(LogLines lines) throws IOException {
        long cutAt = PART_LENGTH;
        for (String line = lines.next(); line != null; line = lines.next()) {
            pending.append(line).append('\n');
            if (pending.length() > cutAt) {
                cut(false);
                lines.requireFits(pending.length());
                cutAt = Math.min(
                        PART_LENGTH + 2L * pending.length(), PART_LENGTH + (long) LogLines.MAX_STATEMENT_LENGTH);
            }
        }
        cut(true);
    }

    private void cut(boolean atEnd) {
        String text = pending.toString();
        List<Script.Span> spans = Script.locate(text, dialect, delimiter);
        int done = 0;
        for (int i = 0; i < spans.size(); i++) {
            Script.Span span = spans.get(i);
            for (; done < span.start(); done++) {
                firstLine += text.charAt(done) == '\n' ? 1 : 0;
            }
            delimiter = span.delimiter();
            if (atEnd || i < spans.size() - 1) {
                tally.add(text.substring(span.start(), span.end()), firstLine);
            }
        }
        pending.delete(0, done);
    }
}
