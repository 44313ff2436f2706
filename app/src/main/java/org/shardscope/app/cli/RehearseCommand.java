package org.shardscope.app.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.rehearse.Rehearsal;
import org.shardscope.app.sqltext.ParsingJudge;
import org.shardscope.app.terminal.ConnectionArguments;
import org.shardscope.app.terminal.ConnectionArguments.Opened;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.app.terminal.ProgressLines;
import org.shardscope.client.ClusterException;
import org.shardscope.engine.control.ClusterOptions;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** {@code shardscope rehearse}. */
@Command(
        name = "rehearse",
        description =
                "Copies a keyspace's tables, VSchema and shard ranges to a new local cluster. It only reads the keyspace.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:The cluster is made", "1:It was not made", "2:Wrong arguments"},
        sortOptions = false,
        sortSynopsis = false)
final class RehearseCommand implements Callable<Integer> {
    @Mixin
    private ConnectionArguments connection = new ConnectionArguments();

    @Option(names = "--keyspace", paramLabel = "K", required = true, description = "The keyspace to copy.")
    private String keyspace = "";

    @Option(names = "--out", paramLabel = "D", required = true, description = "The new cluster's folder.")
    private Path folder = Path.of("");

    @Option(names = "--rows", description = "Copy the rows too, from replicas where there are some.")
    private boolean rows;

    @Option(names = "--replicas", paramLabel = "N", description = "Replicas in each new shard (default: 1).")
    private int replicas = 1;

    @Option(
            names = "--mysqld",
            paramLabel = "PATH",
            description = "The mariadbd or mysqld to run (default: the one installed).")
    private @Nullable Path mysqld;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() {
        CommandLine commandLine = requireNonNull(spec).commandLine();
        return StopSignal.run(() -> FailureReport.attempt(commandLine, () -> copy(commandLine)));
    }

    private int copy(CommandLine commandLine) throws IOException, ClusterException {
        ClusterOptions options = ClusterOptions.in(folder).withLayout(1, replicas);
        try (Opened opened = connection.open();
                ProgressLines progress = new ProgressLines(commandLine.getErr(), "Connecting")) {
            opened.client().judgeStatementsBy(new ParsingJudge());
            opened.client().setReadOnly(true);
            Rehearsal.ofKeyspace(
                            opened.client(),
                            keyspace,
                            rows,
                            mysqld == null ? options : options.withMysqld(mysqld),
                            progress)
                    .notes()
                    .forEach(commandLine.getOut()::println);
            commandLine.getOut().println("Start it with: shardscope up --dir " + folder);
            return ExitCode.OK;
        }
    }
}
