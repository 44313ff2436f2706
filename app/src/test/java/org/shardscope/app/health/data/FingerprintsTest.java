package org.shardscope.app.health.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

class FingerprintsTest {
    @Test
    void findsRepeatsThatWereSpilledApart() throws IOException {
        for (int capacity : List.of(512, 1 << 20)) {
            try (Fingerprints prints = new Fingerprints(capacity)) {
                IntFunction<Long> print = key ->
                        prints.of(0, ByteBuffer.wrap(Integer.toString(key).getBytes(UTF_8)));
                for (int key = 0; key < 3003; key++) {
                    prints.add(print.apply(key % 3000));
                }
                assertThat(prints.repeated(10))
                        .containsExactlyInAnyOrder(print.apply(0), print.apply(1), print.apply(2));
            }
        }
    }
}
