package org.shardscope.engine.sql;

import java.util.List;

/**
 * {@code key} is what the grammar matches: a word in lower case, a symbol, or "" for anything else. {@code value} is
 * the text with quotes and escapes undone. {@code comments} are the hints and directives just before the token.
 */
record Token(Token.Kind kind, String key, String value, int start, int end, List<String> comments) {
    enum Kind {
        WORD,
        /** Quoted or joined to a dot, and so never a keyword. */
        NAME,
        STRING,
        NATIONAL_STRING,
        INTEGER,
        DECIMAL,
        FLOAT,
        HEX,
        BIT,
        USER_VARIABLE,
        ARGUMENT,
        SYMBOL,
        END
    }
}
