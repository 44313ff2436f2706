package org.shardscope.app.collation.command;

import org.shardscope.app.collation.text.Escapes;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The arguments A and B. */
final class TwoStrings {
    private static final char UNDECODABLE = 0xFFFD;

    @Parameters(index = "0", paramLabel = "A", description = "Put -- first if a string starts with a dash.")
    private String left = "";

    @Parameters(index = "1", paramLabel = "B", description = "The string to compare it with.")
    private String right = "";

    @Option(names = "--escapes", description = "Read these in A and B: " + Escapes.HINT)
    private boolean escapes;

    String left() {
        return read(left);
    }

    String right() {
        return read(right);
    }

    private String read(String argument) {
        if (argument.indexOf(UNDECODABLE) >= 0 && !"UTF-8".equals(System.getProperty("sun.jnu.encoding"))) {
            throw new IllegalArgumentException(
                    "The locale's encoding has damaged an argument. Use a UTF-8 locale, or --escapes.");
        }
        return escapes ? Escapes.parse(argument) : argument;
    }
}
