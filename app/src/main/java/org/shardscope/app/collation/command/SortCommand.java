package org.shardscope.app.collation.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.shardscope.collations.Collation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "sort", description = "Prints the UTF-8 lines of standard input in order. Equal lines keep theirs.")
final class SortCommand extends Subcommand {
    @Mixin
    private CollationOptions options = new CollationOptions();

    @Override
    int run() throws IOException {
        Collation collation = options.collation();
        InputLines lines = new InputLines(System.in, collation.characterSet(), this::tell);
        List<Map.Entry<String, byte[]>> encoded = new ArrayList<>();
        for (String line = lines.next(); line != null; line = lines.next()) {
            encoded.add(Map.entry(line, collation.characterSet().encode(line)));
        }
        encoded.sort(Map.Entry.comparingByValue(collation::compare));
        encoded.forEach(entry -> print(entry.getKey()));
        return OK;
    }
}
