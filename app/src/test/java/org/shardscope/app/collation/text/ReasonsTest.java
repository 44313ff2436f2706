package org.shardscope.app.collation.text;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.shardscope.collations.Collation;
import org.shardscope.collations.Collations;
import org.shardscope.collations.Comparison;
import org.shardscope.collations.ServerKind;

class ReasonsTest {
    private static String why(String name, String left, String right) {
        Collation collation = CollationNames.require(ServerKind.MYSQL, name);
        return Reasons.sentence(collation, collation.explain(left, right));
    }

    @Test
    void namesWhatMakesStringsEqual() {
        assertThat(why("utf8mb4_unicode_ci", "Maße", "Masse")).isEqualTo("“ß” expands to the same weights as “ss”.");
        assertThat(why("utf8mb4_general_ci", "ab", "AB"))
                .isEqualTo("“a” and “A” weigh the same, as this collation ignores case; the rest weighs the same too.");
        assertThat(why("utf8mb4_0900_ai_ci", "rené", "rene"))
                .isEqualTo("“é” and “e” weigh the same, as this collation ignores that accent.");
        assertThat(why("utf8mb4_0900_as_cs", "é", "e\u0301")).contains("two spellings of one character");
        assertThat(why("utf8mb4_0900_ai_ci", "ab", "a\u200Bb"))
                .isEqualTo("“‹ZWSP›” in B has no weight, so this collation ignores it.");
        assertThat(why("utf8mb4_general_ci", "😀", "😢")).contains("one weight to every character above U+FFFF");
        assertThat(why("latin1_bin", "ő", "ű")).isEqualTo("“ő” and “ű” weigh the same once converted to latin1.");
        assertThat(why("utf8mb4_bin", "", "")).isEqualTo("The two strings are identical.");
    }

    @Test
    void namesTheDecidingWeightAndItsLevel() {
        assertThat(why("utf8mb4_hu_0900_ai_ci", "csak", "cukor")).contains("(the contraction “cs”) in A");
        assertThat(why("utf8mb4_0900_as_cs", "a", "A"))
                .isEqualTo("They tie at the primary and secondary levels; at the tertiary level the first weights to"
                        + " differ are 0002 (“a”) in A and 0008 (“A”) in B, and the lower sorts first.");
    }

    @Test
    void accountsForPadding() {
        assertThat(why("utf8mb4_bin", "a ", "a")).contains("PAD SPACE", "so B is compared as if spaces followed it");
        assertThat(why("utf8mb4_general_ci", "a\t", "a"))
                .startsWith("B runs out of weights where A goes on with 0009 (“‹TAB›”)")
                .endsWith("the space weighs more.");
        assertThat(why("utf8mb4_general_ci", "a", "ab")).endsWith("the space weighs less.");
        assertThat(why("utf8mb4_0900_ai_ci", "a", "a ")).contains("A runs out", "NO PAD");
    }

    @Test
    void everyMysqlCollationExplainsTheOrderThatItGives() {
        List<String> pieces = List.of("a", "A", "c", "s", "h", "ß", "é", "\u0301", " ", "\t", "\0", "あ", "ア", "😀");
        Random random = new Random(2);
        for (Collation collation : Collations.of(ServerKind.MYSQL).all()) {
            for (int i = 0; i < 40; i++) {
                String left = text(pieces, random);
                String right = (i % 2 == 0 ? left : "") + text(pieces, random);
                Comparison comparison = collation.explain(left, right);
                assertThat(comparison.order())
                        .as("%s: %s, %s", collation, Escapes.format(left), Escapes.format(right))
                        .isEqualTo(collation.compare(left, right));
                assertThat(Reasons.sentence(collation, comparison))
                        .endsWith(".")
                        .doesNotContain("“”");
            }
        }
    }

    private static String text(List<String> pieces, Random random) {
        return random.ints(random.nextInt(3), 0, pieces.size())
                .mapToObj(pieces::get)
                .collect(Collectors.joining());
    }
}
