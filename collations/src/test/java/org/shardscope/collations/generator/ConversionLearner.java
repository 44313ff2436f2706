package org.shardscope.collations.generator;

import java.util.List;
import org.shardscope.collations.server.Repertoire;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.table.CodeTable;
import org.shardscope.collations.table.Encoding;
import org.shardscope.collations.table.TableFile;
import org.shardscope.collations.table.TableFile.Run;
import org.shardscope.collations.table.Weights;

/** Learns a charset's conversions to and from Unicode, which are not always each other's inverse. */
final class ConversionLearner {
    private ConversionLearner() {}

    static void learn(Server server, Repertoire repertoire, Repertoire unicode, Output output) {
        String name = repertoire.characterSet();
        Runs toUnicode = new Runs();
        String forward = "SELECT code, ORD(CONVERT(c USING utf32)) FROM " + repertoire.table();
        for (int[] pair : server.list(forward, row -> new int[] {row.getInt(1), row.getInt(2)})) {
            boolean unassigned = pair[1] == '?' && pair[0] != '?';
            toUnicode.add(pair[0], unassigned ? new int[0] : new int[] {Weights.of(pair[1], 3)});
        }
        output.write(name + ".to-unicode", file(toUnicode.toList()));

        Encoding encoding =
                new Encoding(repertoire.encoding().form(), CodeTable.EMPTY.with(toUnicode.toList(), List.of()));
        Runs fromUnicode = new Runs();
        String backward = "SELECT code, CAST(CONVERT(c USING %s) AS BINARY) b FROM %s HAVING b <> '?' OR code = 63"
                .formatted(name, unicode.table());
        for (int[] pair : server.list(backward, row -> new int[] {row.getInt(1), code(encoding, row.getBytes(2))})) {
            fromUnicode.add(pair[0], Weights.of(pair[1], 3));
        }
        output.write(name + ".from-unicode", file(fromUnicode.toList()));
    }

    private static int code(Encoding encoding, byte[] bytes) {
        int character = encoding.read(bytes, 0, bytes.length);
        if (Encoding.length(character) != bytes.length || Encoding.code(character) >= Encoding.MALFORMED) {
            throw new IllegalStateException("the server converted a character to malformed " + Server.hex(bytes));
        }
        return Encoding.code(character);
    }

    private static TableFile file(List<Run> runs) {
        return new TableFile("", runs, List.of());
    }
}
