package org.shardscope.app.incidents.session;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.shardscope.app.monitor.series.Subject;

/**
 * The sessions of all servers at one time. Idle ones are listed only if they have a transaction open or block another.
 *
 * @param unread the servers whose sessions are not known
 * @param omitted how many more there were than are kept. Those in the lock tree, and then the oldest, are kept first
 */
public record SessionMoment(long time, List<SeenSession> sessions, List<Subject> unread, int omitted) {
    public SessionMoment within(Subject scope) {
        return new SessionMoment(
                time,
                sessions.stream().filter(seen -> scope.contains(seen.server())).toList(),
                unread.stream().filter(scope::contains).toList(),
                omitted);
    }

    /** The root blockers, the one with the most waiters first. */
    public List<LockNode> lockTree() {
        return LockNode.roots(sessions);
    }

    public SessionMoment limitedTo(int most) {
        if (sessions.size() <= most) {
            return this;
        }
        Set<SeenSession> roots = lockTree().stream().map(LockNode::seen).collect(Collectors.toSet());
        Comparator<SeenSession> worth = Comparator.<SeenSession, Boolean>comparing(roots::contains)
                .thenComparing(seen -> !seen.session().waits().isEmpty())
                .thenComparingLong(seen -> seen.session().age());
        return new SessionMoment(
                time,
                sessions.stream().sorted(worth.reversed()).limit(most).toList(),
                unread,
                omitted + sessions.size() - most);
    }
}
