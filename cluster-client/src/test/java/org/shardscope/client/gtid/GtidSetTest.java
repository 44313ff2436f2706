package org.shardscope.client.gtid;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.BitSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.shardscope.client.gtid.GtidSet.Transactions;

class GtidSetTest {
    private static final String UUID = "96e5cff5-0549-11f2-a7c2-02fc00000001";

    private static GtidSet of(String encoded) {
        return GtidSet.decode(encoded).orElseThrow();
    }

    private static GtidSet of(BitSet numbers) {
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
                .allMatch(text -> GtidSet.decode(text).isEmpty());
        assertThat(of("MariaDB/0-1-5").beyond(of("MySQL56/" + UUID + ":1"))).isEmpty();
    }

    @Test
    void joinsAndComparesSetsOfEitherServer() {
        GtidSet mysql = GtidSet.parse(UUID + ":1-3:5:fix:2,\n" + UUID + ":4");
        assertThat(mysql).hasToString(UUID + ":1-5," + UUID + ":fix:2").isEqualTo(GtidSet.parse(mysql.toString()));
        assertThat(mysql.size()).isEqualTo(6);
        assertThat(mysql.includes(GtidSet.ofMySql(UUID + ":fix", 2))).isTrue();
        assertThat(mysql.includes(GtidSet.ofMySql(UUID + ":fix", 1))).isFalse();

        GtidSet maria = GtidSet.parse("0-1-5").plus(GtidSet.parse("1-2-3,0-2-4"));
        assertThat(maria).hasToString("0-1-5,1-2-3");
        assertThat(maria.includes(GtidSet.parse("0-2-4")) && maria.includes(GtidSet.NONE))
                .isTrue();
        assertThat(GtidSet.NONE.includes(maria)).isFalse();
        assertThat(maria.contradicts(GtidSet.parse("0-2-5"))).isTrue();
        assertThat(maria.beyond(GtidSet.parse("0-2-5"))).contains(new Transactions(4, "0-1-5,up to 1-2-3"));
    }
}
