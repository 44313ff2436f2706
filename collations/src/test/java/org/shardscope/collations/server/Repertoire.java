package org.shardscope.collations.server;

import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import org.shardscope.collations.table.Bytes;
import org.shardscope.collations.table.CodeTable;
import org.shardscope.collations.table.Encoding;
import org.shardscope.collations.table.Encoding.Form;

/** Every byte sequence that the server takes as one character of a charset, in a table of {@code code} and {@code c}. */
public final class Repertoire {
    private final String characterSet;
    private final Encoding encoding;
    private final int[] codes;
    private final String table;

    public Repertoire(Server server, String characterSet, int maxBytes) {
        this.characterSet = characterSet;
        this.encoding = new Encoding(formOf(characterSet, maxBytes), CodeTable.EMPTY);
        int[] candidates = IntStream.range(0, encoding.form().codeLimit())
                .filter(code -> isCandidate(code, maxBytes))
                .toArray();
        String raw = server.load(
                "code INT NOT NULL, b VARBINARY(4) NOT NULL",
                candidates.length,
                id -> candidates[id] + "," + Server.hex(bytes(candidates[id])));
        // Room to spare, because the server cuts a weight string to a length that it derives from the column's.
        table = server.load("code INT NOT NULL, c VARCHAR(8) CHARACTER SET " + characterSet + " NOT NULL", 0, _ -> "");
        // With a space after it, because MySQL lets any one byte pass at the end of an eucjpms string.
        String spaced = "CONCAT(b, " + Server.hex(bytes(' ')) + ")";
        String converted = "CONVERT(" + spaced + " USING " + characterSet + ")";
        server.execute(
                "INSERT INTO %s SELECT id, code, b FROM %s WHERE CAST(%s AS BINARY) = %s AND CHAR_LENGTH(%3$s) = 2"
                        .formatted(table, raw, converted, spaced));
        server.drop(raw);
        // MySQL lets any byte pass as ascii in an expression, but stores only real ASCII.
        server.execute("DELETE FROM " + table + " WHERE LENGTH(c) = 0");
        codes = server.list("SELECT GROUP_CONCAT(code) FROM " + table, row -> row.getString(1)).stream()
                .flatMap(list -> Arrays.stream(list.split(",")))
                .mapToInt(Integer::parseInt)
                .sorted()
                .toArray();
    }

    public static Form formOf(String characterSet, int maxBytes) {
        if (characterSet.startsWith("utf") || characterSet.equals("ucs2")) {
            return Form.valueOf(characterSet.toUpperCase(Locale.ROOT));
        }
        return maxBytes == 1 ? Form.SINGLE_BYTE : Form.MULTI_BYTE;
    }

    public String characterSet() {
        return characterSet;
    }

    public Encoding encoding() {
        return encoding;
    }

    /** In ascending order. */
    public int[] codes() {
        return codes;
    }

    public String table() {
        return table;
    }

    public byte[] bytes(int... text) {
        Bytes out = new Bytes(4 * text.length);
        for (int code : text) {
            encoding.write(code, out);
        }
        return out.toByteArray();
    }

    private boolean isCandidate(int code, int maxBytes) {
        if (encoding.form() != Form.MULTI_BYTE) {
            return true;
        }
        int length = bytes(code).length;
        return length == 2 ? code >= 0x8000 : length == 1 || length == maxBytes;
    }
}
