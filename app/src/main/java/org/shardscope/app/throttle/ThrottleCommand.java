package org.shardscope.app.throttle;

import picocli.CommandLine.Command;

/** {@code shardscope throttle}. */
@Command(
        name = "throttle",
        description = "Asks the throttler for a whole keyspace, on a local cluster or any Vitess.",
        subcommands = {ThrottlerCheckCommand.class, WaitCommand.class, ServeCommand.class})
public final class ThrottleCommand {}
