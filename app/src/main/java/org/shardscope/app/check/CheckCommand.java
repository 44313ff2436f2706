package org.shardscope.app.check;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.advise.Sources;
import org.shardscope.app.advise.workload.WorkloadFormat;
import org.shardscope.app.terminal.ConnectionArguments;
import org.shardscope.app.terminal.ConnectionArguments.Opened;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.app.terminal.OutputFiles;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import org.shardscope.engine.catalog.VSchemaDocument;
import org.shardscope.engine.control.dump.Dump;
import org.shardscope.engine.plan.check.CheckReport;
import org.shardscope.engine.plan.check.CheckReport.Verdict;
import org.shardscope.engine.plan.vitess.VitessVersion;
import org.shardscope.engine.value.SqlText;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code shardscope check}. */
@Command(
        name = "check",
        description =
                "Says what would fail or differ on Vitess: in a workload file, or in all that a command sends to a local cluster.",
        customSynopsis = {
            "shardscope check --schema F --vschema F [OPTIONS] WORKLOAD",
            "       shardscope check --dir D [OPTIONS] -- COMMAND..."
        },
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:No new finding",
            "1:Findings",
            "2:Wrong arguments",
            "3:The check could not be made, or there was no statement",
            "4:The command failed"
        },
        exitCodeOnExecutionException = CheckCommand.NOT_CHECKED,
        sortOptions = false)
public final class CheckCommand implements Callable<Integer> {
    static final int NOT_CHECKED = 3;
    private static final int FINDINGS = 1;
    private static final int COMMAND_FAILED = 4;
    private static final Duration READ_PERIOD = Duration.ofMinutes(1);

    private record Run(CheckReport report, int commandExit) {}

    @Parameters(
            paramLabel = "WORKLOAD|COMMAND",
            description = "A .sql file or a log, as for advise; or after --, a program with its arguments.")
    private List<String> words = List.of();

    @Option(names = "--schema", paramLabel = "F", description = "CREATE TABLE statements, or a dump.")
    private @Nullable Path schemaFile;

    @Option(names = "--vschema", paramLabel = "F", description = "The VSchema, of one keyspace or of several.")
    private @Nullable Path vschemaFile;

    @Option(names = "--keyspace", paramLabel = "K", description = "The keyspace that the workload connects to.")
    private @Nullable String keyspace;

    @Option(
            names = "--kind",
            paramLabel = "sql|slow|general|vtgate",
            description = "What WORKLOAD is, if it does not show.")
    private @Nullable WorkloadFormat kind;

    @Option(
            names = "--dir",
            paramLabel = "D",
            description = "The folder of the running local cluster that COMMAND uses.")
    private @Nullable Path folder;

    @Option(
            names = "--vitess",
            paramLabel = "22|23|24",
            description = "The version to judge for (default: the latest).")
    private VitessVersion version = VitessVersion.LATEST;

    @Option(names = "--baseline", paramLabel = "F", description = "Accepted findings, which do not fail the check.")
    private @Nullable Path baselineFile;

    @Option(
            names = "--write-baseline",
            paramLabel = "F",
            description = "Accept all of this run's findings, and write them here.")
    private @Nullable Path newBaseline;

    @Option(
            names = "--allow",
            paramLabel = "KIND",
            split = ",",
            description = "Kinds of finding that do not fail it, such as scatter or cross_shard_transaction.")
    private Set<Verdict> allowed = Set.of();

    @Option(names = "--format", paramLabel = "text|json|junit", description = "(default: text)")
    private CheckFormat format = CheckFormat.TEXT;

    @Option(names = "--out", paramLabel = "F", description = "Write the report here, and print it as text too.")
    private @Nullable Path reportFile;

    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        CommandLine commandLine = Objects.requireNonNull(spec).commandLine();
        return FailureReport.attempt(commandLine, () -> {
            checkArguments();
            Baseline baseline = baselineFile == null ? Baseline.NONE : Baseline.read(baselineFile);
            Run run = folder == null
                    ? new Run(checkFile(commandLine.getErr()), 0)
                    : checkCommand(folder, commandLine.getErr());
            Optional<String> error = run.commandExit() != 0
                    ? Optional.of("The command failed with exit code %d, so it may not have sent all its statements."
                            .formatted(run.commandExit()))
                    : Optional.of(
                                    folder == null
                                            ? "The workload has no statement."
                                            : "The command sent no statement to the cluster.")
                            .filter(_ -> run.report().statements() == 0);
            if (newBaseline != null && error.isEmpty()) {
                baseline = Baseline.of(run.report());
                baseline.write(newBaseline);
                commandLine.getErr().println("Wrote the baseline to " + newBaseline + ".");
            }
            CheckVerdicts result = new CheckVerdicts(run.report(), Set.copyOf(baseline.accepted()), allowed);
            commandLine.getOut().print((reportFile == null ? format : CheckFormat.TEXT).write(result, error));
            if (reportFile != null) {
                Files.write(reportFile, SqlText.encode(format.write(result, error)));
            }
            error.ifPresent(reason -> commandLine.getErr().println("shardscope: " + reason));
            return run.commandExit() != 0
                    ? COMMAND_FAILED
                    : error.isPresent() ? NOT_CHECKED : result.failing().isEmpty() ? ExitCode.OK : FINDINGS;
        });
    }

    private void checkArguments() throws IOException {
        boolean valid = folder == null
                ? schemaFile != null && vschemaFile != null && words.size() == 1
                : schemaFile == null && vschemaFile == null && keyspace == null && kind == null && !words.isEmpty();
        if (!valid) {
            throw new IllegalArgumentException(
                    "Give --schema, --vschema and one WORKLOAD, or else --dir and, after --, a command.");
        }
        if (allowed.contains(Verdict.NOT_JUDGED)) {
            throw new IllegalArgumentException(
                    "What was not judged cannot be allowed as a whole. Accept each statement in a baseline.");
        }
        Path workload = folder == null ? Path.of(words.getFirst()) : null;
        OutputFiles.require(reportFile, schemaFile, vschemaFile, workload, baselineFile, newBaseline);
        OutputFiles.require(newBaseline, schemaFile, vschemaFile, workload);
    }

    private CheckReport checkFile(PrintWriter err) throws IOException {
        Path file = Objects.requireNonNull(vschemaFile);
        // A lone VSchema has no name of its own, and takes the schema's.
        VSchemaDocument named = Sources.vschemas(file, "");
        String home = named.keyspaces().containsKey("") ? keyspace : Sources.keyspaceIn(named, file, keyspace);
        Dump dump = Sources.dump(Objects.requireNonNull(schemaFile), home, Optional.empty(), _ -> {});
        dump.notes().forEach(note -> err.println("Note: " + note));
        VSchemaDocument vschemas = Sources.vschemas(file, dump.keyspace());
        return FileCheck.of(Path.of(words.getFirst()), Optional.ofNullable(kind), dump, vschemas, version);
    }

    private Run checkCommand(Path cluster, PrintWriter err) throws IOException, ClusterException, InterruptedException {
        try (Opened opened = ConnectionArguments.local(cluster)) {
            GatewayCheck check = new GatewayCheck(opened.client(), version);
            Process process;
            try {
                process = command(opened.client().address().gateway()).start();
            } catch (IOException e) {
                var _ = check.end();
                throw new IOException("Cannot run " + words.getFirst() + ". Check its name and your rights.", e);
            }
            try {
                // Standard output is the report's.
                Thread relay = Thread.ofVirtual().start(() -> relay(process, err));
                while (!process.waitFor(READ_PERIOD)) {
                    var _ = check.read();
                }
                // A program that it left running may hold the pipe open.
                var _ = relay.join(Duration.ofSeconds(2));
                return new Run(check.end(), process.exitValue());
            } finally {
                process.destroy();
            }
        }
    }

    private ProcessBuilder command(Endpoint gateway) {
        ProcessBuilder builder = new ProcessBuilder(words)
                .redirectInput(ProcessBuilder.Redirect.INHERIT)
                .redirectErrorStream(true);
        builder.environment()
                .putAll(Map.of(
                        "SHARDSCOPE_HOST", gateway.host(),
                        "SHARDSCOPE_PORT", Integer.toString(gateway.port()),
                        "SHARDSCOPE_USER", gateway.user(),
                        "SHARDSCOPE_PASSWORD", gateway.password()));
        return builder;
    }

    private static void relay(Process process, PrintWriter err) {
        try (var output = process.inputReader()) {
            char[] buffer = new char[8192];
            for (int length = output.read(buffer); length >= 0; length = output.read(buffer)) {
                err.write(buffer, 0, length);
                err.flush();
            }
        } catch (IOException closed) {
            // The command has ended.
        }
    }
}
