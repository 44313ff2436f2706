package org.shardscope.client.admin.replication;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.shardscope.client.admin.replication.Position.Transactions;

class PositionTest {
    private static final String UUID = "96e5cff5-0549-11f2-a7c2-02fc00000001";

    private static Position of(String encoded) {
        return Position.parse(encoded).orElseThrow();
    }

    private static Position of(BitSet numbers) {
        StringBuilder text = new StringBuilder();
        for (int first = numbers.nextSetBit(1); first > 0; first = numbers.nextSetBit(numbers.nextClearBit(first))) {
            text.append(':').append(first).append('-').append(numbers.nextClearBit(first) - 1);
        }
        return of("MySQL56/" + (text.isEmpty() ? "" : UUID + text));
    }

    @Test
    void subtractsAsSetsOfNumbersDo() {
        Random random = new Random(8);
        for (int round = 0; round < 500; round++) {
            BitSet mine = BitSet.valueOf(new long[] {random.nextLong() & ~1L});
            BitSet theirs = BitSet.valueOf(new long[] {random.nextLong() & ~1L});
            BitSet extra = (BitSet) mine.clone();
            extra.andNot(theirs);
            assertThat(of(mine).beyond(of(theirs)))
                    .contains(new Transactions(extra.cardinality(), of(extra).toString()));
        }
    }

    @Test
    void tagsAreSequencesOfTheirOwn() {
        assertThat(of("MySQL56/" + UUID.toUpperCase(Locale.ROOT) + ":1-9:fix:1-2")
                        .beyond(of("MySQL56/" + UUID + ":1-9")))
                .contains(new Transactions(2, UUID + ":fix:1-2"));
    }

    @Test
    void whatCannotBeReadOrComparedIsUnknown() {
        assertThat(List.of("", "FilePos/bin.000002:15", "MySQL56/nonsense", "MySQL56/" + UUID + ":9-1", "MariaDB/0-1"))
                .allMatch(text -> Position.parse(text).isEmpty());
        assertThat(of("MariaDB/0-1-5").beyond(of("MySQL56/"))).isEmpty();
    }
}
