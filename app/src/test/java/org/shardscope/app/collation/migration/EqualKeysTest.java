package org.shardscope.app.collation.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.shardscope.app.collation.migration.EqualKeys.Group;

class EqualKeysTest {
    private static KeyEntry entry(String key, long presentHash, int shard) {
        return new KeyEntry(key.getBytes(UTF_8), presentHash, shard, new byte[0]);
    }

    private static List<Group> group(List<KeyEntry> entries, long memoryBytes, int listable) {
        List<Group> groups = new ArrayList<>();
        try (EqualKeys keys = new EqualKeys(new ScanLimits(listable, memoryBytes), listable)) {
            entries.forEach(keys::add);
            keys.finish(groups::add);
        }
        return groups;
    }

    @Test
    void keysThatOverflowMemoryTwiceAreStillGroupedExactly() {
        List<KeyEntry> entries = new ArrayList<>();
        Map<String, Long> expected = new HashMap<>();
        new Random(3).ints(3_000, 0, 2_000).mapToObj(Integer::toString).forEach(key -> {
            entries.add(entry(key, entries.size(), 0));
            expected.merge(key, 1L, Long::sum);
        });

        List<Group> groups = group(entries, 5_000, 100);

        assertThat(groups)
                .hasSize(expected.size())
                .allSatisfy(group -> assertThat(group.size()).isEqualTo(expected.get(new String(group.key(), UTF_8))));
        assertThat(groups).filteredOn(group -> !group.listed().isEmpty()).hasSize(100);
    }

    @Test
    void copiesOfOneValueOnSeveralShardsAreNoCollision() {
        List<Group> groups =
                group(List.of(entry("copy", 1, 0), entry("new", 2, 0), entry("copy", 1, 1), entry("new", 3, 1)), 1, 10);

        assertThat(groups).extracting(Group::isCollision).containsExactly(false, true);
        assertThat(groups.getLast().acrossShards()).isTrue();
        assertThat(groups.getLast().withinShard()).isFalse();
    }
}
