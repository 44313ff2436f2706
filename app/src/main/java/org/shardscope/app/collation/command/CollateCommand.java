package org.shardscope.app.collation.command;

import picocli.CommandLine.Command;

/** The collation explorer with no window. */
@Command(
        name = "collate",
        description = "Compares and sorts text as a server does, and checks a schema's collations.",
        subcommands = {
            ListCommand.class,
            CompareCommand.class,
            WeightsCommand.class,
            SortCommand.class,
            VerifyCommand.class,
            MigrationCheckCommand.class,
            AuditCommand.class
        })
public final class CollateCommand {}
