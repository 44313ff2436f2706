package org.shardscope.engine.gateway.session.charset;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ImmutableMap;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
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
    private static final Pattern SUPPLEMENTARY = Pattern.compile("[\\x{10000}-\\x{10FFFF}]");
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
        if (results != null && !isUtf8(results.characterSet())) {
            return results.characterSet().encode(text);
        }
        // Bytes that were no UTF-8 go back as they came, like the surrogate pairs that drivers write in utf8mb3.
        boolean narrow = results != null && results.characterSet().name().equals("utf8mb3");
        return SqlText.encode(narrow ? SUPPLEMENTARY.matcher(text).replaceAll("?") : text);
    }

    public ResultConversion results(List<ColumnDefinition> columns) {
        return new ResultConversion(columns, this);
    }

    /** The values of the session's variables. */
    public Map<String, String> variables() {
        return ImmutableMap.of(
                "character_set_client",
                client.name(),
                "character_set_connection",
                connection.characterSet().name(),
                "collation_connection",
                connection.name(),
                "character_set_results",
                results == null ? "" : results.characterSet().name());
    }

    /** Servers take statements as utf8mb4, but for a client whose strings they must see as malformed utf8mb3 if they are. */
    public boolean sendsUtf8mb3() {
        return isUtf8(connection.characterSet())
                && !connection.characterSet().isBinary()
                && !isUtf8mb4(connection.characterSet())
                && !converts();
    }

    /** Whether a server reads each string literal as this client means it. */
    public boolean literalsPassUnchanged() {
        return isUtf8(client)
                && !converts()
                && (connection.characterSet().isBinary() || isUtf8mb4(connection.characterSet()));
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
        CharacterSet target = connection.characterSet();
        if (literal.introducer() != null || target.isBinary()) {
            return Literal.encoded(requireNonNullElse(literal.introducer(), target.name()), typed);
        }
        byte[] bytes = converts() ? client.convert(typed, target) : typed;
        if (isUtf8(target) && !converts()) {
            // No vindex may take for text what the server finds malformed.
            return sendsUtf8mb3() && value.codePoints().anyMatch(Character::isSupplementaryCodePoint)
                    ? new Literal(Literal.Kind.STRING, literal.sql(), SqlText.raw(bytes), null)
                    : literal;
        }
        String text = target.decode(bytes);
        if ((!isUtf8(target) && connection.isDefault()) || !Arrays.equals(target.encode(text), bytes)) {
            return Literal.encoded(target.name(), bytes);
        }
        return text.equals(value) ? literal : Literal.string(text);
    }

    /** Whether a server changes a literal's bytes on their way from the client's character set to the connection's. */
    private boolean converts() {
        CharacterSet target = connection.characterSet();
        return !client.equals(target) && !client.isBinary() && !target.isBinary();
    }

    private static boolean isUtf8mb4(CharacterSet charset) {
        return charset.name().equals("utf8mb4");
    }

    private static boolean isUtf8(CharacterSet charset) {
        return charset.isBinary() || charset.name().startsWith("utf8");
    }
}
