package org.shardscope.collations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardscope.collations.exactness.Samples;
import org.shardscope.collations.exactness.Samples.Sample;

class CollationTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            MYSQL,   utf8mb4_general_ci,          Maße,  Masse,  -1
            MYSQL,   utf8mb4_unicode_ci,          Maße,  Masse,  0
            MYSQL,   utf8mb4_0900_ai_ci,          cs,    cz,     -1
            MYSQL,   utf8mb4_hu_0900_ai_ci,       cs,    cz,     1
            MYSQL,   utf8mb4_general_ci,          a,     'a ',   0
            MYSQL,   utf8mb4_general_ci,          'a\t', a,      -1
            MYSQL,   utf8mb4_0900_ai_ci,          a,     'a ',   -1
            MYSQL,   utf8mb4_unicode_ci,          😀,    😁,     0
            MYSQL,   utf8mb4_0900_ai_ci,          가,    \u1100\u1161, 0
            MYSQL,   utf8mb4_ja_0900_as_cs,       か,    カ,     0
            MYSQL,   utf8mb4_ja_0900_as_cs_ks,    か,    カ,     -1
            MYSQL,   utf8mb4_zh_0900_as_cs,       中,    a,      -1
            MYSQL,   gb18030_chinese_ci,          ı,     y,      1
            MYSQL,   cp1250_czech_cs,             a,     'a\t',  -1
            MARIADB, latin2_czech_cs,             a,     'a\t',  0
            MARIADB, utf8mb4_general_nopad_ci,    a,     'a ',   -1
            MARIADB, utf8mb4_uca1400_nopad_ai_cs, a,     á,      0
            """)
    void comparesAsTheServerDoes(ServerKind kind, String name, String left, String right, int order) {
        assertThat(Collations.of(kind).byName(name).orElseThrow().compare(left, right))
                .isEqualTo(order);
    }

    @Test
    void weightStringKeepsTrailingSpaces() {
        assertThat(HexFormat.of().formatHex(mysql("utf8mb4_general_ci").weightString("a ")))
                .isEqualTo("00410020");
    }

    @Test
    void weightStringIsCutWhereMariaDbCutsIt() {
        Collations mariaDb = Collations.of(ServerKind.MARIADB);
        assertThat(mariaDb.byName("ucs2_thai_520_w2").orElseThrow().weightString("㍿"))
                .hasSize(16);
        assertThat(mariaDb.byName("utf8mb4_thai_520_w2").orElseThrow().weightString("㍿"))
                .hasSize(24);
    }

    @Test
    void kanaLevelAppearsOnlyWithKana() {
        Collation japanese = mysql("utf8mb4_ja_0900_as_cs_ks");
        assertThat(HexFormat.of().formatHex(japanese.weightString("ㇿヽ")))
                .isEqualTo("1fe21fe20000002000200000000f000d0021");
        assertThat(HexFormat.of().formatHex(japanese.weightString("ヽㇿ"))).endsWith("000f00000000");
        assertThat(HexFormat.of().formatHex(japanese.weightString("ㇿヽア"))).endsWith("000e000000000008");
    }

    @Test
    void likeMatchesCharacterByCharacter() {
        Collation unicode = mysql("utf8mb4_unicode_ci");
        assertThat(unicode.like("Ärger", "a_g%")).isTrue();
        assertThat(unicode.like("Maße", "Masse")).isFalse();
        assertThat(unicode.like("a ", "a")).isFalse();
        assertThat(unicode.like("😀", "😁")).isFalse();
        assertThat(mysql("gb18030_chinese_ci").like("ſ", "s")).isTrue();
        assertThat(mysql("gb18030_unicode_520_ci").like("🈐", "手")).isFalse();
        CharacterSet utf8 = unicode.characterSet();
        assertThat(unicode.like(utf8.encode("5%"), utf8.encode("5|%"), '|')).isTrue();
        assertThat(unicode.like(utf8.encode("50"), utf8.encode("5|%"), '|')).isFalse();
        assertThat(unicode.like(utf8.encode("\\a"), utf8.encode("\\_"), Collation.NO_ESCAPE))
                .isTrue();
        assertThatThrownBy(() -> unicode.like(new byte[0], new byte[0], '%')).hasMessageContaining("U+0025");
    }

    @Test
    void likeDoesNotBacktrackExponentially() {
        assertThat(mysql("utf8mb4_bin").like("a".repeat(2_000), "%a".repeat(200) + "b"))
                .isFalse();
    }

    @Test
    void refusesARangeOutsideTheArray() {
        assertThatThrownBy(() -> mysql("binary").compare(new byte[2], 1, 2, new byte[2], 0, 2))
                .isInstanceOf(IndexOutOfBoundsException.class);
    }

    /** Half of the pairs are damaged, and each is read from the middle of a larger array. */
    @ParameterizedTest
    @EnumSource
    void orderKeyAndHashAgreeEvenOnMalformedBytes(ServerKind kind) {
        Random random = new Random(1);
        List<String> faults = new ArrayList<>();
        for (Collation collation : Collations.of(kind).all()) {
            for (Sample sample : Samples.of(collation, 40)) {
                boolean damaged = random.nextBoolean();
                byte[] a = damaged ? damage(sample.text, random) : sample.text;
                byte[] b = damaged ? damage(sample.other, random) : sample.other;
                int order = collation.compare(embed(a, random), 2, a.length, embed(b, random), 2, b.length);
                boolean sameKey =
                        Arrays.equals(collation.equalityKey(embed(a, random), 2, a.length), collation.equalityKey(b));
                boolean sameHash = collation.hash(embed(a, random), 2, a.length) == collation.hash(b);
                if (order != -collation.compare(b, a) || sameKey != (order == 0) || sameHash != sameKey) {
                    faults.add(collation + " " + HexFormat.of().formatHex(a) + " "
                            + HexFormat.of().formatHex(b));
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    @Test
    void comparisonAllocatesNothing() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        for (Collation collation : Collations.of(ServerKind.MYSQL).all()) {
            Sample[] samples = Samples.of(collation, 50).toArray(Sample[]::new);
            long allocated = Long.MAX_VALUE;
            // The first round loads tables, and the compiler may allocate on this thread in any one round.
            for (int round = 0; round < 4; round++) {
                long before = threads.getCurrentThreadAllocatedBytes();
                for (Sample sample : samples) {
                    collation.compare(sample.text, sample.other);
                }
                allocated = Math.min(allocated, threads.getCurrentThreadAllocatedBytes() - before);
            }
            assertThat(allocated).as(collation.name()).isZero();
        }
    }

    private static Collation mysql(String name) {
        return Collations.of(ServerKind.MYSQL).byName(name).orElseThrow();
    }

    private static byte[] damage(byte[] text, Random random) {
        byte[] damaged = Arrays.copyOf(text, Math.max(1, text.length - random.nextInt(2)));
        damaged[random.nextInt(damaged.length)] = (byte) (0x80 + random.nextInt(0x80));
        return damaged;
    }

    private static byte[] embed(byte[] text, Random random) {
        byte[] larger = new byte[text.length + 5];
        random.nextBytes(larger);
        System.arraycopy(text, 0, larger, 2, text.length);
        return larger;
    }
}
