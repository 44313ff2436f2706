package org.shardscope.app.collation.command;

import java.io.IOException;
import org.shardscope.app.collation.audit.Audit;
import org.shardscope.app.collation.audit.Finding;
import org.shardscope.client.sql.SqlFailure;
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
    private ConnectionOptions connection = new ConnectionOptions();

    @Override
    int run() throws SqlFailure, IOException {
        Audit audit = Audit.run(connection.sessions(), database);
        print(audit.report());
        if (audit.findings().stream().anyMatch(finding -> finding.kind() != Finding.Kind.UNCHECKED)) {
            return FOUND;
        }
        return audit.findings().isEmpty() && !audit.schema().tables().isEmpty() ? OK : INCOMPLETE;
    }
}
