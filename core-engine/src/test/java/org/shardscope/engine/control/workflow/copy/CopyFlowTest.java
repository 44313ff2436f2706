package org.shardscope.engine.control.workflow.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopyFlowTest {
    @Test
    void anErrorShowsAsAFailureAndTheFlowCanBeStartedAgain(@TempDir Path folder) {
        AtomicInteger tries = new AtomicInteger();
        CopyRoute route = new CopyRoute(
                "test",
                "test",
                List.of(),
                _ -> {
                    throw new OutOfMemoryError("try " + tries.incrementAndGet());
                },
                _ -> {});
        CopyFlow flow = new CopyFlow(new Primaries(null), route, folder.resolve("flow.json"));
        for (String expected : List.of("OutOfMemoryError: try 1", "OutOfMemoryError: try 2")) {
            flow.start();
            await().until(() -> flow.status().state() == FlowStatus.State.ERROR);
            assertThat(flow.status().message()).endsWith(expected);
            flow.stop();
        }
    }

    record Note(String text) {}

    @Test
    void stateIsStoredAsItWasReleased(@TempDir Path folder) throws IOException {
        String released = "{\"format\": 1, \"state\": {\"text\": \"old\"}}";
        Path file = Files.writeString(folder.resolve("state.json"), released);
        new StoredState<>(file, Note.class).update(note -> new Note(note.text() + "er"));
        assertThat(Files.readString(file)).isEqualToIgnoringWhitespace(released.replace("old", "older"));
    }

    @Test
    void anInterruptEndsRetries() {
        AtomicInteger tries = new AtomicInteger();
        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> Faults.retrying(Duration.ofMinutes(1), () -> {
                    throw Faults.passing("try " + tries.incrementAndGet());
                }))
                .hasMessage("try 1");
        assertThat(Thread.interrupted()).isTrue();
    }
}
