package org.shardscope.engine.sql;

import java.util.HexFormat;
import java.util.List;
import java.util.function.IntPredicate;
import org.shardscope.engine.value.SqlText;

/** Tells binary data in a statement from text that is not UTF-8. Both are the raw bytes of {@link SqlText}. */
public final class RawBytes {
    private RawBytes() {}

    /**
     * Where the first name or string starts that has raw bytes and should not, or -1. A string may have them if it names
     * its character set, or if {@code mayBeBinary} accepts its offset.
     */
    public static int firstStray(String sql, Dialect dialect, IntPredicate mayBeBinary) {
        String previous = "";
        for (Lexeme word : SqlText.hasRawBytes(sql) ? Lexeme.scan(sql, dialect) : List.<Lexeme>of()) {
            boolean introduced = Keywords.isIntroducer(previous) && !previous.startsWith("_utf8");
            if (SqlText.hasRawBytes(word.value())
                    && !(word.kind() == Lexeme.Kind.STRING && (introduced || mayBeBinary.test(word.start())))) {
                return word.start();
            }
            previous = word.key();
        }
        return -1;
    }

    /** The statement with its binary strings in hexadecimal, so that it can be shown. */
    public static String inHex(String sql, Dialect dialect) {
        if (!SqlText.hasRawBytes(sql)) {
            return sql;
        }
        SqlEdit edit = new SqlEdit(sql, dialect);
        for (int i = 0; i < edit.size(); i++) {
            if (edit.word(i).kind() == Lexeme.Kind.STRING
                    && SqlText.hasRawBytes(edit.word(i).value())) {
                edit.replace(
                        i,
                        i,
                        " x'"
                                + HexFormat.of()
                                        .formatHex(SqlText.encode(edit.word(i).value())) + "'");
            }
        }
        return edit.sql();
    }
}
