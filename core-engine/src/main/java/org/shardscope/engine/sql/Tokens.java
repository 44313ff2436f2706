package org.shardscope.engine.sql;

import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.shardscope.engine.value.SqlError;

/** The parser's place in one statement, and the small phrases that every part of the grammar uses. */
final class Tokens {
    final Dialect dialect;
    final Nesting nesting = new Nesting();
    /** In ON DUPLICATE KEY UPDATE, VALUES is a function and never starts a query. */
    boolean inOnDuplicate;

    private final String sql;
    private final Lexer lexer;
    private final List<Token> ahead = new ArrayList<>();
    private Token current;
    private int previousEnd;
    private int parameters;

    Tokens(String sql, Dialect dialect) {
        this.sql = sql;
        this.dialect = dialect;
        lexer = new Lexer(sql, dialect);
        current = lexer.next();
    }

    Token peek() {
        return current;
    }

    /** The token {@code distance} places after the current one. */
    Token peek(int distance) {
        while (ahead.size() < distance) {
            ahead.add(lexer.next());
        }
        return ahead.get(distance - 1);
    }

    String key() {
        return current.key();
    }

    Token take() {
        if (at(Token.Kind.END)) {
            throw error();
        }
        Token taken = current;
        previousEnd = taken.end();
        current = ahead.isEmpty() ? lexer.next() : ahead.removeFirst();
        return taken;
    }

    boolean at(Token.Kind kind) {
        return current.kind() == kind;
    }

    boolean at(String key) {
        return current.key().equals(key);
    }

    boolean at(String first, String second) {
        return at(first) && peek(1).key().equals(second);
    }

    boolean atAny(String... keys) {
        for (String key : keys) {
            if (at(key)) {
                return true;
            }
        }
        return false;
    }

    boolean atEnd() {
        return at(Token.Kind.END) || at(";");
    }

    boolean accept(String key) {
        boolean found = at(key);
        if (found) {
            take();
        }
        return found;
    }

    /** Takes both or neither. */
    boolean accept(String first, String second) {
        return at(first, second) && accept(first) && accept(second);
    }

    boolean acceptAny(String... keys) {
        return atAny(keys) && accept(key());
    }

    void expect(String key) {
        if (!accept(key)) {
            throw error();
        }
    }

    void expect(String first, String second) {
        expect(first);
        expect(second);
    }

    String expectAny(String... keys) {
        if (!atAny(keys)) {
            throw error();
        }
        return take().key();
    }

    Token expect(Token.Kind kind) {
        if (!at(kind)) {
            throw error();
        }
        return take();
    }

    boolean atName() {
        return at(Token.Kind.NAME)
                || (at(Token.Kind.WORD) && !Keywords.isReserved(key(), dialect) && !Keywords.isIntroducer(key()));
    }

    String name() {
        if (!atName()) {
            throw error();
        }
        return take().value();
    }

    String nameOrString() {
        return at(Token.Kind.STRING) ? take().value() : name();
    }

    /** A charset, collation or engine, in lower case. */
    String lowerCaseName() {
        return at("binary") ? take().key() : nameOrString().toLowerCase(Locale.ROOT);
    }

    int smallNumber() {
        Integer number = at(Token.Kind.INTEGER) ? Ints.tryParse(current.value()) : null;
        if (number == null) {
            throw error();
        }
        take();
        return number;
    }

    TableName tableName() {
        String first = name();
        return accept(".") ? new TableName(first, name()) : TableName.of(first);
    }

    <T> List<T> list(Function<Tokens, T> item) {
        List<T> items = new ArrayList<>();
        do {
            items.add(item.apply(this));
        } while (accept(","));
        return items;
    }

    <T> List<T> bracketed(Function<Tokens, T> item) {
        expect("(");
        List<T> items = list(item);
        expect(")");
        return items;
    }

    <T> List<T> bracketedOrEmpty(Function<Tokens, T> item) {
        return accept("(", ")") ? List.of() : bracketed(item);
    }

    List<String> optionalNames() {
        return at("(") ? bracketed(Tokens::name) : List.of();
    }

    /** Takes one token, or a whole pair of brackets, that the engine passes on unread and so cannot bind. */
    void skip() {
        int open = 0;
        do {
            if (atEnd() || at("?") || (open == 0 && at(")"))) {
                throw error();
            }
            open += at("(") ? 1 : at(")") ? -1 : 0;
            take();
        } while (open > 0);
    }

    /** As {@link #skip}, and gives the text that it took. */
    String skipText() {
        Token first = current;
        skip();
        return textFrom(first);
    }

    /** Skips to the next comma or closing bracket at this level, or to the end. */
    void skipItem() {
        while (!atEnd() && !at(",") && !at(")")) {
            skip();
        }
    }

    int nextParameter() {
        return parameters++;
    }

    boolean followsSpace() {
        return current.start() > previousEnd;
    }

    /** The offset after the last token taken. */
    int previousEnd() {
        return previousEnd;
    }

    /** The text between two offsets, with all its comments. */
    String raw(int from, int to) {
        return sql.substring(from, to);
    }

    String text(Token token) {
        return sql.substring(token.start(), token.end());
    }

    /** The text from {@code first} to the last token taken. */
    String textFrom(Token first) {
        return lexer.source(first.start(), previousEnd);
    }

    /** Skips what is left of the statement, and gives all of it as typed. */
    String finishText() {
        while (!atEnd()) {
            take();
        }
        return sql.substring(0, current.start()).strip();
    }

    /** As {@link #finishText}, for a statement whose body may hold semicolons. */
    String finishCompoundText() {

        int end = -1;
        while (!at(Token.Kind.END)) {
            Token token = take();
            end = !token.key().equals(";") ? -1 : end < 0 ? token.start() : end;
        }
        return end < 0 ? sql.strip() : sql.substring(0, end).strip();
    }

    SqlError error() {
        return errorAt(current);
    }

    SqlError errorAt(Token token) {
        return lexer.syntaxError(token.start());
    }
}
