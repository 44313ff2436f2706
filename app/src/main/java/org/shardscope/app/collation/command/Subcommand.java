package org.shardscope.app.collation.command;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.util.concurrent.Callable;
import org.shardscope.app.collation.text.Escapes;
import org.shardscope.app.terminal.ProgressLines;
import org.shardscope.client.ClusterException;
import picocli.CommandLine.Command;

/** What the {@code collate} commands share: UTF-8 whatever the locale, and their exit codes. */
@Command(
        sortOptions = false,
        abbreviateSynopsis = true,
        exitCodeOnExecutionException = Subcommand.INCOMPLETE,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done, and nothing was found",
            "1:verify, migration or audit found something",
            "2:Wrong arguments or input",
            "3:It could not finish, or could not check everything"
        })
abstract class Subcommand implements Callable<Integer> {
    static final int OK = 0;
    static final int FOUND = 1;
    static final int BAD_INPUT = 2;
    static final int INCOMPLETE = 3;

    private final PrintWriter out = new PrintWriter(new BufferedWriter(new OutputStreamWriter(System.out, UTF_8)));
    private final PrintWriter err = new PrintWriter(System.err, true, UTF_8);

    /** Returns the exit code. An {@link IllegalArgumentException} stands for wrong input. */
    abstract int run() throws ClusterException, IOException;

    @Override
    public final Integer call() {
        try {
            int exitCode = run();
            flush();
            return exitCode;
        } catch (IllegalArgumentException e) {
            return fail(e, BAD_INPUT);
        } catch (ClusterException | IOException | UncheckedIOException e) {
            return fail(e, INCOMPLETE);
        }
    }

    void print(String line) {
        out.append(line).append('\n');
    }

    void flush() throws IOException {
        out.flush();
        if (System.out.checkError()) {
            throw new IOException("Cannot write to standard output.");
        }
    }

    ProgressLines progress(String firstStep) {
        return new ProgressLines(err, firstStep);
    }

    void tell(String message) {
        err.println("shardscope: " + Escapes.escapeInvisible(message));
    }

    private int fail(Exception failure, int exitCode) {
        out.flush();
        tell(String.valueOf(failure.getMessage()));
        return exitCode;
    }
}
