package org.shardscope.app.incidents.view;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.shardscope.app.incidents.session.LockNode;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.incidents.session.SessionMoment;
import org.shardscope.app.ui.Status;
import org.shardscope.app.ui.Tone;
import org.shardscope.app.ui.Words;
import org.shardscope.client.admin.activity.ServerSession;
import org.shardscope.client.admin.activity.WaitKind;

/**
 * A session's row: in the lock tree, or after it.
 *
 * @param above the connections that it waits behind, from the root down
 */
record SessionLine(LockNode node, List<Long> above) {
    /** The lock trees, and then the other sessions, the oldest first. */
    static List<SessionLine> of(SessionMoment moment) {
        List<SessionLine> lines = new ArrayList<>();
        moment.lockTree().forEach(root -> add(root, List.of(), lines));
        Set<SeenSession> placed = lines.stream().map(SessionLine::seen).collect(Collectors.toSet());
        moment.sessions().stream()
                .filter(seen -> !placed.contains(seen))
                .sorted(Comparator.comparingLong(seen -> -seen.session().age()))
                .forEach(seen -> lines.add(new SessionLine(new LockNode(seen, "", true, List.of()), List.of())));
        return lines;
    }

    private static void add(LockNode node, List<Long> above, List<SessionLine> lines) {
        lines.add(new SessionLine(node, above));
        List<Long> path = Stream.concat(
                        above.stream(), Stream.of(node.seen().session().connection()))
                .toList();
        node.waiters().forEach(waiter -> add(waiter, path, lines));
    }

    SeenSession seen() {
        return node.seen();
    }

    Object key() {
        return List.of(seen().server(), above, seen().session().connection());
    }

    boolean isRootBlocker() {
        return above.isEmpty() && !node.waiters().isEmpty();
    }

    Status status() {
        WaitKind state = seen().session().state();
        if (isRootBlocker()) {
            return new Status(
                    "%s, %sblocks %,d"
                            .formatted(
                                    seen().isActive() ? "Running" : "Idle",
                                    node.inferred() ? "probably " : "",
                                    node.waiterCount()),
                    Tone.DANGER);
        }
        return state.isLock()
                ? new Status("Waits: " + state.title().toLowerCase(Locale.ROOT), Tone.WARNING)
                : new Status(
                        seen().isActive() ? state.title() : "Idle in a transaction",
                        seen().isActive() ? Tone.SUCCESS : Tone.NEUTRAL);
    }

    String statement() {
        return seen().statement()
                .map(known -> (seen().isActive() ? "" : "Last: ") + known.text())
                .orElse("Its statement is not known");
    }

    /** All else that is known of it, in sentences. */
    String facts() {
        ServerSession session = seen().session();
        List<String> facts = new ArrayList<>();
        if (!session.holds().isEmpty()) {
            facts.add("Holds %s.".formatted(Words.list(session.holds())));
        }
        if (!session.waits().isEmpty()) {
            facts.add("Waits for %s."
                    .formatted(Words.list(session.waits().stream()
                            .map(ServerSession.LockWait::object)
                            .distinct()
                            .toList())));
        }
        ServerSession.OpenTransaction open = session.transaction();
        if (open != null) {
            facts.add("Its transaction has been open for %s, with %s locked and %,d changed."
                    .formatted(
                            Words.span(Duration.ofSeconds(open.seconds())),
                            Words.count(open.rowsLocked(), "row"),
                            open.rowsChanged()));
        }
        if (!session.client().isEmpty()) {
            facts.add("From %s.".formatted(session.client()));
        }
        return String.join(" ", facts);
    }
}
