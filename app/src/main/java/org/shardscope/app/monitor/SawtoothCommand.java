package org.shardscope.app.monitor;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterSource;
import org.shardscope.app.connections.LocalClusterSource;
import org.shardscope.app.monitor.backfill.Backfill;
import org.shardscope.app.monitor.backfill.BackfillLimits;
import org.shardscope.app.monitor.sampling.Sampler;
import org.shardscope.app.monitor.series.Frame;
import org.shardscope.app.monitor.series.Measure;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.app.terminal.ProgressLines;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterException;
import org.shardscope.client.topology.Keyspace;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The Monitor's backfill and sampler with no window, to measure them. */
@Command(
        name = "sawtooth",
        description = "Starts a local cluster, runs the Monitor's backfill, and counts its teeth and disk use.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:It has measured", "1:The cluster or the backfill failed", "2:Wrong arguments"},
        sortOptions = false)
public final class SawtoothCommand implements Callable<Integer> {
    private static final int MOST_SECONDS = 600;

    @Spec
    private @Nullable CommandSpec command;

    @Option(names = "--dir", paramLabel = "D", description = "The cluster's folder. By default, the window's.")
    private @Nullable Path folder;

    @Option(names = "--seconds", paramLabel = "N", description = "How long to write. The default is 30.")
    private int seconds = 30;

    @Option(names = "--ignore-throttler", description = "Write without asking the throttler.")
    private boolean ignoreThrottler;

    @Override
    public Integer call() throws InterruptedException {
        var commandLine = requireNonNull(command).commandLine();
        if (seconds < 1 || seconds > MOST_SECONDS) {
            throw new ParameterException(commandLine, "--seconds must be from 1 to " + MOST_SECONDS + ".");
        }
        Path clusterFolder = Objects.requireNonNullElseGet(folder, LocalClusterSource::defaultFolder);
        ClusterSource source = new LocalClusterSource(clusterFolder);
        try (ProgressLines progress = new ProgressLines(commandLine.getErr(), "Starting the cluster")) {
            commandLine.getOut().print(measure(source.open(progress), clusterFolder.toRealPath(), progress));
            return ExitCode.OK;
        } catch (ClusterException | IOException | RuntimeException e) {
            return FailureReport.tell(commandLine, Words.reason(e));
        } finally {
            source.close();
        }
    }

    private String measure(ClusterConnection connection, Path clusterFolder, ProgressLines progress)
            throws ClusterException, InterruptedException {
        Keyspace keyspace = connection.topology().current().mainKeyspace().orElseThrow();
        Backfill backfill =
                new Backfill(connection, keyspace.name(), BackfillLimits.of(keyspace, Duration.ofSeconds(seconds)));
        backfill.setIgnoreThrottler(ignoreThrottler);
        List<Frame> samples = new CopyOnWriteArrayList<>();
        long before = size(clusterFolder);
        AtomicLong peak = new AtomicLong(before);
        Backfill.Outcome outcome;
        try (var _ = Sampler.start(connection, sample -> samples.add(sample.frame()))) {
            outcome = backfill.run(step -> {
                progress.accept(describe(step));
                peak.accumulateAndGet(size(clusterFolder), Math::max);
            });
        }
        Subject subject = Subject.ofKeyspace(keyspace.name());
        return String.format(
                Locale.US,
                """
                Rows written   %,d%s
                Teeth in QPS   %d
                Teeth in lag   %d
                Highest lag    %.2f s
                Samples        %d, of which %d have a gap
                Peak disk use  %,d MB more than before
                """,
                outcome.rows(),
                outcome.ending() == Backfill.Ending.BACKLOG_FULL ? " (stopped early at the backlog limit)" : "",
                Teeth.inQps(samples, subject),
                Teeth.inLag(samples, subject),
                Teeth.known(samples, subject, Measure.LAG).max().orElse(Double.NaN),
                samples.size(),
                samples.stream()
                        .filter(sample -> !sample.figure(subject, Measure.QPS).known()
                                || !sample.figure(subject, Measure.LAG).known())
                        .count(),
                (peak.get() - before) / 1_000_000);
    }

    private static String describe(Backfill.Progress step) {
        return switch (step.phase()) {
            case WAITING_FOR_REPLICAS -> "Waiting for the replicas to catch up";
            case WRITING -> Words.count(step.rows(), "row") + " written";
            case EMPTYING -> "Emptying the table";
        };
    }

    private static long size(Path root) {
        AtomicLong bytes = new AtomicLong();
        try {
            Files.walkFileTree(root, new SimpleFileVisitor<>() {
                @Override
                public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
                    bytes.addAndGet(attributes.size());
                    return FileVisitResult.CONTINUE;
                }

                @Override
                public FileVisitResult visitFileFailed(Path file, IOException purgedMeanwhile) {
                    return FileVisitResult.CONTINUE;
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.get();
    }
}
