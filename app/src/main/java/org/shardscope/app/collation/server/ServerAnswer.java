package org.shardscope.app.collation.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.TextRows;
import org.shardscope.collations.Collation;

/** What {@code STRCMP} and {@code HEX(WEIGHT_STRING(...))} give for two strings. */
public record ServerAnswer(int order, String leftWeights, String rightWeights) {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();
    private static final int UNKNOWN_CHARACTER_SET = 1115;
    private static final int UNKNOWN_COLLATION = 1273;

    public static ServerAnswer computed(Collation collation, String left, String right) {
        return new ServerAnswer(
                collation.compare(left, right),
                HEX.formatHex(collation.weightString(left)),
                HEX.formatHex(collation.weightString(right)));
    }

    /** The server's own answer, or empty if it has no collation of that name. */
    public static Optional<ServerAnswer> asked(SqlSession session, Collation collation, String left, String right)
            throws SqlFailure {
        String sql = "SELECT STRCMP(%1$s, %2$s), HEX(WEIGHT_STRING(%1$s)), HEX(WEIGHT_STRING(%2$s))"
                .formatted(operand(collation, left), operand(collation, right));
        try {
            List<String> row = TextRows.read(session, sql).getFirst();
            return Optional.of(new ServerAnswer(Integer.signum(Integer.parseInt(row.get(0))), row.get(1), row.get(2)));
        } catch (SqlFailure failure) {
            if (failure.code() == UNKNOWN_COLLATION || failure.code() == UNKNOWN_CHARACTER_SET) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    /** As hex, no text can be read as SQL, whatever the session's character set and {@code sql_mode}. */
    private static String operand(Collation collation, String text) {
        return "CONVERT(_utf8mb4 X'%s' USING %s) COLLATE %s"
                .formatted(
                        HEX.formatHex(text.getBytes(UTF_8)),
                        collation.characterSet().name(),
                        SqlSession.quoteName(collation.name()));
    }
}
