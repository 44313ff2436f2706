package org.shardscope.app.advise.workload;

import java.io.IOException;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.shardscope.app.sqltext.Placeholders;
import org.shardscope.engine.control.dump.TextLines;

/**
 * Reads vtgate's query log, as text or as JSON. Both quote the SQL as Go does, which is not always JSON, and follow it
 * with the bind variables.
 */
final class VtgateLog {
    private static final Pattern ENTRY = Pattern.compile("(?:\\{\"Method\": ?\"|(?=\\w+\\t.*\\t.*\\t'))(\\w+)");
    private static final Pattern SQL_START = Pattern.compile("\"SQL\": ?\"|\\t\"");
    private static final Pattern NUMBER =
            Pattern.compile("\"(\\w+)\": ?\\{\"type\": ?\"\\w+\", ?\"value\": ?(-?[\\d.]+)\\}");
    private static final Pattern TEXT = Pattern.compile(
            "\"(\\w+)\": ?\\{\"type\": ?\"(?!TUPLE)\\w+\", ?\"value\": ?\"(?!\\d+ bytes\")([^\"\\\\']{0,200})\"\\}");
    private static final Pattern SESSION =
            Pattern.compile("(?:\\t|\"SessionUUID\": ?)\"(\\p{XDigit}{8}-[\\p{XDigit}-]{27})\"");
    private static final Pattern HEX_ESCAPE = Pattern.compile("x(\\p{XDigit}{2})|u(\\p{XDigit}{4})");

    private VtgateLog() {}

    static boolean isEntry(String line) {
        Matcher entry = ENTRY.matcher(line);
        return entry.lookingAt() && entry.group(1).matches("(Stream)?Execute(Batch)?|Prepare");
    }

    static void read(TextLines lines, Consumer<WorkloadEntry> sink) throws IOException {
        for (String line = lines.next(); line != null; line = lines.next()) {
            if (line.startsWith("Prepare\t") || line.startsWith("{\"Method\": \"Prepare\"")) {
                continue;
            }
            Matcher start = SQL_START.matcher(line);
            if (!start.find()) {
                // It is no statement, and the report will say so.
                sink.accept(new WorkloadEntry(line, lines.number(), "", ""));
                continue;
            }
            StringBuilder unquoted = new StringBuilder();
            int end = unquote(line, start.end(), unquoted);
            String sql = unquoted.toString();
            String rest = line.substring(end);
            Matcher session = SESSION.matcher(rest);
            sink.accept(new WorkloadEntry(
                    Placeholders.unnamed(sql),
                    () -> Placeholders.fill(sql, values(rest)),
                    lines.number(),
                    session.find() ? session.group(1) : "",
                    ""));
        }
    }

    /** The variables whose values the log shows, as literals. */
    private static Map<String, String> values(String variables) {
        Map<String, String> values = new HashMap<>();
        NUMBER.matcher(variables).results().forEach(found -> values.put(found.group(1), found.group(2)));
        TEXT.matcher(variables).results().forEach(found -> values.put(found.group(1), "'" + found.group(2) + "'"));
        return values;
    }

    /** Returns where the closing quote is. */
    private static int unquote(String line, int start, StringBuilder out) {
        int at = start;
        for (; at < line.length() && line.charAt(at) != '"'; at++) {
            char c = line.charAt(at);
            if (c != '\\' || at + 1 == line.length()) {
                out.append(c);
                continue;
            }
            Matcher hex = HEX_ESCAPE.matcher(line).region(++at, line.length());
            if (hex.lookingAt()) {
                out.append((char) HexFormat.fromHexDigits(line, at + 1, hex.end()));
                at = hex.end() - 1;
            } else {
                int control = "nrt".indexOf(line.charAt(at));
                out.append(control < 0 ? line.charAt(at) : "\n\r\t".charAt(control));
            }
        }
        return at;
    }
}
