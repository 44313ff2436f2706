package org.shardscope.client.net;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Reader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A program of the user's, whose last words on standard error say why it failed. */
public final class Program {
    private static final int KEPT_CHARACTERS = 600;
    private static final Duration GRACE = Duration.ofSeconds(2);

    private final Process process;
    private volatile String complaints = "";
    private final Thread listener;

    public Program(ProcessBuilder command) throws IOException {
        process = command.start();
        listener = Thread.ofPlatform().daemon().name("stderr").start(this::listen);
    }

    private void listen() {
        try (Reader errors = new InputStreamReader(process.getErrorStream(), UTF_8)) {
            char[] piece = new char[KEPT_CHARACTERS];
            String all = "";
            for (int length = errors.read(piece); length >= 0; length = errors.read(piece)) {
                all = all.substring(Math.max(0, all.length() + length - KEPT_CHARACTERS))
                        + new String(piece, 0, length);
                complaints = all;
            }
        } catch (IOException _) {
            // It has been stopped.
        }
    }

    /** Runs it to its end, with no input. {@code name} begins the sentence about a failure. */
    public static String output(String name, ProcessBuilder command, Duration limit)
            throws ConnectFailure, InterruptedException {
        Program program;
        try {
            program = new Program(command);
            program.process.getOutputStream().close();
        } catch (IOException e) {
            throw new ConnectFailure(
                    ConnectStage.FILES, name + " cannot be started. Is it installed, and on the PATH?", e);
        }
        try {
            FutureTask<byte[]> output = new FutureTask<>(program.process.getInputStream()::readAllBytes);
            Thread.ofPlatform().daemon().name("stdout").start(output);
            String text = new String(output.get(limit.toMillis(), TimeUnit.MILLISECONDS), UTF_8);
            if (program.failure() instanceof String why) {
                throw new ConnectFailure(ConnectStage.FILES, name + why, null);
            }
            return text;
        } catch (ExecutionException | TimeoutException e) {
            throw new ConnectFailure(
                    ConnectStage.FILES,
                    (name + " did not finish within " + limit.toSeconds() + " s. " + program.lastWords()).strip(),
                    e);
        } finally {
            program.stop();
        }
    }

    Process process() {
        return process;
    }

    /** Once its output has ended: the rest of a sentence, or null unless it has failed. */
    @Nullable
    String failure() throws InterruptedException {
        if (!process.waitFor(GRACE) || process.exitValue() == 0) {
            return null;
        }
        listener.join(GRACE);
        return " ended with code " + process.exitValue() + (lastWords().isEmpty() ? "." : ": " + lastWords());
    }

    private String lastWords() {
        return complaints.strip().replaceAll("\\s+", " ");
    }

    /** With what it has started, as a shell does. Does not block. */
    void stop() {
        List<ProcessHandle> all = Stream.concat(process.descendants(), Stream.of(process.toHandle()))
                .toList();
        all.forEach(ProcessHandle::destroy);
        CompletableFuture.delayedExecutor(GRACE.toSeconds(), TimeUnit.SECONDS).execute(() -> {
            all.forEach(ProcessHandle::destroyForcibly);
            process.destroy(); // Closes its pipes.
        });
    }
}
