package org.shardscope.app.workbench.editor;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import javafx.scene.control.IndexRange;
import org.shardscope.engine.sql.Dialect;
import org.shardscope.engine.sql.Lexeme;
import org.shardscope.engine.sql.Script;

/**
 * Lays statements out, a clause to a line. It changes only the space between tokens and the case of keywords. What a
 * server keeps as it was written stays so: a stored program, and a selected expression that names its own column.
 */
final class SqlFormatter {
    private static final int WIDTH = 90;
    private static final String INDENT = "  ";
    private static final int NO_BREAK = -1;

    /** Reserved in every version of both servers, and so never a table's name, whose case could matter. */
    private static final Set<String> KEYWORDS = words("""
            add all alter and as asc between by case change check collate column constraint create cross default delete
            desc distinct drop else exists explain false for force foreign from group having if ignore in index inner
            insert interval into is join key left like limit lock natural not null on or order outer primary references
            regexp rename replace right select set straight_join table then to true union unique update use using values
            when where with xor""");

    private static final Set<String> JOIN_WORDS = words("join inner left right outer cross natural straight_join");
    private static final Set<String> CLAUSES =
            words("select from where having limit union except intersect window returning");
    private static final Set<String> CONDITIONS = words("where having");
    private static final Set<String> COMPARISONS = words("= <> != < > <= >= <=> :=");
    private static final Set<String> QUERIES = words("select with insert replace update delete explain vexplain");

    private final String sql;
    private final List<Lexeme> tokens;
    /** For an opening bracket, the place of the closing one. For any other token, its own. */
    private final int[] closing;

    private final int[] widthBefore;
    private final int[] breaks;
    private final BitSet kept = new BitSet();
    private final BitSet capitals = new BitSet();

    private SqlFormatter(String sql, List<Lexeme> tokens) {
        this.sql = sql;
        this.tokens = tokens;
        closing = IntStream.range(0, tokens.size()).toArray();
        widthBefore = new int[tokens.size() + 1];
        breaks = new int[tokens.size()];
        Arrays.fill(breaks, NO_BREAK);
    }

    private static Set<String> words(String text) {
        return Set.of(text.split("\\s+", -1));
    }

    /** Formats the statements that the range touches, and leaves all that is between statements. */
    static String format(String text, Dialect dialect, int from, int to) {
        StringBuilder out = new StringBuilder();
        int copied = 0;
        for (Script.Span span : Script.locate(text, dialect, ";")) {
            if (span.next() > from && span.start() < to) {
                String before = text.substring(copied, span.start());
                boolean sharesLine = before.indexOf('\n') < 0 && before.endsWith(" ") && !before.isBlank();
                out.append(sharesLine && copied > 0 ? before.stripTrailing() + "\n" : before);
                String sql = text.substring(span.start(), span.end());
                out.append(new SqlFormatter(sql, Lexeme.scan(sql, dialect)).statement());
                copied = span.end();
            }
        }
        return out.append(text, copied, text.length()).toString();
    }

    private String statement() {
        // What a version comment holds is code to one server and a comment to another.
        if (sql.contains("/*!") || sql.contains("/*M!") || !measure()) {
            return sql;
        }
        boolean ofTable = key(1).equals("table") || (key(1).equals("temporary") && key(2).equals("table"));
        if (key(0).equals("alter") && ofTable) {
            list(key(3).equals(".") ? 5 : 3, tokens.size(), 0, true);
        } else if (QUERIES.contains(key(0))
                || key(0).equals("(")
                || (key(0).equals("create") && (ofTable || isView()))) {
            block(0, tokens.size(), 0);
        } else {
            return sql;
        }
        return print();
    }

    private boolean isView() {
        return key(1).equals("view") || (key(1).equals("or") && key(3).equals("view"));
    }

    /** False if the text is unfinished. */
    private boolean measure() {
        Deque<Integer> open = new ArrayDeque<>();
        for (int i = 0; i < tokens.size(); i++) {
            Lexeme token = tokens.get(i);
            widthBefore[i + 1] =
                    widthBefore[i] + token.end() - token.start() + (token.kind() == Lexeme.Kind.SYMBOL ? 0 : 1);
            capitals.set(
                    i,
                    token.kind() == Lexeme.Kind.RESERVED
                            && KEYWORDS.contains(token.key())
                            && !key(i - 1).equals(".")
                            && !key(i + 1).equals("."));
            if (key(i).equals("(")) {
                open.push(i);
            } else if (token.kind() == Lexeme.Kind.BROKEN || (key(i).equals(")") && open.isEmpty())) {
                return false;
            } else if (key(i).equals(")")) {
                closing[open.pop()] = i;
            }
        }
        return open.isEmpty();
    }

    private String key(int index) {
        return index >= 0 && index < tokens.size() ? tokens.get(index).key() : "";
    }

    /** The tokens of a range that are not inside its brackets. */
    private List<Integer> outermost(int from, int to) {
        return IntStream.iterate(from, i -> i < to, i -> closing[i] + 1).boxed().toList();
    }

    private void block(int from, int to, int depth) {
        int start = from;
        for (int i : outermost(from, to)) {
            if (i > from && startsClause(i, key(start))) {
                clause(start, i, depth);
                breaks[i] = depth;
                start = i;
            }
        }
        clause(start, to, depth);
    }

    private boolean startsClause(int i, String current) {
        String before = key(i - 1);
        String key = tokens.get(i).kind() == Lexeme.Kind.RESERVED && !before.equals(".") ? key(i) : "";
        boolean inserting = current.equals("insert") || current.equals("replace");
        if (JOIN_WORDS.contains(key)) {
            return !current.equals("select")
                    && !JOIN_WORDS.contains(before)
                    && !before.equals("for")
                    && (key.endsWith("join") || JOIN_WORDS.contains(key(i + 1)));
        }
        return switch (key) {
            case "group", "order" -> key(i + 1).equals("by") && !before.equals("for");
            case "values" -> inserting;
            case "set" ->
                !before.equals("character") && (inserting || current.equals("update") || JOIN_WORDS.contains(current));
            case "on" -> key(i + 1).equals("duplicate") && key(i + 2).equals("key");
            case "for" -> key(i + 1).equals("update") || key(i + 1).equals("share");
            case "into" -> current.equals("select");
            case "update", "delete" -> current.equals("with");
            case "from" -> !before.equals("delete");
            default -> CLAUSES.contains(key);
        };
    }

    private void clause(int from, int to, int depth) {
        String key = key(from);
        switch (key) {
            case "select", "returning" -> {
                int first = key(from + 1).equals("distinct") || key(from + 1).equals("all") ? from + 2 : from + 1;
                list(first, to, depth, false).forEach(this::keepIfUnnamed);
            }
            case "from", "set", "values" -> list(from + 1, to, depth, false);
            case "group", "order" -> list(from + 2, to, depth, false);
            case "on" -> {
                capitals.set(from + 1);
                list(Math.min(from + 4, to), to, depth, false);
            }
            case "create" -> definitions(from, to, depth);
            default -> {
                if (key.equals("limit") && key(from + 2).equals("offset")) {
                    capitals.set(from + 2);
                }
                conditions(from, to, depth, CONDITIONS.contains(key) || JOIN_WORDS.contains(key));
            }
        }
    }

    private void definitions(int from, int to, int depth) {
        int open = outermost(from, to).stream()
                .filter(i -> key(i).equals("("))
                .findFirst()
                .orElse(to);
        if (open == to || isView() || isSubquery(open)) {
            inline(from, to, depth);
        } else {
            list(open + 1, closing[open], depth, true);
            breaks[closing[open]] = depth;
            inline(closing[open] + 1, to, depth);
        }
    }

    /** Puts each item on a line of its own, if there are several and they must or do not fit one. Returns their ranges. */
    private List<IndexRange> list(int from, int to, int depth, boolean always) {
        List<IndexRange> items = new ArrayList<>();
        int start = from;
        for (int i : outermost(from, to)) {
            if (key(i).equals(",")) {
                items.add(new IndexRange(start, i));
                start = i + 1;
            }
        }
        if (start < to) {
            items.add(new IndexRange(start, to));
        }
        boolean apart = (items.size() > 1 || (always && key(from - 1).equals("(")))
                && (always
                        || widthBefore[to] - widthBefore[from] > WIDTH - depth * INDENT.length() - 10
                        || IntStream.range(from, to).anyMatch(this::isSubquery));
        for (IndexRange item : items) {
            if (apart) {
                breaks[item.getStart()] = depth + 1;
            }
            inline(item.getStart(), item.getEnd(), apart ? depth + 1 : depth);
        }
        return items;
    }

    /** Its text is the name of its column, in the result and in a view. */
    private void keepIfUnnamed(IndexRange item) {
        if (!key(item.getEnd() - 2).equals("as")) {
            kept.set(Math.min(item.getStart() + 1, item.getEnd()), item.getEnd());
            capitals.clear(item.getStart(), item.getEnd());
        }
    }

    private void conditions(int from, int to, int depth, boolean apart) {
        int start = from;
        int cases = 0;
        boolean between = false;
        for (int i : apart ? outermost(from, to) : List.<Integer>of()) {
            cases += key(i).equals("case") ? 1 : key(i).equals("end") && cases > 0 ? -1 : 0;
            if (cases == 0 && (key(i).equals("or") || (key(i).equals("and") && !between))) {
                inline(start, i, start == from ? depth : depth + 1);
                breaks[i] = depth + 1;
                start = i;
            }
            between = key(i).equals("between") || (between && !key(i).equals("and"));
        }
        inline(start, to, start == from ? depth : depth + 1);
    }

    /** Only a subquery breaks the line. */
    private void inline(int from, int to, int depth) {
        int cases = 0;
        for (int i = from; i < to; i++) {
            if (isSubquery(i)) {
                breaks[i + 1] = depth + 1;
                block(i + 1, closing[i], depth + 1);
                i = closing[i];
                breaks[i] = depth;
            } else if (key(i).equals("case")) {
                cases++;
            } else if (key(i).equals("end") && cases > 0 && !key(i + 1).equals(".")) {
                cases--;
                capitals.set(i);
            }
        }
    }

    private boolean isSubquery(int index) {
        return key(index).equals("(")
                && (key(index + 1).equals("select") || key(index + 1).equals("with"));
    }

    private String print() {
        StringBuilder out = new StringBuilder();
        int depth = 0;
        int copied = 0;
        for (int i = 0; i < tokens.size(); i++) {
            Lexeme token = tokens.get(i);
            String gap = sql.substring(copied, token.start());
            if (kept.get(i) || i == 0) {
                out.append(gap);
            } else {
                depth = breaks[i] == NO_BREAK ? depth : breaks[i];
                out.append(space(i, gap, "\n" + INDENT.repeat(breaks[i] == NO_BREAK ? depth + 1 : depth)));
            }
            String text = sql.substring(token.start(), token.end());
            out.append(capitals.get(i) && !text.startsWith("\\") ? text.toUpperCase(Locale.ROOT) : text);
            copied = token.end();
        }
        return out.append(sql, copied, sql.length()).toString();
    }

    /** Tokens that touch go on touching unless that cannot matter: {@code count (} is no call, and {@code - -} no comment. */
    private String space(int next, String gap, String newLine) {
        String comment = gap.strip();
        if (!comment.isEmpty()) {
            boolean ownLine = gap.substring(0, gap.indexOf(comment)).contains("\n");
            boolean endsLine = gap.substring(gap.stripTrailing().length()).contains("\n");
            return (ownLine ? newLine : " ") + comment + (endsLine || breaks[next] != NO_BREAK ? newLine : " ");
        }
        String left = key(next - 1);
        String right = key(next);
        if (breaks[next] != NO_BREAK) {
            return newLine;
        }
        if (left.equals("(") || right.equals(")") || right.equals(",")) {
            return "";
        }
        return !gap.isEmpty() || left.equals(",") || COMPARISONS.contains(left) != COMPARISONS.contains(right)
                ? " "
                : "";
    }
}
