package org.shardscope.app.collation.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class EscapesTest {
    @Test
    void readsEveryKindOfEscape() {
        assertThat(Escapes.parse("a\\t\\n\\r\\0\\s\\\\t$1\\u00df\\u{1F600}\\uD83D\\uDE00"))
                .isEqualTo("a\t\n\r\0 \\t$1ß😀😀");
    }

    @Test
    void namesAnEscapeThatMeansNothing() {
        Map.of(
                        "C:\\data", "\\d is not an escape",
                        "end\\", "\\ is not an escape",
                        "\\u12", "four hex digits",
                        "\\u{110000}", "past U+10FFFF",
                        "\\uD83D", "half of a surrogate pair")
                .forEach((typed, message) -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> Escapes.parse(typed))
                        .withMessageContaining(message));
    }

    @Test
    void formattedTextReadsBackAndHoldsNoControlCharacter() {
        Random random = new Random(1);
        for (int i = 0; i < 500; i++) {
            int[] codePoints = random.ints(8, 0, i % 2 == 0 ? 0x100 : Character.MAX_CODE_POINT)
                    .filter(codePoint -> Character.getType(codePoint) != Character.SURROGATE)
                    .toArray();
            String text = new String(codePoints, 0, codePoints.length);
            assertThat(Escapes.format(text)).doesNotContainPattern("\\p{Cc}");
            assertThat(Escapes.parse(Escapes.format(text))).isEqualTo(text);
        }
    }

    @Test
    void showsWhatWouldBeMissed() {
        assertThat(Glyphs.visible(" a b  c\t\u200B ")).isEqualTo("␣a b␣␣c‹TAB›‹ZWSP›␣");
        assertThat(Glyphs.visible("\u0301\uFE0F")).isEqualTo("◌\u0301‹U+FE0F›");
    }
}
