package org.shardscope.app.advise.workload;

import static java.util.Objects.requireNonNullElse;

import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.control.dump.TextLines;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.RawBytes;
import org.shardscope.engine.sql.Script;

/** Reads the slow and general logs of MySQL and MariaDB. In both, a statement goes on until the next entry starts. */
final class ServerLogReader {
    /**
     * MySQL times every entry since 5.7, at first with no tab after it. Before, as in MariaDB, an entry of the same second
     * has only blanks. Where a copy has lost its tabs, only the commands' names tell an entry from a line of SQL.
     */
    private static final Pattern GENERAL_ENTRY = Pattern.compile(
            "(?:\\d{4}-\\d\\d-\\d\\dT[\\d:.]+(?:Z|[+-]\\d\\d:\\d\\d)?|\\d{6} +\\d+:\\d\\d:\\d\\d|\\s)\\s*+(\\d+) +"
                    + "((?:Query|Execute|Prepare|Connect|Quit|Init DB|Close stmt|Reset stmt|Field List|Statistics|Ping"
                    + "|Change user|Long Data|Set option)(?=\\s|$)|[A-Z][A-Za-z_ ]{2,20}?(?=\\t))[ \\t]*");

    private static final Pattern LOGIN = Pattern.compile("\\S* (?:as \\S* )?on (\\S*)");

    /** CloudWatch exports each event after its own time, which has three decimals where a server writes six. */
    private static final Pattern EXPORT_TIME =
            Pattern.compile("\\d{4}-\\d\\d-\\d\\dT[\\d:]{8}\\.\\d{3}Z (?! *\\d+ [A-Z])");

    /** What a server writes whenever it opens the file. */
    private static final Pattern BANNER =
            Pattern.compile(".*, Version: .* started with:|(?i:tcp port): \\d+.*|Time\\s+Id Command\\s+Argument");

    private static final Pattern SLOW_PREAMBLE = Pattern.compile(
            "#(?:(?:.* Id| Thread_id): +(\\d+))?.*|use `?([^`;]+)`?;|SET (?:(?:last_)?insert_id=\\d+,)*timestamp=[\\d.]+;|");

    /** In the place of such an entry, so that reports list it. One such client must not make the whole log useless. */
    static final String NOT_UTF8 = "`Text that is not UTF-8`";

    private final TextLines lines;
    private final Dialect dialect;
    private final Consumer<WorkloadEntry> sink;
    private final StringBuilder statement = new StringBuilder();

    /** Of the open connections. A log that was cut up may never close them. */
    private final Map<String, String> databases = CacheBuilder.newBuilder()
            .maximumSize(100_000)
            .<String, String>build()
            .asMap();

    private String connection = "";
    private String database = "";
    private long startLine;

    ServerLogReader(TextLines lines, Dialect dialect, Consumer<WorkloadEntry> sink) {
        this.lines = lines;
        this.dialect = dialect;
        this.sink = sink;
    }

    static String asLogged(String line) {
        Matcher time = EXPORT_TIME.matcher(line);
        return time.lookingAt() ? line.substring(time.end()) : line;
    }

    static boolean startsSlowEntry(String line) {
        return line.startsWith("# User@Host: ") || line.startsWith("# Time: ") || line.startsWith("# Query_time: ");
    }

    static boolean startsGeneralEntry(String line) {
        return GENERAL_ENTRY.matcher(line).lookingAt();
    }

    void readSlow() throws IOException {
        boolean inEntry = false;
        Matcher preamble = SLOW_PREAMBLE.matcher("");
        for (String line = next(); line != null; line = next()) {
            if (startsSlowEntry(line) || isBanner(line)) {
                finishStatement();
                inEntry = line.startsWith("#");
            }
            if (statement.isEmpty() && preamble.reset(line.stripTrailing()).matches()) {
                connection = requireNonNullElse(preamble.group(1), connection);
                database = requireNonNullElse(preamble.group(2), database);
            } else if (inEntry) {
                append(line);
            }
        }
        finishStatement();
    }

    /** A prepared statement counts when it is executed, which the log shows with its values. */
    void readGeneral() throws IOException {
        boolean inStatement = false;
        Matcher entry = GENERAL_ENTRY.matcher("");
        for (String line = next(); line != null; line = next()) {
            if (entry.reset(line).lookingAt()) {
                finishStatement();
                connection = entry.group(1);
                inStatement = start(entry.group(2), line.substring(entry.end()));
            } else if (isBanner(line)) {
                finishStatement();
                inStatement = true;
            } else if (inStatement) {
                append(line);
            }
        }
        finishStatement();
    }

    /** Whether the lines up to the next entry count. Where none belong, they are damaged entries, which reports must list. */
    private boolean start(String command, String argument) throws IOException {
        switch (command) {
            case "Query", "Execute" -> {
                database = databases.getOrDefault(connection, "");
                append(argument);
            }
            case "Connect", "Change user" -> {
                Matcher login = LOGIN.matcher(argument);
                databases.put(connection, login.lookingAt() ? login.group(1) : "");
            }
            case "Init DB" -> databases.put(connection, argument.strip());
            case "Quit" -> databases.remove(connection);
            default -> {}
        }
        return !command.equals("Prepare");
    }

    private @Nullable String next() throws IOException {
        String line = lines.next();
        return line == null ? null : asLogged(line);
    }

    private static boolean isBanner(String line) {
        String text = line.stripTrailing();
        return (text.startsWith("T") || text.endsWith("started with:"))
                && BANNER.matcher(text).matches();
    }

    private void append(String line) throws IOException {
        if (statement.isEmpty()) {
            startLine = lines.number();
        }
        statement.append(line).append('\n');
        lines.requireFits(statement.length());
    }

    /** An entry may hold several statements. Applications send any bytes in their strings. */
    private void finishStatement() {
        String entry = statement.toString();
        statement.setLength(0);
        if (RawBytes.firstStray(entry, dialect, _ -> true) >= 0) {
            sink.accept(new WorkloadEntry(NOT_UTF8, startLine, connection, database));
        } else if (!entry.isBlank()) {
            for (Script.Piece piece : Script.split(RawBytes.inHex(entry, dialect), dialect)) {
                sink.accept(new WorkloadEntry(piece.text().strip(), startLine, connection, database));
                if (Script.firstWord(piece.text(), dialect).equals("use")) {
                    database = Lexeme.scan(piece.text(), dialect).getLast().value();
                    databases.put(connection, database);
                }
            }
        }
    }
}
