package org.shardscope.collations.exactness;

import java.util.HexFormat;
import java.util.List;
import org.shardscope.collations.Collation;
import org.shardscope.collations.exactness.Samples.Sample;
import org.shardscope.collations.server.Server;

/** A sample's weight string, its order against its near copy, and whether it matches its pattern. */
record Answer(String weights, int order, boolean like) {
    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    static Answer ofLibrary(Collation collation, Sample sample) {
        return new Answer(
                HEX.formatHex(collation.weightString(sample.text)),
                collation.compare(sample.text, sample.other),
                collation.like(sample.text, sample.pattern));
    }

    static List<Answer> ofServer(Server server, Collation collation, List<Sample> samples) {
        int length = collation.characterSet().isBinary() ? 400 : 100;
        String type = "VARCHAR(%d) COLLATE `%s`".formatted(length, collation);
        String table = server.load("a %s, b %1$s, pattern %1$s".formatted(type), samples.size(), id -> {
            Sample sample = samples.get(id);
            return String.join(",", Server.hex(sample.text), Server.hex(sample.other), Server.hex(sample.pattern));
        });
        List<Answer> answers = server.list(
                "SELECT WEIGHT_STRING(a), STRCMP(a, b), a LIKE pattern FROM " + table,
                row -> new Answer(HEX.formatHex(row.getBytes(1)), row.getInt(2), row.getBoolean(3)));
        server.drop(table);
        return answers;
    }
}
