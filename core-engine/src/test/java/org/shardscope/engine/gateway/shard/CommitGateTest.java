package org.shardscope.engine.gateway.shard;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
final class CommitGateTest {
    private final CommitGate gate = new CommitGate();

    @Test
    void aReaderWaitsForCommitsThatAreInside() throws InterruptedException {
        CommitGate.Pass first = gate.enterToCommit();
        CommitGate.Pass second = gate.enterToCommit();
        Thread reader =
                Thread.ofPlatform().start(() -> gate.enterToOpenSnapshot().close());
        first.close();
        assertThat(reader.join(Duration.ofMillis(100))).isFalse();
        second.close();
        reader.join();
    }

    @Test
    void aCommitOvertakesAReaderThatStaysAndTheReaderCanTell() {
        CommitGate.Pass reader = gate.enterForStatement();
        assertThat(reader.isCurrent()).isTrue();
        gate.enterToCommit().close();
        assertThat(reader.isCurrent()).isFalse();
        reader.close();
        assertThat(gate.enterToOpenSnapshot().isCurrent()).isTrue();
    }
}
