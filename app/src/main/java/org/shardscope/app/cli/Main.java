package org.shardscope.app.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.AdviseCommand;
import org.shardscope.app.check.CheckCommand;
import org.shardscope.app.collation.command.CollateCommand;
import org.shardscope.app.health.HealthCommand;
import org.shardscope.app.monitor.SawtoothCommand;
import org.shardscope.app.shell.ShardscopeApp;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.app.throttle.ThrottleCommand;
import org.shardscope.engine.plan.context.PlannerKind;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.service.Build;
import org.shardscope.engine.value.SqlError;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;
import picocli.CommandLine.RunLast;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The {@code shardscope} command. */
@Command(
        name = "shardscope",
        description = "Opens the window, or runs one of the commands below.",
        versionProvider = Main.Version.class)
public final class Main implements Callable<Integer> {
    private static final String DIR = "--dir";

    @Option(names = DIR, paramLabel = "D", description = "The folder of the window's local cluster and settings.")
    private @Nullable Path folder;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            order = 100,
            description = "Show this help and exit.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Print the version and exit.")
    boolean version;

    private Main() {}

    public static void main(String[] arguments) {
        LogFile.install();
        // Reading the commands' annotations would hold up the window and its servers.
        boolean onlyTheWindow = arguments.length == 0 || (arguments.length == 2 && arguments[0].equals(DIR));
        System.exit((onlyTheWindow ? commandLine(List.of()) : commandLine()).execute(arguments));
    }

    public static CommandLine commandLine() {
        return commandLine(List.of(
                UpCommand.class,
                RehearseCommand.class,
                CollateCommand.class,
                ExplainCommand.class,
                AdviseCommand.class,
                CheckCommand.class,
                HealthCommand.class,
                ThrottleCommand.class,
                SawtoothCommand.class,
                ImportCommand.class,
                RecordCommand.class,
                ReportCommand.class,
                HelpCommand.class));
    }

    private static CommandLine commandLine(List<Class<?>> subcommands) {
        CommandLine root = new CommandLine(new Main());
        subcommands.forEach(root::addSubcommand);
        return root
                // An argument that starts with @ is text to compare or a file's name, never a list of arguments.
                .setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .registerConverter(PlannerKind.class, converter(PlannerKind::parse))
                .registerConverter(VitessVersion.class, converter(VitessVersion::parse))
                .setExecutionStrategy(Main::execute)
                .setParameterExceptionHandler((mistake, _) -> FailureReport.wrongArguments(mistake))
                .setExecutionExceptionHandler((failure, command, _) -> FailureReport.unforeseen(command, failure));
    }

    private static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
        return name -> {
            try {
                return parser.apply(name);
            } catch (SqlError unknown) {
                throw new TypeConversionException(unknown.getMessage());
            }
        };
    }

    private static int execute(ParseResult parsed) {
        if (CommandLine.printHelpIfRequested(parsed)) {
            return ExitCode.OK;
        }
        CommandLine command = parsed.asCommandLineList().getLast();
        if (parsed.hasSubcommand() && parsed.hasMatchedOption(DIR)) {
            handDown(parsed.matchedOption(DIR).getValue(), command);
        }
        try {
            int exitCode = new RunLast().execute(parsed);
            command.getOut().flush();
            return exitCode == ExitCode.OK && System.out.checkError()
                    ? FailureReport.tell(command, "Cannot write to standard output.")
                    : exitCode;
        } catch (OutOfMemoryError e) {
            return FailureReport.tell(command, "Out of memory. Allow more, as with JDK_JAVA_OPTIONS=-Xmx8g.");
        } catch (Error e) {
            return FailureReport.unforeseen(command, e);
        }
    }

    /** {@code --dir} means the same before a command's name as after it. */
    private static void handDown(Path folder, CommandLine command) {
        OptionSpec option = command.getCommandSpec().findOption(DIR);
        if (option == null) {
            throw new ParameterException(command, "'" + command.getCommandName() + "' takes no --dir.");
        }
        if (command.getParseResult().hasMatchedOption(DIR)) {
            throw new ParameterException(command, "Give --dir only once.");
        }
        option.setValue(folder);
    }

    @Override
    public Integer call() {
        if (System.getProperty("os.name").equals("Linux")
                && System.getenv().getOrDefault("DISPLAY", "").isEmpty()) {
            System.err.println("shardscope: There is no display (DISPLAY is not set). 'shardscope up' needs none.");
            return ExitCode.SOFTWARE;
        }
        LogFile.noteStart();
        ShardscopeApp.open(Optional.ofNullable(folder));
        return ExitCode.OK;
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {Build.DESCRIPTION};
        }
    }
}
