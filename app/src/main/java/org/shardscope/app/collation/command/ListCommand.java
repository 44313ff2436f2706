package org.shardscope.app.collation.command;

import java.util.List;
import org.shardscope.collations.Collations;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(name = "list", description = "Prints the name of every collation, or only that of --collation.")
final class ListCommand extends Subcommand {
    @Mixin
    private CollationOptions options = new CollationOptions();

    @Override
    int run() {
        options.named()
                .map(List::of)
                .orElseGet(() -> Collations.of(options.kind()).all())
                .forEach(collation -> print(collation.name()));
        return OK;
    }
}
