package org.shardscope.app.advise.workload;

import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the slow and general logs of MySQL and MariaDB. In both, a statement goes on until the next entry starts. */
final class ServerLogReader {
    /** MySQL times every entry. MariaDB has two tabs where the second is the same as before. */
    private static final Pattern GENERAL_ENTRY = Pattern.compile(
            "(?:\\d{4}-\\d\\d-\\d\\dT\\S+|\\d{6} +\\d+:\\d\\d:\\d\\d|\\t)\\t *\\d+ ([A-Z][A-Za-z ]{2,20}?)(?:\\t|$)");

    /** What a server writes whenever it opens the file. */
    private static final Pattern BANNER =
            Pattern.compile(".*, Version: .* started with:|(?i:tcp port): \\d+.*|Time\\s+Id Command\\s+Argument");

    private static final Pattern SLOW_PREAMBLE =
            Pattern.compile("#.*|use \\S+;|SET (?:(?:last_)?insert_id=\\d+,)*timestamp=[\\d.]+;|");

    private final WorkloadTally tally;
    private final StringBuilder statement = new StringBuilder();
    private long startLine;

    ServerLogReader(WorkloadTally tally) {
        this.tally = tally;
    }

    static boolean startsSlowEntry(String line) {
        return line.startsWith("# User@Host: ") || line.startsWith("# Time: ") || line.startsWith("# Query_time: ");
    }

    static boolean startsGeneralEntry(String line) {
        return GENERAL_ENTRY.matcher(line).lookingAt();
    }

    void readSlow(LogLines lines) throws IOException {
        boolean inEntry = false;
        for (String line = lines.next(); line != null; line = lines.next()) {
            if (startsSlowEntry(line) || isBanner(line)) {
                finishStatement();
                inEntry = line.startsWith("#");
            } else if (inEntry
                    && !(statement.isEmpty()
                            && SLOW_PREAMBLE.matcher(line.stripTrailing()).matches())) {
                append(line, lines);
            }
        }
        finishStatement();
    }

    /** A prepared statement counts when it is executed, which the log shows with its values. */
    void readGeneral(LogLines lines) throws IOException {
        boolean inStatement = false;
        Matcher entry = GENERAL_ENTRY.matcher("");
        for (String line = lines.next(); line != null; line = lines.next()) {
            if (entry.reset(line).lookingAt()) {
                finishStatement();
                inStatement = entry.group(1).equals("Query") || entry.group(1).equals("Execute");
                if (inStatement) {
                    append(line.substring(entry.end()), lines);
                }
            } else if (isBanner(line)) {
                inStatement = false;
            } else if (inStatement) {
                append(line, lines);
            }
        }
        finishStatement();
    }

    private static boolean isBanner(String line) {
        String text = line.stripTrailing();
        return (text.startsWith("T") || text.endsWith("started with:"))
                && BANNER.matcher(text).matches();
    }

    private void append(String line, LogLines lines) throws IOException {
        if (statement.isEmpty()) {
            startLine = lines.number();
        }
        statement.append(line).append('\n');
        lines.requireFits(statement.length());
    }

    private void finishStatement() {
        if (!statement.isEmpty()) {
            tally.addEntry(statement.toString(), startLine);
            statement.setLength(0);
        }
    }
}
