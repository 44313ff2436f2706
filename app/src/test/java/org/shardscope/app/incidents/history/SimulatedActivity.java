package org.shardscope.app.incidents.history;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.shardscope.app.incidents.sampling.ActivityTick;
import org.shardscope.app.incidents.sampling.ServerTotals;
import org.shardscope.app.incidents.session.SeenSession;
import org.shardscope.app.incidents.session.SessionMoment;
import org.shardscope.app.incidents.statement.WatchedStatement;
import org.shardscope.app.monitor.series.Interval;
import org.shardscope.app.monitor.series.Subject;
import org.shardscope.client.admin.activity.DigestReader;
import org.shardscope.client.admin.activity.InnoDbGauge;
import org.shardscope.client.admin.activity.ServerSession;
import org.shardscope.client.admin.activity.WaitKind;

/** Made-up readings, for histories longer than a test can record. */
public final class SimulatedActivity {
    /** The start of an hour. */
    public static final long START = 1_800_000_000_000L;

    private SimulatedActivity() {}

    /** Two to a shard, and from the hundredth on in a second keyspace. */
    public static Subject server(int number) {
        return new Subject(number < 100 ? "shop" : "logs", "s" + number / 2, "zone1-" + number);
    }

    public static WatchedStatement statement(int number, Subject server) {
        return new WatchedStatement(
                1000L + number + (long) server.keyspace().hashCode() * 100_000,
                server.keyspace(),
                "select a, b, c from table" + number + " where id = ? and state in (?, ?) order by created limit ?",
                true,
                "app" + number % 5);
    }

    public static SeenSession session(
            Subject server,
            long connection,
            WaitKind state,
            int statement,
            long transactionSeconds,
            ServerSession.LockWait... waits) {
        var open = new ServerSession.OpenTransaction("t" + connection, "then", transactionSeconds, 1, 1);
        return new SeenSession(
                server,
                new ServerSession(connection, "app", "host", "db", state, 0, open, List.of(waits), List.of()),
                Optional.of(statement(statement, server)));
    }

    public static ActivityTick tick(
            long end, long length, List<SeenSession> sessions, Set<Subject> read, List<Subject> unread) {
        return new ActivityTick(
                new Interval(end - length, end), new SessionMoment(end, sessions, unread, 0), read, read, Map.of());
    }

    public static ServerTotals.Executed executed(int statement, Subject server, long executions, long micros) {
        return new ServerTotals.Executed(
                statement(statement, server),
                new DigestReader.DigestDelta("", "", executions, micros, executions * 10, executions, 0, 0));
    }

    public static ServerTotals totals(Subject server, long end, long length, List<ServerTotals.Executed> executed) {
        return new ServerTotals(
                server,
                new Interval(end - length, end),
                Optional.of(executed),
                Map.of(InnoDbGauge.CONNECTIONS, 5.0),
                Optional.empty());
    }
}
