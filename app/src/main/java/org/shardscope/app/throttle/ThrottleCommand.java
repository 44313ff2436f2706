package org.shardscope.app.throttle;

import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** {@code shardscope throttle}. */
@Command(
        name = "throttle",
        description = "Asks the throttler for a whole keyspace, on a local cluster or any Vitess.",
        subcommands = {CheckCommand.class, WaitCommand.class, ServeCommand.class})
public final class ThrottleCommand {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 100,
            description = "Show this help message and exit.")
    boolean help;
}
