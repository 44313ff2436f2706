package org.shardscope.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.actions.Action;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.bulk.load.Doubt;
import org.shardscope.app.bulk.load.FileImport;
import org.shardscope.app.bulk.load.ImportCheck;
import org.shardscope.app.bulk.load.ImportOptions;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.terminal.ConnectionArguments;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.app.terminal.ProgressLines;
import org.shardscope.app.terminal.ServerArguments;
import org.shardscope.app.terminal.VtctldOption;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.JobControl;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code shardscope import}. */
@Command(
        name = "import",
        description =
                "Loads a CSV, TSV or JSON Lines file whose header names the columns, once all of it is known to fit.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Every row was loaded",
            "1:It was refused or has stopped, and says what was loaded",
            "2:Wrong arguments"
        },
        sortOptions = false)
final class ImportCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec command;

    @Parameters(paramLabel = "FILE", description = "The rows. One that ends in .gz is unpacked.")
    private @Nullable Path file;

    @Option(
            names = "--keyspace",
            paramLabel = "K",
            required = true,
            description = "The keyspace, or a plain server's database.")
    private String keyspace = "";

    @Option(names = "--table", paramLabel = "T", required = true, description = "The table, which must exist.")
    private String table = "";

    @Option(
            names = "--map",
            paramLabel = "NAME=COLUMN",
            description = "Where a column of the file goes. NAME= skips it.")
    private Map<String, String> mapping = new LinkedHashMap<>();

    @Option(
            names = "--encoding",
            paramLabel = "NAME",
            description = "Such as windows-1252 (default: UTF-8, or as a byte order mark says).")
    private Charset encoding = UTF_8;

    @Option(names = "--skip", paramLabel = "ROWS", description = "Leave out the first rows, to go on after a stop.")
    private long skip;

    @Option(names = "--dates", paramLabel = "day-first|month-first", description = "How to read 03/04/2025.")
    @Nullable
    String dates;

    @Option(
            names = "--decimals",
            paramLabel = "point|comma",
            description = "The decimal mark, where 1,234 leaves it open.")
    @Nullable
    String decimals;

    @Option(
            names = "--nulls",
            paramLabel = "null|text",
            description = "What NULL and \\N without quotes are in a text column.")
    @Nullable
    String nulls;

    @Option(names = "--backslashes", paramLabel = "text|escape", description = "What \\t, \\n and \\\\ are in TSV.")
    @Nullable
    String backslashes;

    @Option(
            names = "--apostrophes",
            paramLabel = "keep|drop",
            description = "What to do with the one in '007, from an export for a spreadsheet.")
    @Nullable
    String apostrophes;

    @Option(
            names = "--zones",
            paramLabel = "utc|drop",
            description = "What to do with a time's zone in a DATETIME column.")
    @Nullable
    String zones;

    @Option(
            names = "--repeated",
            paramLabel = "first|second",
            description = "Which moment a TIMESTAMP is in the hour that the server's clocks repeat.")
    @Nullable
    String repeated;

    @Option(
            names = "--allow-changes",
            paramLabel = "NAME",
            description = "A production connection needs its name given again.")
    private String allowed = "";

    @Mixin
    private ServerArguments server = new ServerArguments();

    @Mixin
    private VtctldOption vtctld = new VtctldOption();

    @Override
    public Integer call() {
        CommandLine commandLine = requireNonNull(command).commandLine();
        return StopSignal.run(() -> {
            try {
                ImportOptions options = options(commandLine);
                try (ConnectionArguments.Opened opened = vtctld.open(server)) {
                    Outcome outcome = load(opened, options, commandLine.getErr());
                    if (!outcome.done()) {
                        return FailureReport.tell(commandLine, outcome.message());
                    }
                    commandLine.getOut().println(outcome.message());
                    commandLine.getOut().flush();
                    return ExitCode.OK;
                }
            } catch (IllegalArgumentException e) {
                return FailureReport.wrongArguments(new ParameterException(commandLine, e.getMessage(), e));
            } catch (ClusterException | IOException e) {
                return FailureReport.tell(commandLine, Words.reason(e));
            }
        });
    }

    private ImportOptions options(CommandLine commandLine) {
        Preconditions.checkArgument(skip >= 0, "--skip cannot be negative.");
        Map<Doubt, Boolean> answers = new EnumMap<>(Doubt.class);
        for (Doubt doubt : Doubt.values()) {
            String word =
                    commandLine.getCommandSpec().findOption(doubt.option()).getValue();
            if (word != null) {
                Preconditions.checkArgument(
                        word.equals(doubt.word(true)) || word.equals(doubt.word(false)),
                        "%s is %s or %s.",
                        doubt.option(),
                        doubt.word(true),
                        doubt.word(false));
                answers.put(doubt, word.equals(doubt.word(true)));
            }
        }
        return new ImportOptions(encoding, mapping, answers, skip);
    }

    private Outcome load(ConnectionArguments.Opened opened, ImportOptions options, PrintWriter err)
            throws ClusterException {
        Optional<ClusterConnection> saved = opened.saved();
        if (saved.isPresent() && saved.get().readOnly()) {
            if (!allowed.equals(saved.get().name())) {
                throw new ClusterException(
                        "%s is a production connection, and so read-only. Add --allow-changes with its name."
                                .formatted(saved.get().name()));
            }
            saved.get().setReadOnly(false);
        }
        FileImport work = new FileImport(opened.client(), keyspace, table, requireNonNull(file));
        work.unthrottled().ifPresent(reason -> err.println("shardscope: " + reason));
        try (ProgressLines progress = new ProgressLines(err, "Reading " + file.getFileName())) {
            Action action = new Action(
                    work.title(), "From " + file.getFileName() + ", by the command line.", "Import", steps -> {
                        try {
                            return work.run(options, new JobControl(), steps, ImportCommand::obstacles);
                        } finally {
                            // A signal's interrupt would keep the outcome from the audit log.
                            var _ = Thread.interrupted();
                        }
                    });
            return saved.isPresent() ? AuditLog.of(saved.get()).run(action, progress) : Outcome.after(action, progress);
        }
    }

    private static String obstacles(ImportCheck check) {
        boolean unmapped = check.columns().stream()
                .anyMatch(column -> column.target().isEmpty() && !column.name().startsWith("column "));
        return check.obstacles(doubt -> "Give %s %s if %s, or %1$s %s if %s."
                        .formatted(
                                doubt.option(),
                                doubt.word(true),
                                doubt.meaning(true),
                                doubt.word(false),
                                doubt.meaning(false)))
                + (unmapped ? "\n--map NAME=COLUMN says where a column goes, and --map NAME= skips it." : "");
    }
}
