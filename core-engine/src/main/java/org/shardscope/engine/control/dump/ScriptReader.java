package org.shardscope.engine.control.dump;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Expression;
import org.shardscope.engine.sql.Parser;
import org.shardscope.engine.sql.Script;
import org.shardscope.engine.sql.Statement;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/** Cuts a script into statements as it is read, and follows the SET statements that change how the rest is read. */
public final class ScriptReader {
    private static final int PART_LENGTH = 2 << 20;
    private static final String CLIENT = "character_set_client";
    private static final String MODE = "sql_mode";

    /** A statement without its delimiter, which the last may lack. */
    public record Piece(String text, long line, boolean ended) {
        /** The line of one of its characters. */
        public long lineAt(int offset) {
            return line + text.chars().limit(offset).filter(c -> c == '\n').count();
        }
    }

    public interface Handler {
        void accept(Piece piece) throws IOException;
    }

    /** System variables by their names, and user variables with their @. */
    private final Map<String, String> variables = new HashMap<>(Map.of(CLIENT, "utf8mb4", MODE, ""));

    private Dialect dialect;

    public ScriptReader(Dialect dialect) {
        this.dialect = dialect;
    }

    public Dialect dialect() {
        return dialect;
    }

    /** Whether the script has said that its strings are bytes, to be stored as they are. */
    boolean isBinary() {
        return "binary".equals(variables.get(CLIENT));
    }

    /** The handler may call this again, for another file of the same session. */
    public void read(TextLines lines, Handler handler) throws IOException {
        StringBuilder pending = new StringBuilder();
        String delimiter = ";";
        long firstLine = 1;
        int uncut = 0;
        for (boolean atEnd = false; !atEnd; ) {
            String line = lines.next();
            atEnd = line == null;
            if (line != null) {
                lines.requireFits(pending.append(line).append('\n').length());
                // Waiting for the text to double keeps a statement of many lines from being scanned for each.
                if (pending.length() < 2L * uncut + (line.endsWith(delimiter) ? 0 : PART_LENGTH)) {
                    continue;
                }
            }
            String text = pending.toString();
            int done = 0;
            for (Script.Span span : Script.locate(text, dialect, delimiter)) {
                boolean ended = span.next() > span.end();
                if (ended || atEnd) {
                    firstLine += lineEnds(text, done, span.start());
                    Piece piece = new Piece(decode(text.substring(span.start(), span.end())), firstLine, ended);
                    handler.accept(piece);
                    follow(piece);
                    firstLine += lineEnds(text, span.start(), span.next());
                    done = span.next();
                    delimiter = span.delimiter();
                }
            }
            uncut = pending.delete(0, done).length();
        }
    }

    private static int lineEnds(String text, int from, int to) {
        int count = 0;
        for (int at = text.indexOf('\n', from, to); at >= 0; at = text.indexOf('\n', at + 1, to)) {
            count++;
        }
        return count;
    }

    private String decode(String text) throws IOException {
        String name = requireNonNull(variables.get(CLIENT));
        if (name.startsWith("utf8") || isBinary()) {
            return text;
        }
        return Collations.of(ServerKind.MYSQL)
                .characterSet(name)
                .filter(charset -> charset.maxBytesPerCharacter() == 1)
                .orElseThrow(() -> new IOException(
                        "it is not UTF-8 text but " + name + ". Dump it with --default-character-set=utf8mb4"))
                .decode(SqlText.encode(text));
    }

    private void follow(Piece piece) {
        if (!Script.firstWord(piece.text(), dialect).equals("set")) {
            return;
        }
        try {
            if (Parser.parse(piece.text(), dialect) instanceof Statement.SetVariables set) {
                set.settings().forEach(this::follow);
            }
        } catch (SqlError unreadable) {
            // The handler has had it, and says so if that matters.
            return;
        }
        dialect = dialect.withSqlMode(requireNonNull(variables.get(MODE)).replaceAll("\\bansi\\b", "ansi_quotes"));
    }

    private void follow(Statement.Setting setting) {
        switch (setting) {
            case Statement.Setting.Names names -> variables.put(CLIENT, requireNonNullElse(names.charset(), "utf8mb4"));
            case Statement.Setting.CharacterSet set ->
                variables.put(CLIENT, requireNonNullElse(set.charset(), "utf8mb4"));
            case Statement.Setting.User user -> assign("@" + user.name(), user.value());
            case Statement.Setting.Variable system -> assign(system.variable().name(), system.value());
        }
    }

    private void assign(String name, Expression value) {
        String known =
                switch (value) {
                    case Expression.Literal literal -> literal.value().toLowerCase(Locale.ROOT);
                    case Expression.SystemVariable system -> variables.get(system.name());
                    case Expression.UserVariable user ->
                        variables.get("@" + user.name().toLowerCase(Locale.ROOT));
                    default -> null;
                };
        if (known != null && (name.equals(CLIENT) || name.equals(MODE) || value instanceof Expression.SystemVariable)) {
            variables.put(name.toLowerCase(Locale.ROOT), known);
        }
    }
}
