package org.shardscope.app.incidents.session;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.ServerSession;

/**
 * A session and those that wait for it. One that waits for several is under each of their roots, once.
 *
 * @param waitsFor what it wants from its parent, in words; empty for a root
 */
public record LockNode(SeenSession seen, String waitsFor, boolean certain, List<LockNode> waiters) {
    private record Place(Subject server, long connection) {}

    private record Edge(SeenSession waiter, ServerSession.LockWait lock) {}

    /** All that wait behind it, directly or not. */
    public int waiterCount() {
        return waiters.stream().mapToInt(waiter -> 1 + waiter.waiterCount()).sum();
    }

    /** Whether it was only inferred that this one blocks, because the server does not tell. */
    public boolean inferred() {
        return waiters.stream().noneMatch(LockNode::certain);
    }

    static List<LockNode> roots(List<SeenSession> sessions) {
        Map<Place, List<Edge>> behind = new HashMap<>();
        for (SeenSession seen : sessions) {
            for (ServerSession.LockWait lock : seen.session().waits()) {
                behind.computeIfAbsent(new Place(seen.server(), lock.blocker()), _ -> new ArrayList<>())
                        .add(new Edge(seen, lock));
            }
        }
        return sessions.stream()
                .filter(seen -> seen.session().waits().isEmpty() && behind.containsKey(place(seen)))
                .map(root -> new LockNode(root, "", true, waiters(root, behind, new HashSet<>())))
                .sorted(Comparator.comparingInt(LockNode::waiterCount).reversed())
                .toList();
    }

    private static List<LockNode> waiters(SeenSession blocker, Map<Place, List<Edge>> behind, Set<Place> placed) {
        List<Edge> direct = behind.getOrDefault(place(blocker), List.of()).stream()
                .filter(edge -> placed.add(place(edge.waiter())))
                .toList();
        return direct.stream()
                .map(edge -> new LockNode(
                        edge.waiter(),
                        edge.lock().object(),
                        edge.lock().certain(),
                        waiters(edge.waiter(), behind, placed)))
                .toList();
    }

    private static Place place(SeenSession seen) {
        return new Place(seen.server(), seen.session().connection());
    }
}
