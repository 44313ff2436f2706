package org.shardscope.app.cli;

import java.util.concurrent.CompletableFuture;
import java.util.function.IntSupplier;
import picocli.CommandLine.ExitCode;

/** Turns SIGINT, SIGTERM and SIGHUP into an interrupt, and lets the interrupted work choose the exit code. */
final class StopSignal {
    private StopSignal() {}

    static int run(IntSupplier work) {
        Thread worker = Thread.currentThread();
        CompletableFuture<Integer> exitCode = new CompletableFuture<>();
        Thread hook = new Thread(() -> {
            worker.interrupt();
            Runtime.getRuntime().halt(exitCode.join());
        });
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            exitCode.complete(work.getAsInt());
            return exitCode.join();
        } finally {
            exitCode.complete(ExitCode.SOFTWARE);
            try {
                Runtime.getRuntime().removeShutdownHook(hook);
            } catch (IllegalStateException alreadyRunning) {
                // The hook ends the process.
            }
        }
    }
}
