package org.shardscope.app.collation.command;

import java.io.IOException;
import java.util.HexFormat;
import org.shardscope.collations.Collation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "weights", description = "Prints HEX(WEIGHT_STRING(...)) for each UTF-8 line of standard input.")
final class WeightsCommand extends Subcommand {
    private static final int LINES_BETWEEN_FLUSHES = 1_000;

    @Mixin
    private CollationOptions options = new CollationOptions();

    @Override
    int run() throws IOException {
        Collation collation = options.collation();
        HexFormat hex = HexFormat.of().withUpperCase();
        InputLines lines = new InputLines(System.in, collation.characterSet(), this::tell);
        long count = 0;
        for (String line = lines.next(); line != null; line = lines.next()) {
            print(hex.formatHex(collation.weightString(line)));
            // Someone may be typing, or the reader may have gone.
            if (++count % LINES_BETWEEN_FLUSHES == 0 || !lines.isReady()) {
                flush();
            }
        }
        return OK;
    }
}
