package org.shardscope.app.across;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.ui.Words;
import org.shardscope.client.sql.ResultColumn;
import org.shardscope.client.sql.ResultSink;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.engine.sql.Printer;
import org.shardscope.engine.sql.Query;

/** Runs {@link CrossQuery}s. Each connection is sent a plain SELECT for each of its tables. Only {@link #cancel} may overlap another call. */
public final class CrossSession implements AutoCloseable {
    public static final String NOT_ONE_SNAPSHOT =
            "Not one snapshot: each table is read at its own moment. Times are in UTC.";

    static final long MAX_ROWS = 2_000_000;

    private static final int INTERRUPTED = 1317;
    private static final int UNSUPPORTED = 1235;

    /** Opens a session on a connection's keyspace. */
    public interface Opener {
        SqlSession open(ClusterConnection connection, String keyspace) throws SqlFailure;
    }

    private interface Step<T> {
        T run(SqlSession source) throws SqlFailure;
    }

    private final List<ClusterConnection> connections;
    private final Opener opener;
    private @Nullable JoiningServer joiner;
    private volatile @Nullable SqlSession active;
    private volatile boolean cancelled;

    public CrossSession(List<ClusterConnection> connections, Opener opener) {
        this.connections = List.copyOf(connections);
        this.opener = opener;
    }

    static SqlFailure refusal(String reason) {
        return new SqlFailure(reason, UNSUPPORTED, false);
    }

    public void run(CrossQuery cross, ResultSink sink) throws SqlFailure {
        Query query = cross.query();
        for (CrossQuery.Part part : cross.parts()) {
            connection(part);
        }
        JoiningServer server = joiner();
        List<PartFetch> fetches = new ArrayList<>();
        for (CrossQuery.Part part : cross.parts()) {
            fetches.add(on(part, source -> PartFetch.plan(part, query, source, server)));
        }
        if (cross.explains()) {
            explain(fetches, server, sink);
            return;
        }
        long room = MAX_ROWS;
        for (PartFetch fetch : fetches) {
            long left = room;
            room -= on(fetch.part(), source -> {
                source.execute(JoiningServer.UTC, 0);
                return server.load(fetch, source, left);
            });
        }
        activate(server.session());
        try {
            server.session().run(cross.sql(), sink);
        } catch (SqlFailure e) {
            throw new SqlFailure(String.valueOf(e.getMessage()).replaceAll("_part\\d+\\.", ""), e.code(), false);
        }
    }

    private static void explain(List<PartFetch> fetches, JoiningServer server, ResultSink sink) {
        sink.columns(Stream.of("step", "on", "what")
                .map(name -> new ResultColumn(name, "VARCHAR", ResultColumn.Kind.TEXT))
                .toList());
        Stream.concat(
                        fetches.stream()
                                .map(fetch -> List.of(
                                        "Read",
                                        fetch.part().connection() + ", "
                                                + fetch.part().keyspace(),
                                        fetch.select())),
                        Stream.of(List.of("Join", server.description() + " on this machine", NOT_ONE_SNAPSHOT)))
                .forEach(row ->
                        sink.row(row.stream().map(text -> text.getBytes(UTF_8)).toArray(byte[][]::new)));
    }

    private ClusterConnection connection(CrossQuery.Part part) throws SqlFailure {
        List<ClusterConnection> named = connections.stream()
                .filter(open -> open.name().equalsIgnoreCase(part.connection()))
                .toList();
        if (named.size() != 1) {
            throw refusal("%s open connection is named %s. Open now: %s."
                    .formatted(
                            named.isEmpty() ? "No" : "More than one",
                            part.connection(),
                            connections.stream()
                                    .map(open -> Printer.identifier(open.name()))
                                    .collect(joining(", "))));
        }
        return named.getFirst();
    }

    /** The loss of a part's connection is not the caller's, so it is reported as a plain error. */
    private <T> T on(CrossQuery.Part part, Step<T> step) throws SqlFailure {
        try (SqlSession source = opener.open(connection(part), part.keyspace())) {
            activate(source);
            return step.run(source);
        } catch (SqlFailure e) {
            String reason = e.connectionLost() ? "The connection was lost." : Words.reason(e);
            throw new SqlFailure(reason.startsWith(part.toString()) ? reason : part + ": " + reason, e.code(), false);
        } finally {
            active = null;
        }
    }

    private void activate(SqlSession session) throws SqlFailure {
        active = session;
        if (cancelled) {
            throw new SqlFailure("The query was cancelled.", INTERRUPTED, false);
        }
    }

    private JoiningServer joiner() throws SqlFailure {
        if (joiner == null) {
            joiner = JoiningServer.start();
        }
        return joiner;
    }

    public void cancel() throws SqlFailure {
        cancelled = true;
        SqlSession running = active;
        if (running != null) {
            running.cancel();
        }
    }

    /** Stops the joining server, and deletes the copies. */
    @Override
    public void close() {
        active = null;
        if (joiner != null) {
            joiner.close();
        }
    }
}
