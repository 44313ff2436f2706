package org.shardscope.app.operations.workflow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.shardscope.app.ui.form.InvalidEntry;
import org.shardscope.client.topology.Keyspace;
import org.shardscope.client.topology.Shard;

class ReshardLayoutTest {
    private static final Keyspace SHOP = new Keyspace(
            "shop",
            Stream.of("-40", "40-80", "80-")
                    .map(name -> new Shard("shop", name, true, List.of()))
                    .toList());

    private static String problem(String sources, String targets, boolean mustExist) {
        try {
            ReshardLayout.check(SHOP, ReshardLayout.names(sources), ReshardLayout.names(targets), mustExist);
            return "none";
        } catch (InvalidEntry e) {
            return e.getMessage();
        }
    }

    @Test
    void halvesAnyRange() {
        assertThat(ReshardLayout.halves("0")).containsExactly("-80", "80-");
        assertThat(ReshardLayout.halves("80-")).containsExactly("80-c0", "c0-");
        assertThat(ReshardLayout.halves("10-11")).containsExactly("10-1080", "1080-11");
    }

    @Test
    void theTargetsMustCoverExactlyTheSources() {
        assertThat(problem("40-80 -40", "-80", false)).isEqualTo("none");
        assertThat(problem("80-", "80-C0, c000-", false)).isEqualTo("none");
        assertThat(problem("-40, 80-", "-10, 10-", false)).contains("overlap or leave a gap");
        assertThat(problem("80-", "80-c0", false)).isEqualTo("The sources cover 80-, but the targets 80-c0.");
        assertThat(problem("-80", "-20, 20-80", false)).startsWith("-80 is not a serving shard");
        assertThat(problem("80-", "80-zz", false)).contains("'zz' is not");
        assertThat(problem("80-", "80-c0, c0-", true)).startsWith("Start tablets for 80-c0, c0-");
    }
}
