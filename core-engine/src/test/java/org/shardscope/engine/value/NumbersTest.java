package org.shardscope.engine.value;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

final class NumbersTest {
    @ParameterizedTest
    @CsvSource({
        "2.0, 2",
        "-8.75, -8.75",
        "123456789012345, 123456789012345",
        "1e15, 1e15",
        "-1.5e300, -1.5e300",
        "1e-5, 0.00001",
        "1.5e-16, 1.5e-16"
    })
    void printsDoublesAsTheServersDo(double value, String printed) {
        assertThat(Numbers.print(value)).isEqualTo(printed);
    }

    @Test
    void comparesDecimalsByTheirText() {
        Random random = new Random(1);
        for (int i = 0; i < 20_000; i++) {
            BigDecimal a = BigDecimal.valueOf(random.nextInt(2001) - 1000, random.nextInt(4));
            BigDecimal b = BigDecimal.valueOf(random.nextInt(201) - 100, random.nextInt(3));
            byte[] left = ((a.signum() > 0 && random.nextBoolean() ? "00" : "") + a.toPlainString()).getBytes(UTF_8);
            byte[] right = b.toPlainString().getBytes(UTF_8);
            ValueOrdering ordering = ValueOrdering.EXACT_NUMBERS;

            assertThat(Integer.signum(ordering.compare(left, 0, left.length, right, 0, right.length)))
                    .as("%s and %s", a, b)
                    .isEqualTo(a.compareTo(b));
            assertThat(ordering.equalityKey(left, 0, left.length).equals(ordering.equalityKey(right, 0, right.length)))
                    .as("%s and %s", a, b)
                    .isEqualTo(a.compareTo(b) == 0);
        }
    }
}
