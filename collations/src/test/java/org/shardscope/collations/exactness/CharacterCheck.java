package org.shardscope.collations.exactness;

import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.CharacterSet;
import org.shardscope.collations.Collation;
import org.shardscope.collations.server.ContractionCandidates;
import org.shardscope.collations.server.Repertoire;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.server.Sweep;

/** Every character of a charset: its weights, and its order against the next one. Also, pairs that might contract. */
final class CharacterCheck implements AutoCloseable {
    private static final int CHUNK = 1024;

    private final Server server;
    private final Repertoire repertoire;
    private final Differences differences;
    private final byte[][] characters;
    private final Sweep singles;
    private final Sweep sequences;
    private final String neighbours;

    CharacterCheck(Server server, Repertoire repertoire, Differences differences) {
        this.server = server;
        this.repertoire = repertoire;
        this.differences = differences;
        characters =
                Arrays.stream(repertoire.codes()).mapToObj(repertoire::bytes).toArray(byte[][]::new);
        singles = sweep(Arrays.stream(repertoire.codes()).mapToObj(code -> new int[] {code}));
        sequences = sweep(sequences());
        neighbours = server.load(
                "salt INT NOT NULL, a VARCHAR(1) CHARACTER SET %s NOT NULL, b VARCHAR(1) CHARACTER SET %1$s NOT NULL"
                        .formatted(repertoire.characterSet()),
                characters.length,
                id -> salt(id) + "," + Server.hex(characters[id]) + "," + Server.hex(next(id)));
    }

    void run(List<Collation> collations) {
        for (Collation collation : collations) {
            checkWeights(collation, singles, "characters weighed");
            if (!collation.name().contains("_nopad")) {
                checkWeights(collation, sequences, "short sequences weighed");
            }
        }
        // One scan of the table serves many collations.
        List<String> digests = collations.stream()
                .map(collation -> "BIT_XOR((STRCMP(a COLLATE `%s`, b) + 2) * salt)".formatted(collation))
                .toList();
        long[] expected = server.list("SELECT " + String.join(",", digests) + " FROM " + neighbours, row -> {
                    long[] values = new long[digests.size()];
                    for (int i = 0; i < values.length; i++) {
                        values[i] = row.getLong(i + 1);
                    }
                    return values;
                })
                .getFirst();
        for (int i = 0; i < expected.length; i++) {
            checkOrder(collations.get(i), expected[i]);
        }
    }

    @Override
    public void close() {
        singles.close();
        sequences.close();
        server.drop(neighbours);
    }

    private void checkOrder(Collation collation, long expectedDigest) {
        long digest = 0;
        for (int id = 0; id < characters.length; id++) {
            digest ^= (collation.compare(characters[id], next(id)) + 2L) * salt(id);
        }
        differences.count("characters compared", characters.length);
        if (digest != expectedDigest) {
            differences.expect(collation + " order digest", expectedDigest, digest, () -> "");
            List<Integer> orders = server.list(
                    "SELECT STRCMP(a COLLATE `%s`, b) FROM %s".formatted(collation, neighbours), row -> row.getInt(1));
            IntStream.range(0, characters.length)
                    .forEach(id -> differences.expect(
                            collation + " character order",
                            orders.get(id),
                            collation.compare(characters[id], next(id)),
                            () -> Server.hex(characters[id]) + " " + Server.hex(next(id))));
        }
    }

    private void checkWeights(Collation collation, Sweep sweep, String kind) {
        List<Long> checksums = sweep.checksums(collation.name());
        for (int chunk = 0; chunk < sweep.size(); chunk++) {
            differences.count(kind, sweep.texts(chunk).size());
            long checksum = Sweep.checksum(collation.weightString(sweep.joined(chunk)));
            if (checksum != checksums.get(chunk)) {
                byte[] first = repertoire.bytes(sweep.texts(chunk).getFirst());
                differences.expect(
                        collation + " chunk", checksums.get(chunk), checksum, () -> "from " + Server.hex(first));
                if (!differences.counts().containsKey(collation + " weights")) {
                    checkEach(collation, sweep.texts(chunk));
                }
            }
        }
    }

    private void checkEach(Collation collation, List<int[]> texts) {
        CharacterSet characterSet = collation.characterSet();
        String table = server.load(
                "t VARCHAR(16) CHARACTER SET " + characterSet,
                texts.size(),
                id -> Server.hex(repertoire.bytes(texts.get(id))));
        server.list("SELECT id, HEX(WEIGHT_STRING(t COLLATE `%s`)) FROM %s".formatted(collation, table), row -> {
            byte[] text = repertoire.bytes(texts.get(row.getInt(1)));
            String weights = HexFormat.of().withUpperCase().formatHex(collation.weightString(text));
            differences.expect(
                    collation + " weights", row.getString(2), weights, () -> Differences.show(characterSet, text));
            return true;
        });
        server.drop(table);
    }

    private Stream<int[]> sequences() {
        if (repertoire.characterSet().equals("utf8mb4")) {
            return Stream.of(
                            ContractionCandidates.latinPairs(),
                            ContractionCandidates.scriptPairs(),
                            ContractionCandidates.suggested())
                    .flatMap(List::stream);
        }
        int count = characters.length <= 256 ? characters.length : 0;
        return IntStream.range(0, count * count).mapToObj(pair -> new int[] {pair / count, pair % count});
    }

    private Sweep sweep(Stream<int[]> texts) {
        return new Sweep(
                server, repertoire, texts.gather(Gatherers.windowFixed(CHUNK)).toList());
    }

    private byte[] next(int id) {
        return characters[(id + 1) % characters.length];
    }

    /** Scattered, so that wrong answers do not cancel each other. */
    private static int salt(int id) {
        long mixed = (id + 1) * 0x9E3779B97F4A7C15L;
        return (int) (((mixed ^ (mixed >>> 29)) * 0xBF58476D1CE4E5B9L) >>> 33) | 1;
    }
}
