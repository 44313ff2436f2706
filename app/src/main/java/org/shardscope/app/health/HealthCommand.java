package org.shardscope.app.health;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.health.check.CheckOutcome;
import org.shardscope.app.health.data.ScanJob;
import org.shardscope.app.terminal.ConnectionArguments;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.app.terminal.ProgressLines;
import org.shardscope.app.terminal.ServerArguments;
import org.shardscope.app.terminal.VtctldOption;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.JobControl;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The Health screen's checks, for a terminal or a script. */
@Command(
        name = "health",
        description = "Finds what is quietly wrong in a cluster, and drafts the fixes. It only reads.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Nothing worse than a note",
            "1:A warning or worse, or the cluster cannot be reached",
            "2:Wrong arguments"
        },
        sortOptions = false)
public final class HealthCommand implements Callable<Integer> {
    enum HealthFormat {
        TEXT,
        JSON
    }

    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--data", description = "Also run the data checks, which read every row.")
    private boolean data;

    @Option(
            names = "--only",
            paramLabel = "KEYSPACE[.TABLE]",
            split = ",",
            description = "With --data: read only these.")
    private List<String> only = new ArrayList<>();

    @Option(names = "--format", paramLabel = "text|json", description = "The default is text.")
    private HealthFormat format = HealthFormat.TEXT;

    @Option(
            names = "--vtorc",
            paramLabel = "HOST:PORT",
            description = "VTOrc's HTTP address, unless the window has it.")
    private @Nullable String vtorc;

    @Option(
            names = "--mute",
            paramLabel = "CHECK[:SUBJECT]",
            description = "Mute these for this run, besides those muted in the window.")
    private List<String> muted = new ArrayList<>();

    @Mixin
    private ServerArguments connection = new ServerArguments();

    @Mixin
    private VtctldOption vtctld = new VtctldOption();

    @Override
    public Integer call() throws InterruptedException {
        CommandLine line = requireNonNull(command).commandLine();
        if (!data && !only.isEmpty()) {
            throw new ParameterException(line, "--only goes with --data.");
        }
        return FailureReport.attempt(line, () -> check(line));
    }

    private int check(CommandLine line) throws IOException, ClusterException, InterruptedException {
        try (ConnectionArguments.Opened opened = connection.isGiven() || vtctld.isGiven()
                        ? vtctld.open(connection)
                        : new ConnectionArguments().open();
                ProgressLines progress = new ProgressLines(line.getErr(), "Running the quick checks")) {
            Optional<Path> folder = connection.dataFolder(opened);
            HealthSettings stored = folder.isPresent() ? HealthSettings.read(folder.get()) : HealthSettings.NONE;
            HealthSettings settings = vtorc == null ? stored : stored.withVtorc(vtorc);
            // A script must not take a cluster that cannot be reached for one with no findings.
            opened.client().identify();
            var _ = opened.client().topology();
            Checkup checkup = new Checkup(opened.client(), settings.vtorcUri());
            List<CheckOutcome> outcomes = new ArrayList<>(checkup.quick());
            if (data) {
                checkup.data(
                        new ScanJob(new JobControl(), Set.copyOf(only), step -> progress.accept(step.toString())),
                        outcomes::add);
            } else {
                outcomes.addAll(checkup.dataNotRun("They read every row, and run with --data."));
            }
            HealthReport report = new HealthReport(
                    outcomes,
                    finding -> settings.mutes(finding)
                            || muted.contains(finding.check())
                            || muted.contains(finding.key()));
            line.getOut().print(format == HealthFormat.JSON ? report.json() : report.text());
            return report.needsAttention() ? 1 : 0;
        }
    }
}
