package org.shardscope.client;

import java.util.List;
import java.util.Optional;
import org.shardscope.client.net.Address;
import org.shardscope.client.net.NetworkPath;
import org.shardscope.client.sql.OwnStatements;
import org.shardscope.client.sql.ReadOnlyAwareSession;
import org.shardscope.client.sql.ServerIdentity;
import org.shardscope.client.sql.SqlFailure;
import org.shardscope.client.sql.SqlSession;
import org.shardscope.client.sql.StatementJudge;
import org.shardscope.client.sql.WatchSession;
import org.shardscope.client.topology.GatewayTopology;
import org.shardscope.client.topology.Topology;

/** One cluster: vtctld over gRPC, its tablets over HTTP and SQL through its gateway. Thread-safe; calls block. */
public final class ClusterClient implements AutoCloseable {
    private final ClusterAddress address;
    private final Optional<Vtctld> vtctld;
    private final NetworkPath route;
    private final ClusterHttp http;
    private final TabletClient tablets;
    private final OwnStatements ownStatements = new OwnStatements();
    private volatile Optional<ServerIdentity> server = Optional.empty();
    private volatile StatementJudge judge = StatementJudge.PLAIN_READS;
    private volatile boolean readOnly;
    private volatile boolean closed;

    /** Connects to nothing yet. */
    public ClusterClient(ClusterAddress address) {
        this(address, NetworkPath.DIRECT);
    }

    /** The route stays the caller's to close. */
    public ClusterClient(ClusterAddress address, NetworkPath route) {
        this.route = route;
        this.address = address;

        vtctld = address.vtctld().map(endpoint -> new Vtctld(endpoint, route, () -> readOnly));
        http = new ClusterHttp(address, route, () -> readOnly);
        tablets = new TabletClient(http);
    }

    /** Another client along the same route. */
    public ClusterClient at(ClusterAddress other) {
        return new ClusterClient(other, route);
    }

    public ClusterAddress address() {
        return address;
    }

    /** Does not block. Until {@link #identify} has run, it is what the address leads one to expect. */
    public Capabilities capabilities() {
        return server.map(found -> address.capabilities().withRelease(found.vitessRelease()))
                .orElse(address.capabilities());
    }

    /** What {@link #identify} last found. */
    public Optional<ServerIdentity> server() {
        return server;
    }

    /** Asks the gateway what it is, and of which release. */
    public void identify() throws SqlFailure {
        try (SqlSession session = openSession("")) {
            server = Optional.of(ServerIdentity.of(session));
        }
    }

    public Endpoint gateway() {
        return address.gateway();
    }

    public boolean hasVtctld() {
        return vtctld.isPresent();
    }

    public Vtctld vtctld() throws ClusterException {
        return vtctld.orElseThrow(() -> new ClusterException("This needs vtctld, which this connection lacks."));
    }

    public ClusterHttp http() {
        return http;
    }

    public boolean readOnly() {
        return readOnly;
    }

    /** While set, vtctld calls and HTTP pages that could change the cluster throw {@link ReadOnlyException}, and no session can write, even one that is already open. */
    public void setReadOnly(boolean readOnly) {
        this.readOnly = readOnly;
    }

    /** Has the sessions that open from now on tell reads from writes by this. */
    public void judgeStatementsBy(StatementJudge parser) {
        judge = parser;
    }

    /** From vtctld, or else from the gateway, which knows no tablet's HTTP address. A plain server has no keyspaces. */
    public Topology topology() throws ClusterException {
        if (vtctld.isPresent()) {
            return VtctldTopology.read(vtctld.get());
        }
        if (!capabilities().sharded()) {
            return new Topology(List.of());
        }
        try (SqlSession session = openSession("")) {
            return GatewayTopology.read(session);
        } catch (SqlFailure e) {
            throw new ClusterException(String.valueOf(e.getMessage()), e);
        }
    }

    public TabletClient tablets() {
        return tablets;
    }

    /** Opens a session on the gateway, which the caller closes. */
    public SqlSession openSession(String keyspace) throws SqlFailure {
        JdbcSession session = JdbcSession.open(address.gateway(), keyspace, route);
        if (!capabilities().managesServers()) {
            session.noteProcess(
                    server.map(ServerIdentity::vtgate).orElse(capabilities().sharded()));
        }
        return new ReadOnlyAwareSession(
                session, keyspace, () -> JdbcSession.open(address.gateway(), "", route), () -> readOnly, judge);
    }

    /** On the gateway or the plain server. */
    public WatchSession openWatchSession() throws SqlFailure {
        return new WatchSession(JdbcSession.open(address.gateway(), "", route), () -> readOnly);
    }

    /** On another server with the same account, such as a plain server's replica. */
    public WatchSession openWatchSession(Address other) throws SqlFailure {
        return new WatchSession(JdbcSession.open(address.gateway().beside(other), "", route), () -> readOnly);
    }

    /** As {@link #openWatchSession(Address)}, for any statement that only reads. */
    public SqlSession openReadingSession(Address other) throws SqlFailure {
        Endpoint endpoint = address.gateway().beside(other);
        return new ReadOnlyAwareSession(
                JdbcSession.open(endpoint, "", route),
                "",
                () -> JdbcSession.open(endpoint, "", route),
                () -> true,
                judge);
    }

    public OwnStatements ownStatements() {
        return ownStatements;
    }

    public boolean isClosed() {
        return closed;
    }

    @Override
    public void close() {
        closed = true;
        vtctld.ifPresent(Vtctld::close);
        http.close();
    }
}
