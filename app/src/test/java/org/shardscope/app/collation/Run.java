package org.shardscope.app.collation;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.util.stream.Stream;
import org.shardscope.app.cli.Main;

/** One run of {@code shardscope collate}, on standard streams that are ASCII, as in the C locale. */
public record Run(int exitCode, String out, String err) {
    public static Run collate(String... arguments) {
        return withInput(new byte[0], arguments);
    }

    public static Run withInput(byte[] input, String... arguments) {
        InputStream oldIn = System.in;
        PrintStream oldOut = System.out;
        PrintStream oldErr = System.err;
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        try {
            System.setIn(new ByteArrayInputStream(input));
            System.setOut(new PrintStream(out, true, US_ASCII));
            System.setErr(new PrintStream(err, true, US_ASCII));
            int exitCode = Main.commandLine()
                    .execute(Stream.concat(Stream.of("collate"), Stream.of(arguments))
                            .toArray(String[]::new));
            return new Run(exitCode, out.toString(UTF_8), err.toString(UTF_8));
        } finally {
            System.setIn(oldIn);
            System.setOut(oldOut);
            System.setErr(oldErr);
        }
    }
}
