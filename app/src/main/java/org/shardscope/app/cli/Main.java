package org.shardscope.app.cli;

import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code shardscope} command. */
@Command(
        name = "shardscope",
        description = "Opens the window, or runs one of the commands below.",
        mixinStandardHelpOptions = true,
        subcommands = {CommandLine.HelpCommand.class})
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    public static CommandLine commandLine() {
        // An argument that starts with @ is text to compare or a file's name, never a list of further arguments.
        return new CommandLine(new Main()).setExpandAtFiles(false);
    }
}
