package org.shardscope.app.throttle;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.profile.RemoteProfile;
import org.shardscope.app.terminal.ConnectionArguments;
import org.shardscope.app.terminal.ConnectionArguments.Opened;
import org.shardscope.app.terminal.FailureReport;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** What the throttle commands share: finding the cluster, and the exit code for not being able to ask it. */
@Command(
        sortOptions = false,
        sortSynopsis = false,
        abbreviateSynopsis = true,
        exitCodeOnExecutionException = ClusterCommand.UNKNOWN,
        exitCodeListHeading = "%nExit codes:%n")
abstract class ClusterCommand implements Callable<Integer> {
    static final int THROTTLED = 1;
    static final int UNKNOWN = 3;

    @Option(
            names = "--vtctld",
            paramLabel = "HOST:PORT",
            description = "The gRPC address of a Vitess cluster's vtctld.")
    private @Nullable String vtctld;

    @Mixin
    private ConnectionArguments connection = new ConnectionArguments();

    @Spec
    private @Nullable CommandSpec spec;

    abstract int run(ClusterClient client) throws IOException, ClusterException, InterruptedException;

    @Override
    public final Integer call() {
        return FailureReport.attempt(commandLine(), () -> {
            try (Opened opened = open()) {
                opened.client().setReadOnly(true);
                var _ = opened.client().vtctld();
                return run(opened.client());
            } catch (InterruptedException stopped) {
                Thread.currentThread().interrupt();
                return UNKNOWN;
            }
        });
    }

    private Opened open() throws IOException, ClusterException {
        if (vtctld == null) {
            return connection.open();
        }
        Endpoint endpoint = connection.endpoint(vtctld, RemoteProfile.VTCTLD_PORT);
        // These commands send no SQL, so the gateway's address is never used.
        return connection.open(ClusterAddress.vitess(endpoint).withVtctld(endpoint));
    }

    final PrintWriter out() {
        return commandLine().getOut();
    }

    final PrintWriter err() {
        return commandLine().getErr();
    }

    private CommandLine commandLine() {
        return Objects.requireNonNull(spec).commandLine();
    }
}
