package org.shardscope.app.collation.command;

import java.io.IOException;
import org.shardscope.app.collation.audit.Audit;
import org.shardscope.app.collation.audit.AuditFinding;
import org.shardscope.app.terminal.ConnectionArguments.Opened;
import org.shardscope.app.terminal.ServerArguments;
import org.shardscope.client.ClusterException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "audit",
        description = "Lists related columns that differ in collation, and sharding keys that separate equal values.")
final class AuditCommand extends Subcommand {
    @Option(
            names = {"--database", "--keyspace"},
            paramLabel = "NAME",
            required = true,
            description = "The database or keyspace.")
    private String database = "";

    @Mixin
    private ServerArguments server = new ServerArguments();

    @Override
    int run() throws ClusterException, IOException {
        Audit audit;
        try (Opened opened = server.open();
                var _ = progress("Checking the columns and sharding keys")) {
            audit = Audit.run(opened.client()::openSession, database);
        }
        print(audit.report());
        if (audit.findings().stream().anyMatch(finding -> finding.kind() != AuditFinding.Kind.UNCHECKED)) {
            return FOUND;
        }
        return audit.findings().isEmpty() && !audit.schema().tables().isEmpty() ? OK : INCOMPLETE;
    }
}
