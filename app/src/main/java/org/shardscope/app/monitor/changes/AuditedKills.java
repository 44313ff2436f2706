package org.shardscope.app.monitor.changes;

import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.actions.AuditEntry;
import org.shardscope.app.actions.AuditLog;
import org.shardscope.app.actions.Outcome;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.app.monitor.series.Subject;

/** Finds the kills that this connection's audit log gains, from this process or another.  */
public final class AuditedKills {
    private static final System.Logger LOG = System.getLogger(AuditedKills.class.getName());
    private static final String TITLE = "Kill ";

    private final AuditLog log;
    private final Instant since = Instant.now();
    private final Set<AuditEntry> told = new HashSet<>();
    private long size;

    public AuditedKills(AuditLog log) {
        this.log = log;
    }

    /** Those since the last call. Reads the log only if it has grown. */
    public synchronized List<Event> next() {
        long before = size;
        size = log.file().toFile().length();
        if (size == before) {
            return List.of();
        }
        try {
            List<Event> events = new ArrayList<>();
            for (AuditEntry entry : log.read().entries().reversed()) {
                Optional<Outcome> done = entry.outcome().filter(Outcome::done);
                if (entry.title().startsWith(TITLE)
                        && !entry.began().isBefore(since)
                        && done.isPresent()
                        && told.add(entry)) {
                    events.add(new Event(
                            entry.began().toEpochMilli(),
                            Subject.CLUSTER,
                            Event.Kind.KILL,
                            "%s, by %s. %s"
                                    .formatted(
                                            entry.title(),
                                            entry.user(),
                                            done.get().message())
                                    .strip()));
                }
            }
            return events;
        } catch (IOException e) {
            LOG.log(System.Logger.Level.DEBUG, "The audit log cannot be read", e);
            return List.of();
        }
    }
}
