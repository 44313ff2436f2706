package org.shardscope.app.cli;

import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.AdviseCommand;
import org.shardscope.app.collation.command.CollateCommand;
import org.shardscope.app.monitor.SawtoothCommand;
import org.shardscope.app.shell.ShardscopeApp;
import org.shardscope.app.throttle.ThrottleCommand;
import org.shardscope.engine.tablet.Build;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Option;

/** The {@code shardscope} command. */
@Command(
        name = "shardscope",
        description = "Opens the window, or runs one of the commands below.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        subcommands = {
            UpCommand.class,
            CollateCommand.class,
            ExplainCommand.class,
            AdviseCommand.class,
            ThrottleCommand.class,
            SawtoothCommand.class,
            CommandLine.HelpCommand.class
        })
public final class Main implements Callable<Integer> {
    @Option(names = "--dir", paramLabel = "D", description = "The folder of the window's local cluster and settings.")
    private @Nullable Path folder;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    public static CommandLine commandLine() {
        // An argument that starts with @ is text to compare or a file's name, never a list of further arguments.
        return new CommandLine(new Main()).setExpandAtFiles(false).setCaseInsensitiveEnumValuesAllowed(true);
    }

    Optional<Path> folder() {
        return Optional.ofNullable(folder);
    }

    @Override
    public Integer call() {
        if (System.getProperty("os.name").equals("Linux")
                && System.getenv().getOrDefault("DISPLAY", "").isEmpty()) {
            System.err.println("shardscope: There is no display (DISPLAY is not set). 'shardscope up' needs none.");
            return ExitCode.SOFTWARE;
        }
        LogFile.install();
        ShardscopeApp.open(folder());
        return ExitCode.OK;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {Build.DESCRIPTION};
        }
    }
}
