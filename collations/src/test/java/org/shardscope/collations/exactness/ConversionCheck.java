package org.shardscope.collations.exactness;

import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.ServerKind;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.server.Sweep;

/** {@code CONVERT} from one charset to each of the others. */
final class ConversionCheck {
    private ConversionCheck() {}

    static void run(
            Server server,
            CharacterSet source,
            List<byte[]> texts,
            List<CharacterSet> targets,
            Differences differences) {
        String table = server.load("t TEXT CHARACTER SET " + source, texts.size(), id -> Server.hex(texts.get(id)));
        String columns = targets.stream()
                .map(target -> "CRC32(CONVERT(t USING `" + target + "`))")
                .collect(Collectors.joining(","));
        server.list("SELECT id, " + columns + " FROM " + table, row -> {
            byte[] text = texts.get(row.getInt(1));
            boolean surrogates = server.kind() == ServerKind.MYSQL
                    && source.name().equals("ucs2")
                    && Character.isSurrogate(source.decode(text).charAt(0));
            for (int i = 0; i < targets.size(); i++) {
                // At a surrogate from ucs2, MySQL gives NULL or cuts the text, where the library gives a question mark.
                if (surrogates && targets.get(i).isUnicode() && !targets.get(i).canEncode(Character.MIN_SURROGATE)) {
                    differences.count("chunks of ucs2 surrogates left out", 1);
                    continue;
                }
                differences.expect(
                        source + " to " + targets.get(i),
                        row.getLong(i + 2),
                        Sweep.checksum(source.convert(text, targets.get(i))),
                        () -> "from " + HexFormat.of().formatHex(text, 0, Math.min(4, text.length)));
            }
            differences.count(
                    "characters converted", (long) source.characterCount(text, 0, text.length) * targets.size());
            return true;
        });
        server.drop(table);
    }
}
