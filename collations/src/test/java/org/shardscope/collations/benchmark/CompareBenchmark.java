package org.shardscope.collations.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.text.Collator;
import com.ibm.icu.util.ULocale;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.ServerKind;

/**
 * {@code utf8mb4_0900_ai_ci} against ICU4J's root collator at primary strength. Each gets the text in the form that
 * it reads, so ICU pays for no decoding.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@OperationsPerInvocation(CompareBenchmark.PAIRS)
@Fork(2)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class CompareBenchmark {
    static final int PAIRS = 4096;

    private static final String ASCII = "abcdefghijklmnopqrstuvwxyz";
    private static final List<String> SCRIPTS = List.of(
            "aeinrstäöüéèçñøłž",
            "абвгдеиклмнопрстя",
            "αβγδεηικλμνοπρσά",
            "ابتجدرسعلمنهوي",
            "あいうかきくさしすアイウカキク",
            "中文王李张刘陈东京大阪山田",
            "가나다라김이박최서울");

    @Param({"ascii", "mixed"})
    public String text = "";

    /**
     * Unrelated strings differ at once, and cost no more when they are long. Neighbours share half their length, as in
     * a merge. Equal strings differ only in case where they have one, as in grouping, and are read to the end.
     */
    @Param({"unrelated", "unrelatedLong", "neighbours", "equal"})
    public String pairs = "";

    private final Collation collation =
            Collations.of(ServerKind.MYSQL).byName("utf8mb4_0900_ai_ci").orElseThrow();
    private final Collator collator = Collator.getInstance(ULocale.ROOT);
    private final String[] strings = new String[2 * PAIRS];
    private final byte[][] bytes = new byte[2 * PAIRS][];

    @Setup
    public void makePairs() {
        collator.setStrength(Collator.PRIMARY);
        Random random = new Random(1);
        for (int i = 0; i < strings.length; i += 2) {
            int words = pairs.equals("unrelatedLong") ? 40 : 3;
            String left = words(random, words);
            strings[i] = left;
            strings[i + 1] = switch (pairs) {
                case "neighbours" -> left.substring(0, left.length() / 2) + words(random, 2);
                case "equal" -> left.toUpperCase(Locale.ROOT);
                default -> words(random, words);
            };
            bytes[i] = strings[i].getBytes(UTF_8);
            bytes[i + 1] = strings[i + 1].getBytes(UTF_8);
        }
    }

    @Benchmark
    public int shardscope() {
        int sum = 0;
        for (int i = 0; i < bytes.length; i += 2) {
            sum += collation.compare(bytes[i], bytes[i + 1]);
        }
        return sum;
    }

    @Benchmark
    public int icu() {
        int sum = 0;
        for (int i = 0; i < strings.length; i += 2) {
            sum += collator.compare(strings[i], strings[i + 1]);
        }
        return sum;
    }

    private String words(Random random, int count) {
        StringBuilder words = new StringBuilder();
        for (int word = 0; word < count; word++) {
            String letters = text.equals("ascii") ? ASCII : SCRIPTS.get(random.nextInt(SCRIPTS.size()));
            for (int left = 3 + random.nextInt(7); left > 0; left--) {
                words.append(letters.charAt(random.nextInt(letters.length())));
            }
            words.append(' ');
        }
        return words.toString().strip();
    }
}
