package org.shardscope.engine.gateway.session.charset;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.engine.sql.Expression.Literal;
import org.shardscope.engine.value.ColumnDefinition;
import org.shardscope.engine.value.ErrorCode;
import org.shardscope.engine.value.SqlError;
import org.shardscope.engine.value.SqlText;

/**
 * The character sets in which a client writes statements and reads results.
 *
 * @param connection the collation of the client's string literals
 * @param results null if the client wants each column in its own character set
 */
public record ClientCharsets(
        ServerProfile server,
        CharacterSet client,
        Collation connection,
        @Nullable Collation results) {
    private static final String SYNTAX = "\\'\"`@[]{|}~^";

    public ClientCharsets {
        // In the others, raw bytes inside quotes cannot be told from characters, and a quote or backslash may hide.
        boolean readable = isUtf8(client)
                || (client.maxBytesPerCharacter() == 1
                        && client.decode(SYNTAX.getBytes(US_ASCII)).equals(SYNTAX));
        if (!readable) {
            throw SqlError.unsupported("statements in the character set " + client + ". Use utf8mb4");
        }
        if (results != null && results.characterSet().minBytesPerCharacter() > 1) {
            throw SqlError.unsupported("results in the character set " + results.characterSet());
        }
    }

    /** As after SET NAMES. */
    public static ClientCharsets of(ServerProfile server, Collation collation) {
        return new ClientCharsets(server, collation.characterSet(), collation, collation);
    }

    public String decode(byte[] statement) {
        if (isUtf8(client)) {
            return SqlText.decode(statement);
        }
        String text = client.decode(statement);
        if (!Arrays.equals(client.encode(text), statement)) {
            throw new SqlError(
                    ErrorCode.INVALID_CHARACTERS,
                    "The statement has a byte that is no " + client + " character. Write binary data in hex");
        }
        return text;
    }

    /** A column's name or an error's text, as the client reads them. */
    public byte[] encodeName(String text) {
        return results == null
                        || results.characterSet().isBinary()
                        || results.characterSet().name().equals("utf8mb4")
                ? SqlText.encode(text)
                : results.characterSet().encode(text);
    }

    public ResultConversion results(List<ColumnDefinition> columns) {
        return new ResultConversion(columns, this);
    }

    /** Whether a server, which takes every statement as utf8mb4, reads each string literal as this client means it. */
    public boolean literalsPassUnchanged() {
        return isUtf8(client)
                && (connection.characterSet().isBinary()
                        || connection.characterSet().name().equals("utf8mb4"));
    }

    /** Spells out the bytes of a string that the server or a vindex would otherwise take in another character set. */
    public Literal exact(Literal literal) {
        String value = literal.value();
        if (literal.kind() != Literal.Kind.STRING
                || US_ASCII.newEncoder().canEncode(value)
                || literal.sql().startsWith("_" + literal.introducer() + " x'")) {
            return literal;
        }
        byte[] typed = isUtf8(client) ? SqlText.encode(value) : client.encode(value);
        if (literal.introducer() != null) {
            return Literal.encoded(literal.introducer(), typed);
        }
        if (!UTF_8.newEncoder().canEncode(value) || connection.characterSet().isBinary()) {
            return Literal.binary(typed);
        }
        CharacterSet target = connection.characterSet();
        return isUtf8(target) || !connection.isDefault()
                ? literal
                : Literal.encoded(target.name(), target.encode(value));
    }

    private static boolean isUtf8(CharacterSet charset) {
        return charset.isBinary() || charset.name().startsWith("utf8");
    }
}
