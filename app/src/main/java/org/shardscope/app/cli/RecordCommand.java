package org.shardscope.app.cli;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ConnectionIdentity;
import org.shardscope.app.connections.Surveyor;
import org.shardscope.app.connections.profile.PrometheusSettings;
import org.shardscope.app.connections.profile.VitessSettings;
import org.shardscope.app.incidents.IncidentRecorder;
import org.shardscope.app.monitor.alerts.Webhook;
import org.shardscope.app.monitor.history.History;
import org.shardscope.app.monitor.recorder.Recorder;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.app.terminal.ConnectionArguments;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.app.terminal.ServerArguments;
import org.shardscope.app.terminal.VtctldOption;
import org.shardscope.app.ui.Words;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.support.Waiting;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Keeps the window's history with no window. */
@Command(
        name = "record",
        description = "Keeps a cluster's or a server's history in a folder, until SIGINT or SIGTERM.",
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:Stopped by a signal", "1:It could not connect, or not write", "2:Wrong arguments"},
        sortOptions = false)
final class RecordCommand implements Callable<Integer> {
    private static final Duration FIRST_READING = Duration.ofSeconds(20);
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);

    @Spec
    private @Nullable CommandSpec command;

    @Option(
            names = "--out",
            paramLabel = "FOLDER",
            required = true,
            description = "Where the history is kept. One that is there is continued.")
    private @Nullable Path out;

    @Mixin
    private ServerArguments server = new ServerArguments();

    @Mixin
    private VtctldOption vtctld = new VtctldOption();

    @Option(
            names = "--vtgate-http",
            paramLabel = "ADDRESSES",
            description = "With --host, the HTTP address of each vtgate, with commas between.")
    private @Nullable String gatewayHttp;

    @Option(
            names = "--prometheus",
            paramLabel = "URL",
            description = "Fills the time that was not recorded, if it asks for no login.")
    private @Nullable String prometheus;

    @Option(
            names = "--webhook",
            paramLabel = "URL",
            defaultValue = "${env:SHARDSCOPE_WEBHOOK}",
            description =
                    "Where alerts are posted as JSON. Other users can read a command line, but not SHARDSCOPE_WEBHOOK.")
    private @Nullable String webhook;

    @Override
    public Integer call() {
        CommandLine commandLine = requireNonNull(command).commandLine();
        return StopSignal.run(() -> FailureReport.attempt(commandLine, () -> {
            Optional<URI> address =
                    Optional.ofNullable(webhook).filter(text -> !text.isEmpty()).map(Webhook::parse);
            try (ConnectionArguments.Opened opened = open()) {
                record(opened.client(), address, commandLine);
            } catch (InterruptedException _) {
                // A signal is how a recording ends.
            }
            return ExitCode.OK;
        }));
    }

    private ConnectionArguments.Opened open() throws IOException, ClusterException {
        ConnectionArguments.Opened opened = vtctld.open(server);
        try {
            ClusterAddress address = opened.client().address();
            if (gatewayHttp != null
                    && (!server.hasHost() || !address.capabilities().sharded())) {
                throw new IllegalArgumentException("--vtgate-http goes with the --host of a vtgate.");
            }

            if (gatewayHttp != null) {
                address = address.withGatewayHttp(
                        VitessSettings.gatewayUris(gatewayHttp).toArray(URI[]::new));
            }
            if (prometheus != null) {
                if (!address.capabilities().sharded()) {
                    throw new IllegalArgumentException("--prometheus goes with a cluster.");
                }
                address = address.withPrometheus(new PrometheusSettings(prometheus, "", "").toAddress(""));
            }
            return address.equals(opened.client().address()) ? opened : opened.at(address);
        } catch (RuntimeException e) {
            opened.close();
            throw e;
        }
    }

    private void record(ClusterClient client, Optional<URI> address, CommandLine commandLine)
            throws ClusterException, IOException, InterruptedException {
        Path folder = requireNonNull(out).toAbsolutePath();
        String name = client.gateway().address();
        ClusterConnection connection = new ClusterConnection(
                new ConnectionIdentity("record", name, true, folder),
                client,
                Surveyor.survey(client),
                Optional.empty());
        PrintWriter err = commandLine.getErr();
        try (History history = new History(folder)) {
            if (!history.claimWriting()) {
                throw new IOException(history.problem().orElse("Another Shardscope is recording into " + folder + "."));
            }
            Recorder recorder = new Recorder(connection, history, new Recorder.Listener() {
                @Override
                public void alerted(List<Event> raised) {
                    raised.forEach(alert ->
                            err.println(Words.moment(Instant.ofEpochMilli(alert.time())) + " " + alert.text()));
                }
            });
            recorder.webhook().setAddress(address);
            try (recorder;
                    IncidentRecorder incidents = new IncidentRecorder(connection, recorder::announce)) {
                var _ = incidents.awaitStart(FIRST_READING);
                if (incidents.problem().isPresent()) {
                    throw new IOException(incidents.problem().get());
                }
                commandLine.getOut().println("Recording " + name + " into " + folder);
                commandLine.getOut().flush();
                tellProblemsUntilStopped(
                        incidents,
                        () -> Stream.of(
                                        history.problem(),
                                        incidents.problem(),
                                        recorder.fillingProblem(),
                                        recorder.webhook().problem())
                                .flatMap(Optional::stream),
                        err);
            }
            recorder.webhook().awaitSent();
        }
    }

    /** Each is told when it begins. */
    private static void tellProblemsUntilStopped(
            IncidentRecorder incidents, Supplier<Stream<String>> others, PrintWriter err) {
        Set<String> told = Set.of();
        do {
            Stream<String> limitations = incidents.latest().stream()
                    .flatMap(tick -> tick.limitations().entrySet().stream())
                    .map(entry -> "%s: %s %s"
                            .formatted(
                                    Words.list(entry.getValue().stream()
                                            .map(Subject::name)
                                            .toList()),
                                    entry.getKey().problem(),
                                    entry.getKey().remedy())
                            .strip());
            Set<String> now = Stream.concat(limitations, others.get()).collect(Collectors.toSet());
            Sets.difference(now, told).forEach(problem -> err.println("shardscope: " + problem));
            told = now;
        } while (Waiting.pause(BETWEEN_LOOKS));
        var _ = Thread.interrupted();
    }
}
