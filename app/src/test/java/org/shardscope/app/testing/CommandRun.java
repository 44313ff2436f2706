package org.shardscope.app.testing;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.stream.Stream;
import org.shardscope.app.cli.Main;

/** One run of {@code shardscope}, in this process. */
public record CommandRun(int exitCode, String out, String err) {
    public static CommandRun of(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.commandLine()
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
        return new CommandRun(exitCode, out.toString(), err.toString());
    }
}
