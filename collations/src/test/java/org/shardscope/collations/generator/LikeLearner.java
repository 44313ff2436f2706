package org.shardscope.collations.generator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.shardscope.collations.server.Repertoire;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.table.CodeTable;
import org.shardscope.collations.table.Entry;
import org.shardscope.collations.table.TableFile;
import org.shardscope.collations.table.TableFile.Run;
import org.shardscope.collations.table.Weights;

/**
 * {@code LIKE} mostly matches the characters that compare equal. Where the server parts some of them, this adds a
 * level that does the same.
 */
final class LikeLearner {
    private static final int SUPPLEMENTARY = 0x10000;

    private static final int MOST_LEVELS = 3;

    private final Server server;
    private final Repertoire repertoire;
    private final String collation;

    LikeLearner(Server server, Repertoire repertoire, String collation) {
        this.server = server;
        this.repertoire = repertoire;
        this.collation = collation;
    }

    List<TableFile> learn(List<TableFile> order) {
        boolean ignoresKana = order.size() > MOST_LEVELS
                && matches(List.of(new int[] {'か', 'カ'})).getFirst();
        List<TableFile> levels = new ArrayList<>(ignoresKana ? order.subList(0, MOST_LEVELS) : order);
        List<CodeTable> tables = levels.stream()
                .map(level -> CodeTable.EMPTY.with(level.runs(), List.of()))
                .toList();
        // Where a million characters share one weight, one pair speaks for them all.
        boolean lumped = repertoire.characterSet().equals("utf8mb4")
                && key(tables, SUPPLEMENTARY).equals(key(tables, Character.MAX_CODE_POINT));
        boolean partsLump = lumped
                && !matches(List.of(new int[] {SUPPLEMENTARY, SUPPLEMENTARY + 1}))
                        .getFirst();
        Map<Integer, Integer> parts = part(equalCharacters(tables, lumped ? SUPPLEMENTARY : endOfThirdPlane()));
        if (partsLump || !parts.isEmpty()) {
            levels.add(new TableFile("", runs(parts, partsLump), List.of()));
        }
        return levels;
    }

    /** Later planes have no letters that share a weight, and would make the search slow. */
    private int endOfThirdPlane() {
        return repertoire.encoding().form().isUnicode() ? 0x30000 : 0x70000;
    }

    private List<List<Integer>> equalCharacters(List<CodeTable> tables, int limit) {
        Map<Entry, List<Integer>> groups = new LinkedHashMap<>();
        Arrays.stream(repertoire.codes())
                .takeWhile(code -> code < limit)
                .forEach(code -> groups.computeIfAbsent(key(tables, code), _ -> new ArrayList<>(1))
                        .add(code));
        return groups.values().stream().filter(group -> group.size() > 1).toList();
    }

    /** Numbers the characters that do not match the first of their group; those with one number match each other. */
    private Map<Integer, Integer> part(List<List<Integer>> groups) {
        Map<Integer, Integer> parts = new TreeMap<>();
        for (int round = 1; !groups.isEmpty(); round++) {
            List<int[]> pairs = groups.stream()
                    .flatMap(group -> group.stream().skip(1).map(code -> new int[] {group.getFirst(), code}))
                    .toList();
            List<Boolean> matches = matches(pairs);
            Map<Integer, List<Integer>> unmatched = new TreeMap<>();
            for (int i = 0; i < pairs.size(); i++) {
                if (!matches.get(i)) {
                    parts.put(pairs.get(i)[1], round);
                    unmatched
                            .computeIfAbsent(pairs.get(i)[0], _ -> new ArrayList<>())
                            .add(pairs.get(i)[1]);
                }
            }
            groups = unmatched.values().stream()
                    .filter(group -> group.size() > 1)
                    .toList();
        }
        return parts;
    }

    private List<Boolean> matches(List<int[]> pairs) {
        String table = server.load(
                "a VARCHAR(1) COLLATE %s, b VARCHAR(2) COLLATE %1$s".formatted(collation),
                pairs.size(),
                id -> Server.hex(repertoire.bytes(pairs.get(id)[0])) + ","
                        + Server.hex(repertoire.bytes('\\', pairs.get(id)[1])));
        List<Boolean> matches = server.list("SELECT a LIKE b FROM " + table, row -> row.getBoolean(1));
        server.drop(table);
        return matches;
    }

    private List<Run> runs(Map<Integer, Integer> parts, boolean partsLump) {
        Runs runs = new Runs();
        int next = 0;
        for (Map.Entry<Integer, Integer> part : parts.entrySet()) {
            if (next < part.getKey()) {
                runs.add(new Run(next, part.getKey(), new Entry()));
            }
            runs.add(part.getKey(), Weights.of(part.getValue(), 3));
            next = part.getKey() + 1;
        }
        int limit = repertoire.encoding().form().codeLimit();
        runs.add(new Run(next, partsLump ? SUPPLEMENTARY : limit, new Entry()));
        if (partsLump) {
            runs.add(new Run(SUPPLEMENTARY, limit, new Entry(Weights.relative(Weights.of(0, 3), 0))));
        }
        return runs.toList();
    }

    /** The weights of all levels, with a gap between levels. */
    private static Entry key(List<CodeTable> tables, int code) {
        int[] key = {};
        for (CodeTable table : tables) {
            int[] weights = table.weights(code);
            key = Arrays.copyOf(key, key.length + weights.length + 1);
            System.arraycopy(weights, 0, key, key.length - weights.length, weights.length);
        }
        return new Entry(key);
    }
}
