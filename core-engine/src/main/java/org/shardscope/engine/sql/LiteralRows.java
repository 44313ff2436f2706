package org.shardscope.engine.sql;

import static java.util.stream.Collectors.joining;

import com.google.common.primitives.Longs;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.shardscope.engine.value.SqlError;

/** An INSERT or REPLACE of rows of constants, as a dump has them. Only the places of its cells are found, which is fast. */
public final class LiteralRows {
    private final String sql;
    private final Dialect dialect;
    private final String verb;
    private final TableName table;
    private final List<String> columns;

    /** Where each bracket and comma of each row is. */
    private int[] marks = new int[64];

    private int markCount;
    private int width;

    private LiteralRows(String sql, Tokens in) {
        this.sql = sql;
        dialect = in.dialect;
        String first = in.expectAny("insert", "replace");
        in.acceptAny("low_priority", "delayed");
        verb = in.accept("ignore") ? first + " ignore" : first;
        in.accept("into");
        table = in.tableName();
        columns = in.optionalNames();
        in.expectAny("values", "value");
    }

    /** Null for any other statement, and for one with functions, variables or comments among its rows. */
    public static @Nullable LiteralRows of(String sql, Dialect dialect) {
        if (!Set.of("insert", "replace").contains(Script.firstWord(sql, dialect))) {
            return null;
        }
        try {
            Tokens in = new Tokens(sql, dialect);
            LiteralRows rows = new LiteralRows(sql, in);
            return rows.findRows(in.previousEnd()) ? rows : null;
        } catch (SqlError another) {
            return null;
        }
    }

    private boolean findRows(int from) {
        int at = from - 1;
        do {
            at = afterBlanks(at + 1);
            int before = markCount;
            at = Characters.at(sql, at) == '(' ? rowEnd(at) : -1;
            if (at < 0 || (before > 0 && markCount - before != width + 1)) {
                return false;
            }
            width = markCount - before - 1;
            at = afterBlanks(at);
        } while (Characters.at(sql, at) == ',');
        return at == sql.length() && !cell(0, 0).isEmpty();
    }

    private int rowEnd(int open) {
        mark(open);
        for (int at = open + 1; at > 0 && at < sql.length(); at++) {
            char c = sql.charAt(at);
            switch (c) {
                case '\'', '"' ->
                    at = Characters.quotesName(c, dialect)
                            ? -1
                            : Characters.quoteEnd(sql, at, Characters.hasEscapes(c, dialect)) - 1;
                case ',' -> mark(at);
                case ')' -> {
                    mark(at);
                    return at + 1;
                }
                case '(', '@', '/', '#', '`', '?', ':' -> at = -1;
                case '-' -> at = Characters.startsLineComment(sql, at) ? -1 : at;
                default -> {}
            }
        }
        return -1;
    }

    private int afterBlanks(int from) {
        int at = from;
        while (Characters.isSpace(Characters.at(sql, at))) {
            at++;
        }
        return at;
    }

    private void mark(int at) {
        if (markCount == marks.length) {
            marks = Arrays.copyOf(marks, 2 * markCount);
        }
        marks[markCount++] = at;
    }

    public TableName table() {
        return table;
    }

    /** Empty if the statement lists none. */
    public List<String> columns() {
        return columns;
    }

    public int width() {
        return width;
    }

    public int size() {
        return markCount / (width + 1);
    }

    private String cell(int row, int column) {
        int mark = row * (width + 1) + column;
        return sql.substring(marks[mark] + 1, marks[mark + 1]).strip();
    }

    public Expression value(int row, int column) {
        String cell = cell(row, column);
        // Most keys are ids, for which the parser is slow.
        return cell.length() < 19 && Longs.tryParse(cell) instanceof Long id && id >= 0
                ? Expression.Literal.of(id)
                : Parser.parseExpression(cell, dialect);
    }

    /** The column in which a character of the rows lies. */
    public int columnAt(int offset) {
        return Math.floorMod(-Arrays.binarySearch(marks, 0, markCount, offset) - 2, width + 1);
    }

    /** The statement up to its first row, for another table. {@code listed} may be empty. */
    public String head(TableName into, List<String> listed) {
        String names = listed.stream().map(Printer::identifier).collect(joining(", ", " (", ")"));
        return verb + " into " + Printer.print(into) + (listed.isEmpty() ? "" : names) + " values ";
    }

    /** Appends the rows from {@code first} up to and without {@code end}, as they were written. */
    public StringBuilder appendRows(StringBuilder to, int first, int end) {
        return to.append(sql, marks[first * (width + 1)], marks[end * (width + 1) - 1] + 1);
    }

    public String into(TableName other) {
        return head(other, columns) + sql.substring(marks[0]);
    }
}
