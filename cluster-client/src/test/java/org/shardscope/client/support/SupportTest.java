package org.shardscope.client.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class SupportTest {
    private static final Duration DAY = Duration.ofDays(1);
    private static final JsonStore<Counter> STORE = JsonStore.of("ours", 2, Counter.class);

    @TempDir
    Path folder;

    record Counter(int count) {}

    @Test
    void aRepeatingWorkerOutlivesAnError() {
        AtomicInteger rounds = new AtomicInteger();
        Worker worker = Worker.repeating("failing", Duration.ofMillis(1), () -> {
            rounds.incrementAndGet();
            throw new OutOfMemoryError("made up");
        });
        await().until(() -> rounds.get() > 2);
        worker.close();
        worker.join();
        assertThat(worker.isAlive()).isFalse();
    }

    @Test
    void aSingleRunReportsAnError() {
        CompletableFuture<Throwable> seen = new CompletableFuture<>();
        Worker.once(
                "failing",
                () -> {
                    throw new StackOverflowError("made up");
                },
                seen::complete);
        assertThat(seen.join()).isInstanceOf(StackOverflowError.class);
    }

    @Test
    void aDelayedWorkerRunsWhenWokenAndStopsInItsPause() {
        AtomicInteger rounds = new AtomicInteger();
        Worker worker = Worker.delayed("sleepy", DAY, rounds::incrementAndGet);
        worker.wake();
        await().until(() -> rounds.get() > 0);
        worker.stop();
        worker.join();
        assertThat(rounds).hasValue(1);
    }

    @Test
    void anInterruptEndsEveryWaitAndStaysSet() {
        List<BooleanSupplier> waits = List.of(
                () -> Waiting.until(DAY, () -> false),
                () -> Waiting.untilDone(DAY, new CompletableFuture<>()),
                () -> Waiting.pause(DAY),
                () -> Deadline.after(DAY).pause(DAY),
                () -> new Signal().until(DAY, () -> false));
        for (BooleanSupplier wait : waits) {
            Thread.currentThread().interrupt();
            assertThat(wait.getAsBoolean()).isFalse();
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aSignalRaisedJustAfterALookIsNotMissed() {
        Signal signal = new Signal();
        AtomicBoolean ready = new AtomicBoolean();
        assertThat(signal.until(DAY, () -> {
                    boolean seen = ready.getAndSet(true);
                    signal.raise();
                    return seen;
                }))
                .isTrue();
        assertThat(signal.until(Duration.ofMillis(1), () -> false)).isFalse();
    }

    @Test
    void aFanOutKeepsTheOrderAndTheOthersAnswers() {
        FanOut<Integer, Integer> replies = FanOut.ask(List.of(4, 0, 2), number -> 8 / number);
        assertThat(replies.answers()).containsExactly(Map.entry(4, 2), Map.entry(2, 4));
        assertThat(replies.failures()).containsOnlyKeys(0);
    }

    @Test
    void anInterruptedFanOutWaitsForItsWork() {
        Thread caller = Thread.currentThread();
        CountDownLatch ended = new CountDownLatch(2);
        assertThatThrownBy(() -> FanOut.each(List.of("a", "b"), name -> {
                    caller.interrupt();
                    Waiting.pause(DAY);
                    ended.countDown();
                    throw new IllegalStateException(name);
                }))
                .hasMessage("a");
        assertThat(Thread.interrupted()).isTrue();
        assertThat(ended.getCount()).isZero();
    }

    @Test
    void aPrivateFileIsWrittenWholeByManyAndDespiteAnInterrupt() throws IOException {
        Path file = folder.resolve("file");
        assertThat(FanOut.askAtOnce(List.of("a", "b", "c", "d"), letter -> {
                            Thread.currentThread().interrupt();
                            AtomicFile.writePrivate(file, letter.repeat(100_000));
                            return Thread.interrupted();
                        })
                        .answers()
                        .values())
                .containsExactly(true, true, true, true);
        assertThat(Files.readString(file).chars().distinct()).hasSize(1);
        assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(folder.toFile().list()).containsExactly("file");
    }

    @Test
    void deletingAFolderFollowsNoLink() throws IOException {
        Path kept =
                Files.createFile(Folders.createPrivate(folder.resolve("kept")).resolve("file"));
        Path doomed = Folders.createPrivate(folder.resolve("doomed"));
        Files.createSymbolicLink(doomed.resolve("link"), kept.getParent());
        Folders.delete(doomed);
        Folders.delete(doomed);
        assertThat(doomed).doesNotExist();
        assertThat(kept).exists();
    }

    @Test
    void aStoreLosesNoUpdate() throws IOException {
        Path file = Files.writeString(folder.resolve("count.json"), "{\"ours\": 2, \"count\": 5}");

        assertThat(FanOut.ask(IntStream.range(0, 10).boxed().toList(), each -> {
                            STORE.update(
                                    file,
                                    stored -> new Counter(stored.orElseThrow().count() + 1));
                            return each;
                        })
                        .failures())
                .isEmpty();
        assertThat(Files.readString(file)).isEqualToIgnoringWhitespace("{\"ours\": 2, \"count\": 15}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"ours": 3}                    | needs a newer Shardscope
            {"count": 1}                   | is not Shardscope's
            [1]                            | is not Shardscope's
            {"ours": 2, "count": secret}   | is damaged in line 1
            {"ours": 2, "count": "secret"} | is damaged at /count
            """, quoteCharacter = '^')
    void aFileThatCannotBeReadIsNotQuotedOrWritten(String text, String message) throws IOException {
        Path file = Files.writeString(folder.resolve("count.json"), text);
        assertThatThrownBy(() -> STORE.update(file, _ -> new Counter(0)))
                .hasMessageContaining(message)
                .hasMessageNotContaining("secret");
        assertThat(file).hasContent(text);
    }
}
