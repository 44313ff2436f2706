package org.shardscope.engine.gateway.shard;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

final class DecisionLogTest {
    @TempDir
    Path folder;

    @Test
    void keepsDecisionsAndIgnoresATornLastRecord() throws IOException {
        record("a", "b");
        Files.writeString(file(), "commit c 12", StandardOpenOption.APPEND);
        record("d");
        try (DecisionLog log = new DecisionLog(folder)) {
            assertThat(log.committed()).containsExactlyInAnyOrder("a", "b", "d");
        }
    }

    @Test
    void readsVersionOneAndRefusesOthers() throws IOException {
        Files.writeString(file(), "shardscope-decisions 1\ncommit a e8b7be43\n");
        try (DecisionLog log = new DecisionLog(folder)) {
            assertThat(log.committed()).containsExactly("a");
        }
        Files.writeString(file(), "shardscope-decisions 2\n");
        assertThatThrownBy(() -> new DecisionLog(folder)).hasMessageContaining("cannot read it");
    }

    @Test
    void refusesDamageBeforeTheEnd() throws IOException {
        record("a", "b");
        Files.writeString(file(), Files.readString(file()).replace("commit a", "commit x"));
        assertThatThrownBy(() -> new DecisionLog(folder)).hasMessageContaining("damaged at line 2");
    }

    @Test
    void shrinksOnceDecisionsAreForgotten() throws IOException {
        Set<String> old = IntStream.range(0, 10_001).mapToObj(i -> "old" + i).collect(Collectors.toSet());
        Files.writeString(
                file(),
                old.stream()
                        .map(DecisionLog::line)
                        .collect(Collectors.joining("\n", "shardscope-decisions 1\n", "\n")));
        try (DecisionLog log = new DecisionLog(folder)) {
            log.commit("live");
            log.forget(old);
            log.commit("later");
        }
        assertThat(Files.readAllLines(file()))
                .containsExactly("shardscope-decisions 1", DecisionLog.line("live"), DecisionLog.line("later"));
    }

    private void record(String... xids) throws IOException {
        try (DecisionLog log = new DecisionLog(folder)) {
            for (String xid : xids) {
                log.commit(xid);
            }
        }
    }

    private Path file() {
        return folder.resolve(DecisionLog.FILE_NAME);
    }
}
