package org.shardscope.engine.sql;

import java.util.ArrayList;
import java.util.List;
import org.shardscope.engine.value.SqlError;

/**
 * A token with its place, for an editor. What lies between two is space or comment.
 *
 * @param key a word in lower case, a symbol, or empty for anything else
 * @param value the text with quotes and escapes undone
 */
public record Lexeme(Kind kind, String key, String value, int start, int end) {
    public enum Kind {
        RESERVED,
        WORD,
        /** Quoted or joined to a dot, and so never a keyword. */
        NAME,
        STRING,
        NUMBER,
        VARIABLE,
        SYMBOL,
        /** The rest of the text, from where it cannot be read, as after an open quote. */
        BROKEN
    }

    /** Reads any text, finished or not, as the dialect's server would. */
    public static List<Lexeme> scan(String sql, Dialect dialect) {
        List<Lexeme> lexemes = new ArrayList<>();
        Lexer lexer = new Lexer(sql, dialect);
        try {
            for (Token token = lexer.next(); token.kind() != Token.Kind.END; token = lexer.next()) {
                lexemes.add(new Lexeme(kind(token, dialect), token.key(), token.value(), token.start(), token.end()));
            }
        } catch (SqlError unreadable) {
            int start = lexemes.isEmpty() ? 0 : lexemes.getLast().end();
            lexemes.add(new Lexeme(Kind.BROKEN, "", sql.substring(start), start, sql.length()));
        }
        return lexemes;
    }

    /** Whether it could name a table, a column or a function. */
    public boolean isName() {
        return kind == Kind.WORD || kind == Kind.NAME;
    }

    private static Kind kind(Token token, Dialect dialect) {
        return switch (token.kind()) {
            case WORD -> Keywords.isReserved(token.key(), dialect) ? Kind.RESERVED : Kind.WORD;
            case NAME -> Kind.NAME;
            case STRING, NATIONAL_STRING -> Kind.STRING;
            case INTEGER, DECIMAL, FLOAT, HEX, BIT -> Kind.NUMBER;
            case USER_VARIABLE, ARGUMENT -> Kind.VARIABLE;
            case SYMBOL, END -> Kind.SYMBOL;
        };
    }
}
