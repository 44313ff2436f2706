package org.shardscope.collations;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.shardscope.collations.Comparison.Position;
import org.shardscope.collations.Comparison.Reason;
import org.shardscope.collations.Explanation.Unit;
import org.shardscope.collations.exactness.Samples;
import org.shardscope.collations.exactness.Samples.Sample;

class ExplanationTest {
    @Test
    void namesEachKindOfUnit() {
        assertThat(units("utf8mb4_hu_0900_ai_ci", "csß\u0301中😀"))
                .containsExactly(
                        "0-2 CONTRACTION [[1C7A, 54A5]]",
                        "2-3 EXPANSION [[1E71, 1E71]]",
                        "3-4 IGNORABLE [[]]",
                        "4-5 IMPLICIT [[FB40, CE2D]]",
                        "5-7 PLAIN [[15FB]]");
    }

    @Test
    void showsAWideWeightWhole() {
        assertThat(units("binary", "ä")).containsExactly("0-1 PLAIN [[C3A4]]");
        assertThat(units("gb18030_chinese_ci", "中")).containsExactly("0-1 PLAIN [[FFA09BC1]]");
    }

    @Test
    void marksWhatTheCharacterSetLacks() {
        assertThat(mysql("latin1_swedish_ci").explain("a😀").units())
                .extracting(Unit::replaced)
                .containsExactly(false, true);
    }

    @Test
    void pointsAtTheDecidingWeight() {
        Comparison comparison = mysql("utf8mb4_0900_as_cs").explain("Resume", "resumé");
        assertThat(comparison.level()).isEqualTo(1);
        assertThat(comparison.leftPosition()).isEmpty();
        assertThat(comparison.rightPosition()).hasValue(new Position(5, 1));
    }

    @ParameterizedTest
    @CsvSource(textBlock = """
            utf8mb4_general_ci, a, Ä,     SAME_WEIGHTS
            utf8mb4_general_ci, a, 'a ',  EQUAL_BY_PADDING
            utf8mb4_general_ci, a, 'a\t', PADDING
            utf8mb4_0900_ai_ci, a, 'a ',  LENGTH
            utf8mb4_0900_ai_ci, a, b,     WEIGHT
            """)
    void givesTheReason(String name, String left, String right, Reason reason) {
        assertThat(mysql(name).explain(left, right).reason()).isEqualTo(reason);
    }

    @ParameterizedTest
    @EnumSource
    void reachesTheSameVerdictAsComparison(ServerKind kind) {
        List<String> faults = new ArrayList<>();
        for (Collation collation : Collations.of(kind).all()) {
            for (Sample sample : Samples.of(collation, 10)) {
                String left = collation.characterSet().decode(sample.text);
                String right = collation.characterSet().decode(sample.other);
                Comparison comparison = collation.explain(left, right);
                int covered = comparison.left().units().stream()
                        .mapToInt(unit -> unit.end() - unit.start())
                        .sum();
                if (comparison.order() != collation.compare(left, right) || covered != left.length()) {
                    faults.add(collation + " " + left + " " + right);
                }
            }
        }
        assertThat(faults).isEmpty();
    }

    private static List<String> units(String collation, String text) {
        return mysql(collation).explain(text).units().stream()
                .map(unit -> unit.start() + "-" + unit.end() + " " + unit.kind() + " " + unit.weights())
                .toList();
    }

    private static Collation mysql(String name) {
        return Collations.of(ServerKind.MYSQL).byName(name).orElseThrow();
    }
}
