package org.shardscope.engine.catalog.vindex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.shardscope.engine.catalog.Keyspace;
import org.shardscope.engine.catalog.Target;
import org.shardscope.engine.catalog.VSchema;

class KeyRangeTest {
    @Test
    void splitsAsVitessNamesShards() {
        assertThat(KeyRange.split(1)).hasToString("[-]");
        assertThat(KeyRange.split(3)).hasToString("[-55, 55-aa, aa-]");
        assertThat(KeyRange.split(512).get(1)).hasToString("0080-0100");
    }

    @ParameterizedTest
    @CsvSource({
        "-80, 7fff, true",
        "-80, 80, false",
        "-8000, 80, false",
        "8000-, 80, true",
        "80-, ff, true",
        "0, ff, true",
        "40-80, 3fff, false"
    })
    void comparesUnsignedAndIgnoresTrailingZeros(String range, String id, boolean contained) {
        assertThat(KeyRange.parse(range).contains(KeyspaceId.parse(id))).isEqualTo(contained);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "8-", "80-40", "80-8000", "-8g", "10-20-30", "a b"})
    void refusesBadShardNames(String name) {
        assertThatThrownBy(() -> KeyRange.parse(name)).isInstanceOf(IllegalArgumentException.class);
    }

    @ParameterizedTest
    @CsvSource({
        "ks:-80@REPLICA, ks:-80@replica",
        "ks/C0-, ks:c0-",
        "ks[40-80]@batch, ks[40-80]@rdonly",
        "ks[8A], ks[8a]",
        "@replica, @replica",
        "ks@master, ks"
    })
    void readsEveryFormOfTarget(String text, String canonical) {
        assertThat(Target.parse(text)).hasToString(canonical);
    }

    @Test
    void aDestinationIsMadeOfWholeShards() {
        Keyspace keyspace =
                new Keyspace("ks", VSchema.parse("{\"sharded\": true}"), List.of("80-", "-40", "40-80"), null);
        assertThat(keyspace.shardsFor(Target.parse("ks[-80]").destination())).hasToString("[ks/-40, ks/40-80]");
        assertThat(keyspace.shardsFor(Target.parse("ks[80]").destination())).hasToString("[ks/80-]");
        assertThatThrownBy(() -> keyspace.shardsFor(Target.parse("ks[-60]").destination()))
                .hasMessageContaining("[-40, 40-80, 80-]");
        assertThatThrownBy(() -> Target.parse("ks@replicant")).hasMessageContaining("tablet type");
        assertThatThrownBy(() -> new Keyspace("ks", keyspace.vschema(), List.of("-40", "80-"), null))
                .hasMessageContaining("gap");
    }
}
