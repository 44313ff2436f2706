package org.shardscope.app.balance.scheduler;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.balance.scheduler.Condition.Kind;
import org.shardscope.client.topology.Shard;
import org.shardscope.engine.catalog.vindex.KeyRange;
import org.shardscope.engine.catalog.vindex.KeyspaceId;

class SplitProposalTest {
    private static KeyWeight key(long id, double weight) {
        return new KeyWeight(new KeyspaceId(ByteBuffer.allocate(8).putLong(id).array()), weight, "t.id = " + id);
    }

    private static SplitProposal propose(String shard, List<KeyWeight> keys) {
        return SplitProposal.of(
                new Shard("shop", shard, true, List.of()),
                "rows",
                new Distribution(KeyRange.parse(shard), keys),
                List.of());
    }

    private static ShardLoad load(String name, double gigabytes, double rate) {
        return new ShardLoad(
                new Shard("shop", name, true, List.of()),
                Optional.of(new ShardLoad.Size((long) (gigabytes * 1e9), 0)),
                Optional.of(rate),
                "");
    }

    @Test
    void evenKeysAreSplitInTheMiddle() {
        SplitProposal proposal = propose(
                "-80", LongStream.range(0, 1024).mapToObj(i -> key(i << 53, 1)).toList());
        assertThat(proposal.title()).isEqualTo("Split -80 into -40 and 40-80");
        assertThat(proposal.command())
                .endsWith("--workflow=split_at_40 create --source-shards=-80 --target-shards=-40,40-80");
    }

    @Test
    void keysInOrderAreSplitAtTheirMedianHoweverLongItsName() {
        SplitProposal proposal =
                propose("-80", LongStream.range(0, 200).mapToObj(i -> key(i, 1)).toList());
        assertThat(proposal.split().orElseThrow().first()).isEqualTo("-0000000000000064");
    }

    @Test
    void oneKeyWithNearlyEverythingIsNamedAndNotSplit() {
        SplitProposal proposal = propose("-", List.of(key(1, 1), key(7, 45), key(7, 45), key(-1, 9)));
        assertThat(proposal.split()).isEmpty();
        assertThat(proposal.title()).isEqualTo("No split can help -");
        assertThat(proposal.finding()).startsWith("One key, t.id = 7, has 90% of the rows");
        assertThat(propose("-80", List.of()).title()).isEqualTo("Nothing to split in -80");
    }

    @Test
    void anySplitDividesItsShardAsItSaysAndNearlyAsWellAsAnyCould() {
        Random random = new Random(1);
        for (int round = 0; round < 300; round++) {
            List<KeyWeight> keys = new ArrayList<>();
            int shift = 2 + random.nextInt(56);
            for (int i = 2 + random.nextInt(30); i > 0; i--) {
                keys.add(key((1L << 62) + (random.nextLong() >>> shift), Math.pow(random.nextDouble(), 4) + 0.01));
            }
            double best = keys.stream()
                    .mapToDouble(key -> share(keys, KeyRange.parse("-" + key.id())))
                    .map(below -> Math.max(below, 1 - below))
                    .min()
                    .orElseThrow();
            Optional<Distribution.Split> split = new Distribution(KeyRange.parse("40-80"), keys).split();
            assertThat(split.isPresent()).isEqualTo(best < 1);
            split.ifPresent(found -> {
                assertThat(found.first()).isEqualTo("40-" + found.point());
                assertThat(KeyRange.parse(found.second()).end()).containsExactly(0x80);
                assertThat(found.firstShare()).isCloseTo(share(keys, KeyRange.parse(found.first())), within(1e-9));
                assertThat(found.largerShare()).isLessThan(best + 0.021);
            });
        }
    }

    private static double share(List<KeyWeight> keys, KeyRange range) {
        return keys.stream()
                        .filter(key -> range.contains(key.id()))
                        .mapToDouble(KeyWeight::weight)
                        .sum()
                / keys.stream().mapToDouble(KeyWeight::weight).sum();
    }

    @Test
    void aShardStandsOutOnlyWhenThatMatters() {
        List<Condition> busy = Condition.of(
                List.of(load("-40", 1, 900), load("40-80", 5, 200), load("80-c0", 1, 210), load("c0-", 1, 190)));
        assertThat(busy).extracting(Condition::kind).containsExactly(Kind.HOT, Kind.OVERSIZED, Kind.FINE, Kind.FINE);
        assertThat(Condition.worst(busy)).contains(busy.getFirst());
        assertThat(Condition.worst(Condition.of(List.of(load("-80", 0.01, 30), load("80-", 0.001, 1)))))
                .isEmpty();
        assertThat(Condition.of(List.of(load("-", 300, 5000))))
                .extracting(Condition::kind)
                .containsExactly(Kind.OVERSIZED);
    }

    @Test
    void aShardThatDoesNotAnswerMakesNoOtherHot() {
        ShardLoad silent = new ShardLoad(load("80-", 0, 0).shard(), Optional.empty(), Optional.empty(), "Down.");
        assertThat(Condition.of(List.of(load("-80", 1, 900), silent)))
                .extracting(Condition::kind)
                .containsExactly(Kind.FINE, Kind.UNKNOWN);
    }
}
