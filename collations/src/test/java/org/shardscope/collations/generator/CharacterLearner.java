package org.shardscope.collations.generator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.shardscope.collations.server.Repertoire;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.server.Sweep;
import org.shardscope.collations.table.TableFile.Run;

/**
 * Learns the weights of each character of a charset. Most blocks weigh the same in many collations, so it fetches
 * only those whose checksum is new.
 */
final class CharacterLearner {
    private static final int BLOCK = 1024;

    private final Server server;
    private final Repertoire repertoire;
    private final List<Integer> blocks;
    private final Sweep sweep;
    private final Map<Fingerprint, List<Runs>> known = new HashMap<>();

    private record Fingerprint(int block, int levels, long checksum) {}

    CharacterLearner(Server server, Repertoire repertoire) {
        this.server = server;
        this.repertoire = repertoire;
        Map<Integer, List<int[]>> byBlock = Arrays.stream(repertoire.codes())
                .mapToObj(code -> new int[] {code})
                .collect(Collectors.groupingBy(text -> text[0] / BLOCK, TreeMap::new, Collectors.toList()));
        blocks = List.copyOf(byBlock.keySet());
        sweep = new Sweep(server, repertoire, List.copyOf(byBlock.values()));
    }

    /** By block, the runs of each level. */
    Map<Integer, List<Runs>> learn(WeightLayout layout) {
        List<Long> checksums = sweep.checksums(layout.collation());
        Map<Integer, List<Runs>> byBlock = new TreeMap<>();
        List<String> unseen = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            Fingerprint fingerprint = new Fingerprint(blocks.get(i), layout.levels(), checksums.get(i));
            byBlock.put(fingerprint.block, known.computeIfAbsent(fingerprint, _ -> {
                unseen.add(Integer.toString(fingerprint.block));
                return Stream.generate(Runs::new).limit(layout.levels()).toList();
            }));
        }
        if (!unseen.isEmpty()) {
            String sql = "SELECT code, %s FROM %s WHERE code DIV %d IN (%s)"
                    .formatted(layout.columns("c"), repertoire.table(), BLOCK, String.join(",", unseen));
            server.list(sql, row -> {
                int code = row.getInt(1);
                int[][] weights = layout.read(row, 2);
                for (int level = 0; level < weights.length; level++) {
                    byBlock.get(code / BLOCK).get(level).add(code, weights[level]);
                }
                return true;
            });
        }
        return byBlock;
    }

    /** Joins blocks into the runs of each level. */
    static List<List<Run>> join(Map<Integer, List<Runs>> byBlock, int levels) {
        return IntStream.range(0, levels)
                .mapToObj(level -> {
                    Runs joined = new Runs();
                    byBlock.values().forEach(block -> block.get(level).toList().forEach(joined::add));
                    return joined.toList();
                })
                .toList();
    }
}
