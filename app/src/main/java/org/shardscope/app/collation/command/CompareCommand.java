package org.shardscope.app.collation.command;

import org.shardscope.app.collation.text.Reasons;
import org.shardscope.app.collation.text.Repertoire;
import org.shardscope.collations.Collation;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "compare", description = "Prints -1, 0 or 1, as STRCMP(A, B) does.")
final class CompareCommand extends Subcommand {
    @Mixin
    private CollationOptions options = new CollationOptions();

    @Mixin
    private TwoStrings strings = new TwoStrings();

    @Option(names = "--why", description = "Add a line that says why.")
    private boolean why;

    @Override
    int run() {
        Collation collation = options.collation();
        String left = strings.left();
        String right = strings.right();
        Repertoire.warning(collation.characterSet(), left + right).ifPresent(this::tell);
        print(Integer.toString(collation.compare(left, right)));
        if (why) {
            print(Reasons.sentence(collation, collation.explain(left, right)));
        }
        return OK;
    }
}
