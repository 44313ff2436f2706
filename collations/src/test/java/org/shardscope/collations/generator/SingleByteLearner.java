package org.shardscope.collations.generator;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.shardscope.collations.server.Server;
import org.shardscope.collations.table.Entry;
import org.shardscope.collations.table.Scheme;
import org.shardscope.collations.table.TableFile;
import org.shardscope.collations.table.TableFile.Contraction;
import org.shardscope.collations.table.ThaiLevel.Role;
import org.shardscope.collations.table.Weights;

/** Learns a single-byte collation. Most have one weight a byte; the Czech and Thai ones have schemes of their own. */
final class SingleByteLearner {
    private static final String ALL_BYTES =
            "WITH RECURSIVE bytes (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM bytes WHERE n < 255) ";
    private static final int THAI_CONSONANT = 0xA1;
    private static final int THAI_LEADING_VOWEL = 0xE0;
    private static final int THAI_FOLLOWING_VOWEL = 0xD2;
    private static final int THAI_TONE_MARK = 0xE8;

    private final Server server;
    private final String collation;
    private final String characterSet;

    SingleByteLearner(Server server, String collation, String characterSet) {
        this.server = server;
        this.collation = collation;
        this.characterSet = characterSet;
    }

    static TableFile table(IntUnaryOperator weightOfByte) {
        Runs runs = new Runs();
        IntStream.range(0, 256).forEach(code -> runs.add(code, Weights.of(weightOfByte.applyAsInt(code), 1)));
        return new TableFile("", runs.toList(), List.of());
    }

    Learned learn() {
        return switch (collation) {
            case "latin2_czech_cs" -> withOwnLike(Scheme.WORDS, czech(".", SingleByteLearner::splitWords));
            case "cp1250_czech_cs" -> withOwnLike(Scheme.TRIMMED, czech("", SingleByteLearner::splitHalves));
            case "tis620_thai_ci", "tis620_thai_nopad_ci" -> withOwnLike(thaiScheme(), thai());
            default -> {
                List<int[]> answers = weigh("n");
                Runs runs = new Runs();
                IntStream.range(0, 256).forEach(code -> runs.add(code, weights(answers.get(code))));
                List<TableFile> tables = List.of(new TableFile("", runs.toList(), List.of()));
                boolean oneEach = answers.stream().allMatch(answer -> answer.length == 1);
                yield oneEach ? new Learned(Scheme.PLAIN, tables) : withOwnLike(Scheme.PLAIN, tables);
            }
        };
    }

    /** For {@code LIKE}, each byte weighs as the lowest byte that matches it. */
    private Learned withOwnLike(Scheme scheme, List<TableFile> tables) {
        List<Integer> lowest = server.list(
                ALL_BYTES
                        + "SELECT MIN(b.n) FROM bytes a, bytes b WHERE %s LIKE %s GROUP BY a.n ORDER BY a.n"
                                .formatted(text("a.n"), text("92, b.n")),
                row -> row.getInt(1));
        return new Learned(scheme, tables, tables, List.of(table(lowest::get)));
    }

    /** Each text gets the suffix, which keeps a blank from being dropped as trailing. */
    private List<TableFile> czech(String suffix, Function<int[], int[][]> split) {
        String after = suffix.isEmpty() ? "" : ", " + (int) suffix.charAt(0);
        List<int[][]> singles = weigh("n" + after).stream().map(split).toList();
        List<int[][]> pairs = server.list(
                ALL_BYTES
                        + "SELECT WEIGHT_STRING(%s) FROM bytes a, bytes b ORDER BY a.n, b.n"
                                .formatted(text("a.n, b.n" + after)),
                row -> split.apply(unsigned(row.getBytes(1))));
        List<TableFile> tables = new ArrayList<>();
        for (int level = 0; level < singles.getFirst().length; level++) {
            Runs runs = new Runs();
            List<Contraction> contractions = new ArrayList<>();
            for (int first = 0; first < 256; first++) {
                runs.add(first, weights(singles.get(first)[level]));
                for (int second = 0; second < 256; second++) {
                    int[][] pair = pairs.get(first * 256 + second);
                    if (pair[0].length != singles.get(first)[0].length + singles.get(second)[0].length) {
                        contractions.add(new Contraction(List.of(first, second), new Entry(weights(pair[level]))));
                    }
                }
            }
            tables.add(new TableFile("", runs.toList(), contractions));
        }
        return tables;
    }

    private static int[][] splitHalves(int[] answer) {
        return new int[][] {
            Arrays.copyOf(answer, answer.length / 2), Arrays.copyOfRange(answer, answer.length / 2, answer.length)
        };
    }

    /** Takes out the word marks, the suffix's weight and the final zero. */
    private static int[][] splitWords(int[] answer) {
        List<List<Integer>> levels =
                List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        int level = 0;
        for (int weight : Arrays.copyOf(answer, answer.length - 2)) {
            if (weight == 1) {
                level++;
            } else if (weight == 2 && level < 2) {
                level = 1 - level;
            } else if (weight != 2 || level == 3) {
                levels.get(level).add(weight);
            }
        }
        return levels.stream()
                .map(weights -> weights.stream().mapToInt(weight -> weight).toArray())
                .toArray(int[][]::new);
    }

    private Scheme thaiScheme() {
        if (weigh("0, n").get('a')[1] == ' ') {
            return Scheme.THAI_WEIGHED_TO_NUL;
        }
        boolean endsAtNul = server.list("SELECT " + text("0") + " = " + text("0, 97"), row -> row.getBoolean(1))
                .getFirst();
        return endsAtNul ? Scheme.THAI_COMPARED_TO_NUL : Scheme.THAI;
    }

    /** NUL cannot be asked about, since it may end the weight string. It is the lowest of the non-Thai bytes. */
    private List<TableFile> thai() {
        List<int[]> alone = weigh("n");
        List<int[]> afterLeadingVowel = weigh(THAI_LEADING_VOWEL + ", n");
        List<int[]> beforeConsonant = weigh("n, " + THAI_CONSONANT);
        List<int[]> beforeVowel = weigh("n, " + THAI_FOLLOWING_VOWEL);
        List<int[]> beforeMark = weigh("n, " + THAI_TONE_MARK);
        TableFile roles = table(code -> {
            Role role;
            if (code == 0) {
                role = Role.FOREIGN;
            } else if (beforeVowel.get(code)[1] != THAI_FOLLOWING_VOWEL) {
                role = Role.MARK;
            } else if (beforeConsonant.get(code)[1] != THAI_CONSONANT) {
                role = Role.LEADING_VOWEL;
            } else if (afterLeadingVowel.get(code)[0] != THAI_LEADING_VOWEL) {
                role = Role.CONSONANT;
            } else {
                role = beforeMark.get(code)[1] == alone.get(THAI_TONE_MARK)[0] ? Role.FOLLOWING : Role.FOREIGN;
            }
            return Arrays.asList(Role.values()).indexOf(role);
        });
        return List.of(table(code -> code == 0 ? 0 : alone.get(code)[0]), roles);
    }

    /** By byte {@code n}, the weight string of the bytes in the list. */
    private List<int[]> weigh(String byteList) {
        return server.list(
                ALL_BYTES + "SELECT WEIGHT_STRING(" + text(byteList) + ") FROM bytes ORDER BY n",
                row -> unsigned(row.getBytes(1)));
    }

    private String text(String byteList) {
        return "CONVERT(CHAR(%s) USING %s) COLLATE %s".formatted(byteList, characterSet, collation);
    }

    private static int[] unsigned(byte[] bytes) {
        return IntStream.range(0, bytes.length).map(i -> bytes[i] & 0xFF).toArray();
    }

    private static int[] weights(int[] values) {
        return Arrays.stream(values).map(value -> Weights.of(value, 1)).toArray();
    }
}
