package org.shardscope.app.topology;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.replication.ServerStatus;
import org.shardscope.client.admin.replication.ShardStatus;
import org.shardscope.client.admin.replication.TabletStatus;
import org.shardscope.client.topology.Tablet;
import org.shardscope.client.topology.TabletType;

/** Judges tablets and shards. Only what has answered, and has nothing wrong, is called healthy. */
final class Health {
    /** Where vtgate, by default, begins to prefer other replicas. */
    private static final Duration HIGH_LAG = Duration.ofSeconds(30);

    private static final Status UNREAD = new Status("Not read yet", Tone.NEUTRAL);

    private Health() {}

    static String role(Tablet tablet) {
        return tablet.isLearner() ? "learner" : tablet.type().name().toLowerCase(Locale.ROOT);
    }

    static Status of(TabletStatus status) {
        TabletType type = status.tablet().type();
        if (type == TabletType.BACKUP || type == TabletType.RESTORE) {
            return new Status(type == TabletType.BACKUP ? "Taking a backup" : "Restoring", Tone.ACCENT);
        }
        if (status.learner().isPresent()) {
            return status.lag().map(Health::ofLag).orElse(new Status("Not following yet", Tone.WARNING));
        }
        if (status.server().isEmpty()) {
            return status.failure().isEmpty() ? UNREAD : new Status("No answer", Tone.DANGER);
        }
        ServerStatus server = status.server().get();
        if (server.diskStalled()) {
            return new Status("Disk stalled", Tone.DANGER);
        }
        if (status.hasErrant()) {
            return new Status("Errant GTIDs", Tone.DANGER);
        }
        return type == TabletType.PRIMARY ? ofPrimary(server) : ofReplica(server);
    }

    private static Status ofPrimary(ServerStatus server) {
        if (server.readOnly()) {
            return new Status("Read-only", Tone.DANGER);
        }
        if (server.commitsBlocked()) {
            return new Status("Commits blocked", Tone.DANGER);
        }
        return server.replication() == ServerStatus.Replication.NONE
                ? new Status("Healthy", Tone.SUCCESS)
                : new Status("Has a source", Tone.WARNING);
    }

    private static Status ofReplica(ServerStatus server) {
        return switch (server.replication()) {
            case NONE -> new Status("Not replicating", Tone.WARNING);
            case STOPPED -> new Status("Replication stopped", Tone.WARNING);
            case FAILED -> new Status("Replication failed", Tone.DANGER);
            case CONNECTING -> new Status("Connecting to source", Tone.WARNING);
            case UNKNOWN -> new Status("Replication unknown", Tone.WARNING);
            case RUNNING -> server.lag().map(Health::ofLag).orElse(new Status("Lag unknown", Tone.WARNING));
        };
    }

    private static Status ofLag(Duration lag) {
        return lag.compareTo(HIGH_LAG) > 0 ? new Status("Lagging", Tone.WARNING) : new Status("Healthy", Tone.SUCCESS);
    }

    static Status of(ShardStatus status) {
        boolean serving = status.shard().serving();
        if (status.tablets().isEmpty()) {
            return new Status("No tablets", serving ? Tone.DANGER : Tone.NEUTRAL);
        }
        if (status.primary().isEmpty()) {
            return new Status("No primary", serving ? Tone.DANGER : Tone.WARNING);
        }
        if (of(status.primary().get()).tone() == Tone.DANGER) {
            return new Status("Primary failing", Tone.DANGER);
        }
        List<Status> tablets = status.tablets().stream().map(Health::of).toList();
        if (tablets.stream().anyMatch(Status::needsAttention)) {
            return new Status("Degraded", Tone.WARNING);
        }
        if (tablets.contains(UNREAD)) {
            return UNREAD;
        }
        return serving ? new Status("Serving", Tone.SUCCESS) : new Status("Not serving", Tone.NEUTRAL);
    }

    static String lag(TabletStatus status) {
        return status.tablet().type() == TabletType.PRIMARY
                ? Words.NONE
                : status.lag().map(Words::span).orElse("Unknown");
    }

    static String position(TabletStatus status) {
        if (status.tablet().isLearner()) {
            return Words.NONE;
        }
        return status.server()
                .flatMap(ServerStatus::position)
                .map(position -> position.toString().isEmpty() ? "Empty" : position.toString())
                .orElse("Unknown");
    }

    static String errant(TabletStatus status) {
        return status.tablet().type() == TabletType.PRIMARY || status.tablet().isLearner()
                ? Words.NONE
                : status.errant()
                        .map(extra -> extra.isEmpty() ? "None" : Words.count(extra.count(), "transaction"))
                        .orElse("Unknown");
    }

    /** All that does not fit a table's row, with what is wrong first. */
    static String details(TabletStatus status) {
        List<String> lines = new ArrayList<>();
        if (!status.failure().isEmpty()) {
            lines.add("No answer: " + status.failure());
        }
        status.errant().filter(_ -> status.hasErrant()).ifPresent(extra -> lines.add("Errant: " + extra.gtids()));
        status.learner().ifPresent(_ -> lines.add("A column store that follows the shard. It is never promoted."));
        status.server().ifPresent(server -> {
            if (!server.replicationError().isEmpty()) {
                lines.add("Error: " + server.replicationError());
            }
            boolean semiSync =
                    status.tablet().type() == TabletType.PRIMARY ? server.semiSyncSource() : server.semiSyncReplica();
            lines.add("Version " + server.version() + (server.readOnly() ? ", read-only" : ", writable")
                    + (semiSync ? ", semi-sync on" : ", semi-sync off")
                    + server.source()
                            .map(source -> ", replicates from " + source)
                            .orElse(""));
            lines.add("Position: " + position(status));
        });
        return String.join("\n", lines);
    }
}
