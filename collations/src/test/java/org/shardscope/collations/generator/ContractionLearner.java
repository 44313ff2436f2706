package org.shardscope.collations.generator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Gatherers;
import java.util.stream.IntStream;
import org.shardscope.collations.server.ContractionCandidates;
import org.shardscope.collations.server.Repertoire;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.server.Sweep;
import org.shardscope.collations.table.CodeTable;
import org.shardscope.collations.table.Entry;
import org.shardscope.collations.table.Level;
import org.shardscope.collations.table.Scheme;
import org.shardscope.collations.table.TableFile.Contraction;
import org.shardscope.collations.table.TableFile.Run;

/** Finds the sequences that a utf8mb4 collation weighs otherwise than as what is known so far would predict. */
final class ContractionLearner {
    private static final int CHUNK = 128;

    /** Keeps a text's last character from being its first one's context, and brings out the kana level. */
    private static final int[] ENDING = {Sweep.SEPARATOR, 'ア', Sweep.SEPARATOR};

    /** Far more than any collation has. Past it, the server follows some rule that contractions cannot express. */
    private static final int MOST_CONTRACTIONS = 5_000;

    /** The bases, and the tailorings of other scripts than Latin. */
    private static final Pattern SEARCHED_IN_ALL_SCRIPTS = Pattern.compile(
            "utf8mb4_(unicode_.*|(0900|uca1400)_a._c.|(uca1400_)?(ja|zh|ru|bg|mn|thai|myanmar|sinhala|persian)_.*)");

    private final Server server;
    private final Repertoire repertoire;
    private final Sweep latinPairs;
    private final Sweep scriptPairs;
    private final List<Sweep> suggestedByLength;

    /** What a base has, its tailorings may have too. */
    private final Set<int[]> foundAnywhere = new TreeSet<>(Arrays::compare);

    ContractionLearner(Server server, Repertoire repertoire) {
        this.server = server;
        this.repertoire = repertoire;
        latinPairs = sweep(ContractionCandidates.latinPairs());
        scriptPairs = sweep(ContractionCandidates.scriptPairs());
        suggestedByLength = ContractionCandidates.suggested().stream()
                .collect(Collectors.groupingBy(codes -> codes.length, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .map(this::sweep)
                .toList();
    }

    /** The contractions of each level. All levels have the same sequences. */
    List<List<Contraction>> learn(WeightLayout layout, List<List<Run>> characters) {
        Search search = new Search(layout, characters);
        boolean allScripts = SEARCHED_IN_ALL_SCRIPTS.matcher(layout.collation()).matches();
        search.examine(latinPairs);
        if (allScripts) {
            search.examine(scriptPairs);
        }
        int longest = layout.scheme() == Scheme.KANA ? 2 : suggestedByLength.size() + 1;
        for (int length = 2; length <= longest; length++) {
            search.examine(suggestedByLength.get(length - 2));
            int wanted = length;
            List<int[]> others = new ArrayList<>(search.extensions(length - 1, allScripts));
            foundAnywhere.stream().filter(codes -> codes.length == wanted).forEach(others::add);
            try (Sweep sweep = sweep(others)) {
                search.examine(sweep);
            }
        }
        foundAnywhere.addAll(search.found.keySet());
        return IntStream.range(0, layout.levels())
                .mapToObj(search::contractions)
                .toList();
    }

    private Sweep sweep(List<int[]> texts) {
        return new Sweep(
                server,
                repertoire,
                texts.stream().gather(Gatherers.windowFixed(CHUNK)).toList());
    }

    private final class Search {
        private final WeightLayout layout;
        private final List<CodeTable> characters;
        private final Map<int[], int[][]> found = new TreeMap<>(
                Comparator.<int[]>comparingInt(codes -> codes.length).thenComparing(Arrays::compare));

        Search(WeightLayout layout, List<List<Run>> characters) {
            this.layout = layout;
            this.characters = characters.stream()
                    .map(runs -> CodeTable.EMPTY.with(runs, List.of()))
                    .toList();
        }

        void examine(Sweep sweep) {
            List<CodeTable> tables = IntStream.range(0, layout.levels())
                    .mapToObj(level -> characters.get(level).with(List.of(), contractions(level)))
                    .toList();
            Level[] levels = layout.scheme().levels(tables, repertoire.encoding(), false);
            List<Long> checksums = sweep.checksums(layout.collation());
            List<int[]> suspects = IntStream.range(0, sweep.size())
                    .filter(chunk -> checksums.get(chunk) != predictChecksum(levels, sweep.joined(chunk)))
                    .mapToObj(sweep::texts)
                    .flatMap(List::stream)
                    .toList();
            String table = server.load(
                    "t VARCHAR(16) CHARACTER SET utf8mb4", suspects.size(), id -> Server.hex(ended(suspects.get(id))));
            List<int[][]> answers =
                    server.list("SELECT " + layout.columns("t") + " FROM " + table, row -> layout.read(row, 1));
            server.drop(table);
            for (int i = 0; i < suspects.size(); i++) {
                int[] codes = suspects.get(i);
                if (!Arrays.deepEquals(answers.get(i), weights(levels, ended(codes)))) {
                    found.put(codes, ownWeights(levels, codes, answers.get(i)));
                }
            }
            if (found.size() > MOST_CONTRACTIONS) {
                throw new IllegalStateException(
                        layout.collation() + " seems to have " + found.size() + " contractions");
            }
        }

        private long predictChecksum(Level[] levels, byte[] text) {
            return Sweep.checksum(layout.scheme().weightString(levels, text, 0, text.length));
        }

        private byte[] ended(int[] codes) {
            return repertoire.bytes(IntStream.concat(Arrays.stream(codes), Arrays.stream(ENDING))
                    .toArray());
        }

        /** Takes the ending's weights off an answer, and those of the context if it has one. */
        private int[][] ownWeights(Level[] levels, int[] codes, int[][] answer) {
            int[][] before = weights(levels, layout.scheme() == Scheme.KANA ? repertoire.bytes(codes[0]) : new byte[0]);
            int[][] after = weights(levels, repertoire.bytes(ENDING));
            return IntStream.range(0, levels.length)
                    .mapToObj(i -> Arrays.copyOfRange(answer[i], before[i].length, answer[i].length - after[i].length))
                    .toArray(int[][]::new);
        }

        /** Each contraction of the given length, followed by each character that it is likely to meet. */
        List<int[]> extensions(int length, boolean allScripts) {
            List<int[]> extensions = new ArrayList<>();
            for (int[] codes : found.keySet()) {
                boolean latin = codes[0] < 0x250;
                if (codes.length != length || !(latin || allScripts)) {
                    continue;
                }
                int block = codes[length - 1] & ~127;
                IntStream next = latin
                        ? IntStream.concat(IntStream.rangeClosed('A', 'z'), IntStream.rangeClosed(0x300, 0x331))
                        : IntStream.range(block, block + 128);
                next.forEach(code -> {
                    int[] longer = Arrays.copyOf(codes, length + 1);
                    longer[length] = code;
                    extensions.add(longer);
                });
            }
            return extensions;
        }

        List<Contraction> contractions(int level) {
            return found.entrySet().stream()
                    .map(entry -> new Contraction(
                            Arrays.stream(entry.getKey()).boxed().toList(), new Entry(entry.getValue()[level])))
                    .toList();
        }

        private static int[][] weights(Level[] levels, byte[] text) {
            int[][] byLevel = new int[levels.length][];
            for (int level = 0; level < byLevel.length; level++) {
                IntStream.Builder weights = IntStream.builder();
                levels[level].scan(text, 0, text.length, (_, _, weight) -> weights.add(weight));
                byLevel[level] = weights.build().toArray();
            }
            return byLevel;
        }
    }
}
