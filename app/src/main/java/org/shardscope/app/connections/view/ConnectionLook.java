package org.shardscope.app.connections.view;

import java.util.Arrays;
import java.util.List;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.connections.ConnectStep;
import org.shardscope.app.connections.ConnectionSlot;
import org.shardscope.app.connections.ConnectionState;
import org.shardscope.app.connections.profile.ProfileType;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;

/** How a connection's state is worded and coloured, wherever it is shown. */
public final class ConnectionLook {
    private ConnectionLook() {}

    public static Tone tone(ConnectionSlot slot) {
        return switch (slot.state()) {
            case ConnectionState.Closed _ -> Tone.NEUTRAL;
            case ConnectionState.Opening _ -> Tone.WARNING;
            case ConnectionState.Open _ -> Tone.SUCCESS;
            case ConnectionState.Failed _ -> Tone.DANGER;
        };
    }

    public static String state(ConnectionSlot slot) {
        boolean local = slot.profile().kind() == ProfileType.LOCAL;
        return switch (slot.state()) {
            case ConnectionState.Closed _ -> local ? "Stopped" : "Closed";
            case ConnectionState.Opening _ -> local ? "Starting" : "Connecting";
            case ConnectionState.Open _ -> local ? "Running" : "Open";
            case ConnectionState.Failed _ -> local ? "Did not start" : "Did not connect";
        };
    }

    /** Why it did not open, or what it lacks and what that costs. */
    public static List<ConnectStep> shortcomings(ConnectionSlot slot) {
        if (slot.state() instanceof ConnectionState.Failed(Exception cause)) {
            return List.of(new ConnectStep(state(slot), ConnectStep.Result.FAILED, Words.reason(cause)));
        }
        return slot.connection().stream()
                .filter(connection -> connection.capabilities().sharded())
                .flatMap(connection -> Arrays.stream(ClusterPart.values())
                        .filter(part -> !connection.has(part))
                        .map(part -> lack(connection, part)))
                .toList();
    }

    private static ConnectStep lack(ClusterConnection connection, ClusterPart part) {
        String title =
                switch (part) {
                    case SQL -> "No SQL";
                    case VTCTLD -> "No administration";
                    case GATEWAY_HTTP -> "No query statistics";
                    case TABLET_HTTP -> "No tablet metrics";
                };
        return new ConnectStep(
                title, ConnectStep.Result.LEFT_OUT, connection.missing(part).orElseThrow());
    }
}
