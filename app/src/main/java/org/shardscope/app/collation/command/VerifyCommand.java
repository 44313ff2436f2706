package org.shardscope.app.collation.command;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.collation.server.ServerAnswer;
import org.shardscope.app.collation.server.ServerCheck;
import org.shardscope.app.collation.server.ServerVersion;
import org.shardscope.app.collation.text.CollationNames;
import org.shardscope.app.terminal.ConnectionArguments.Opened;
import org.shardscope.app.terminal.ServerArguments;
import org.shardscope.client.ClusterException;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.collations.Collation;
import org.shardscope.collations.ServerKind;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "verify", description = "Prints a server's own order and weights for A and B beside Shardscope's.")
final class VerifyCommand extends Subcommand {
    @Option(names = "--collation", paramLabel = "C", description = "The default is that of utf8mb4.")
    private @Nullable String name;

    @Mixin
    private TwoStrings strings = new TwoStrings();

    @Mixin
    private ServerArguments server = new ServerArguments();

    @Override
    int run() throws ClusterException, IOException {
        try (Opened opened = server.open();
                SqlSession session = opened.client().openSession("")) {
            ServerKind kind = ServerVersion.of(session).kind();
            Collation collation = name == null ? CollationNames.usual(kind) : CollationNames.require(kind, name);
            ServerCheck check = ServerCheck.run(session, collation, strings.left(), strings.right());
            print("\tSTRCMP\tWeights of A\tWeights of B");
            printAnswer("Shardscope", check.ours());
            check.theirs().ifPresent(answer -> printAnswer(check.server().toString(), answer));
            print(check.summary());
            return check.agrees() ? OK : check.theirs().isPresent() ? FOUND : INCOMPLETE;
        }
    }

    private void printAnswer(String source, ServerAnswer answer) {
        print(source + "\t" + answer.order() + "\t" + answer.leftWeights() + "\t" + answer.rightWeights());
    }
}
