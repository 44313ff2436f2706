package org.shardscope.app.monitor.fake;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.grpc.Server;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.StreamObserver;
import io.vitess.proto.Topodata;
import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import org.shardscope.app.connections.ClusterConnection;
import org.shardscope.app.connections.ClusterPart;
import org.shardscope.app.connections.ConnectionIdentity;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import replicationdata.Replicationdata;
import tabletmanagerdata.Tabletmanagerdata;
import vtctldata.Vtctldata;
import vtctlservice.VtctldGrpc;

/** A vtctld and tablets on loopback, each on a port of its own, which answer as a test says. */
public final class FakeVitess implements AutoCloseable {
    public static final String CELL = "zone1";

    /** A tablet in the topology. */
    public record Place(int uid, String keyspace, String shard, Topodata.TabletType type) {}

    public record Page(int status, String body) {}

    public interface Answers {
        /** With no page, the tablet takes the request and never answers. */
        Optional<Page> page(int uid, String target);

        Tabletmanagerdata.GetThrottlerStatusResponse throttlerStatus(int uid);

        /** With none, vtctld answers as one that lacks the call. */
        default Optional<Replicationdata.FullStatus> fullStatus(int uid) {
            return Optional.empty();
        }

        default String trafficState() {
            return "";
        }

        default List<Vtctldata.Workflow> workflows() {
            return List.of();
        }
    }

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    private final Map<Integer, ServerSocket> listeners = new ConcurrentHashMap<>();
    private final Answers answers;
    private final Server vtctld;
    private volatile List<Place> places = List.of();

    public FakeVitess(List<Place> places, Answers answers) throws IOException {
        this.answers = answers;
        setTopology(places);
        vtctld = NettyServerBuilder.forAddress(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))
                .executor(threads)
                .addService(new Service())
                .build()
                .start();
    }

    public int port() {
        return vtctld.getPort();
    }

    /** A connection to a fake at that port. It has no vtgate. */
    public static ClusterConnection connect(int port, Path dataFolder) throws ClusterException {
        Endpoint endpoint = new Endpoint("127.0.0.1", port, "", "");
        ClusterClient client = new ClusterClient(ClusterAddress.vitess(endpoint).withVtctld(endpoint));
        Map<ClusterPart, String> missing =
                Map.of(ClusterPart.SQL, "There is no vtgate.", ClusterPart.GATEWAY_HTTP, "There is no vtgate.");
        return new ClusterConnection(
                new ConnectionIdentity("simulated", "Simulated", false, dataFolder),
                client,
                new ClusterConnection.Survey(client.topology(), missing),
                Optional.empty());
    }

    public void setTopology(List<Place> tablets) throws IOException {
        for (Place place : tablets) {
            if (!listeners.containsKey(place.uid())) {
                ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
                listeners.put(place.uid(), listener);
                threads.execute(() -> accept(place.uid(), listener));
            }
        }
        places = List.copyOf(tablets);
    }

    private void accept(int uid, ServerSocket listener) {
        try (listener) {
            while (true) {
                Socket socket = listener.accept();
                threads.execute(() -> serve(uid, socket));
            }
        } catch (IOException | RejectedExecutionException _) {
            // The fake has been closed.
        }
    }

    /** The JDK's HTTP server would take two platform threads for each port. */
    private void serve(int uid, Socket socket) {
        try (socket) {
            socket.setTcpNoDelay(true);
            BufferedReader in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
            OutputStream out = new BufferedOutputStream(socket.getOutputStream());
            for (String line = in.readLine(); line != null; line = in.readLine()) {
                Optional<Page> page =
                        line.startsWith("GET ") ? answers.page(uid, line.split(" ", 3)[1]) : Optional.empty();
                if (page.isPresent()) {
                    byte[] body = page.get().body().getBytes(UTF_8);
                    out.write("HTTP/1.1 %d -\r\nContent-Length: %d\r\n\r\n"
                            .formatted(page.get().status(), body.length)
                            .getBytes(UTF_8));
                    out.write(body);
                    out.flush();
                }
            }
        } catch (IOException _) {
            // The client has given up.
        }
    }

    private final class Service extends VtctldGrpc.VtctldImplBase {
        @Override
        public void getTablets(
                Vtctldata.GetTabletsRequest request, StreamObserver<Vtctldata.GetTabletsResponse> reply) {
            var tablets = Vtctldata.GetTabletsResponse.newBuilder();
            places.forEach(place -> tablets.addTabletsBuilder()
                    .setAlias(Topodata.TabletAlias.newBuilder().setCell(CELL).setUid(place.uid()))
                    .setKeyspace(place.keyspace())
                    .setShard(place.shard())
                    .setType(place.type())
                    .setHostname("127.0.0.1")
                    .putPortMap("vt", listeners.get(place.uid()).getLocalPort()));
            send(reply, tablets.build());
        }

        @Override
        public void getKeyspaces(
                Vtctldata.GetKeyspacesRequest request, StreamObserver<Vtctldata.GetKeyspacesResponse> reply) {
            var keyspaces = Vtctldata.GetKeyspacesResponse.newBuilder();
            places.stream()
                    .map(Place::keyspace)
                    .distinct()
                    .forEach(name -> keyspaces.addKeyspacesBuilder().setName(name));
            send(reply, keyspaces.build());
        }

        @Override
        public void findAllShardsInKeyspace(
                Vtctldata.FindAllShardsInKeyspaceRequest request,
                StreamObserver<Vtctldata.FindAllShardsInKeyspaceResponse> reply) {
            var shards = Vtctldata.FindAllShardsInKeyspaceResponse.newBuilder();
            var serving = Vtctldata.Shard.newBuilder()
                    .setShard(Topodata.Shard.newBuilder().setIsPrimaryServing(true))
                    .build();
            places.stream()
                    .filter(place -> place.keyspace().equals(request.getKeyspace()))
                    .forEach(place -> shards.putShards(place.shard(), serving));
            send(reply, shards.build());
        }

        @Override
        public void getThrottlerStatus(
                Vtctldata.GetThrottlerStatusRequest request,
                StreamObserver<Vtctldata.GetThrottlerStatusResponse> reply) {
            send(
                    reply,
                    Vtctldata.GetThrottlerStatusResponse.newBuilder()
                            .setStatus(answers.throttlerStatus(
                                    request.getTabletAlias().getUid()))
                            .build());
        }

        @Override
        public void getFullStatus(
                Vtctldata.GetFullStatusRequest request, StreamObserver<Vtctldata.GetFullStatusResponse> reply) {
            answers.fullStatus(request.getTabletAlias().getUid())
                    .ifPresentOrElse(
                            status -> send(
                                    reply,
                                    Vtctldata.GetFullStatusResponse.newBuilder()
                                            .setStatus(status)
                                            .build()),
                            () -> super.getFullStatus(request, reply));
        }

        @Override
        public void getWorkflows(
                Vtctldata.GetWorkflowsRequest request, StreamObserver<Vtctldata.GetWorkflowsResponse> reply) {
            send(
                    reply,
                    Vtctldata.GetWorkflowsResponse.newBuilder()
                            .addAllWorkflows(answers.workflows())
                            .build());
        }

        @Override
        public void workflowStatus(
                Vtctldata.WorkflowStatusRequest request, StreamObserver<Vtctldata.WorkflowStatusResponse> reply) {
            send(
                    reply,
                    Vtctldata.WorkflowStatusResponse.newBuilder()
                            .setTrafficState(answers.trafficState())
                            .build());
        }

        private static <T> void send(StreamObserver<T> reply, T message) {
            reply.onNext(message);
            reply.onCompleted();
        }
    }

    @Override
    public void close() {
        vtctld.shutdownNow();
        threads.shutdownNow();
    }
}
