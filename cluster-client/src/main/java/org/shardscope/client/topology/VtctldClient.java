package org.shardscope.client.topology;

import io.grpc.Grpc;
import io.grpc.InsecureChannelCredentials;
import io.grpc.ManagedChannel;
import io.grpc.Metadata;
import io.grpc.StatusRuntimeException;
import io.grpc.stub.MetadataUtils;
import io.vitess.proto.Topodata;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.shardscope.client.ClusterException;
import org.shardscope.client.Endpoint;
import vtctldata.Vtctldata.FindAllShardsInKeyspaceRequest;
import vtctldata.Vtctldata.GetKeyspacesRequest;
import vtctldata.Vtctldata.GetTabletsRequest;
import vtctlservice.VtctldGrpc;
import vtctlservice.VtctldGrpc.VtctldBlockingStub;

/** Calls {@code vtctlservice.Vtctld} with Vitess's static credentials. */
public final class VtctldClient implements AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(20);
    private static final int MAX_MESSAGE_BYTES = 16 << 20;

    private final Endpoint endpoint;
    private final ManagedChannel channel;
    private final VtctldBlockingStub stub;

    public VtctldClient(Endpoint endpoint) {
        this.endpoint = endpoint;
        channel = Grpc.newChannelBuilderForAddress(
                        endpoint.host(), endpoint.port(), InsecureChannelCredentials.create())
                .maxInboundMessageSize(MAX_MESSAGE_BYTES)
                .proxyDetector(_ -> null)
                .build();
        Metadata credentials = new Metadata();
        if (!endpoint.user().isEmpty()) {
            credentials.put(Metadata.Key.of("username", Metadata.ASCII_STRING_MARSHALLER), endpoint.user());
            credentials.put(Metadata.Key.of("password", Metadata.ASCII_STRING_MARSHALLER), endpoint.password());
        }
        stub = VtctldGrpc.newBlockingStub(channel)
                .withInterceptors(MetadataUtils.newAttachHeadersInterceptor(credentials));
    }

    public Topology topology() throws ClusterException {
        try {
            Map<String, List<Topodata.Tablet>> tabletsByShard =
                    call().getTablets(GetTabletsRequest.getDefaultInstance()).getTabletsList().stream()
                            .collect(Collectors.groupingBy(tablet -> tablet.getKeyspace() + "/" + tablet.getShard()));
            return new Topology(
                    call().getKeyspaces(GetKeyspacesRequest.getDefaultInstance()).getKeyspacesList().stream()
                            .map(keyspace -> keyspace(keyspace.getName(), tabletsByShard))
                            .sorted(Comparator.comparing(Keyspace::name))
                            .toList());
        } catch (StatusRuntimeException e) {
            throw new ClusterException("vtctld at " + endpoint.address() + " " + problem(e), e);
        }
    }

    private Keyspace keyspace(String name, Map<String, List<Topodata.Tablet>> tabletsByShard) {
        var request =
                FindAllShardsInKeyspaceRequest.newBuilder().setKeyspace(name).build();
        List<Shard> shards = new ArrayList<>();
        new TreeMap<>(call().findAllShardsInKeyspace(request).getShardsMap()).forEach((shardName, shard) -> {
            List<Tablet> tablets = tabletsByShard.getOrDefault(name + "/" + shardName, List.of()).stream()
                    .map(VtctldClient::tablet)
                    .sorted(Comparator.comparing(Tablet::alias))
                    .toList();
            shards.add(new Shard(name, shardName, shard.getShard().getIsPrimaryServing(), tablets));
        });
        return new Keyspace(name, shards);
    }

    private static Tablet tablet(Topodata.Tablet tablet) {
        String alias = String.format(
                Locale.ROOT,
                "%s-%010d",
                tablet.getAlias().getCell(),
                Integer.toUnsignedLong(tablet.getAlias().getUid()));
        int port = tablet.getPortMapOrDefault("vt", 0);
        Optional<URI> http = port == 0 || tablet.getHostname().isEmpty()
                ? Optional.empty()
                : Optional.of(URI.create("http://" + new Endpoint(tablet.getHostname(), port, "", "").address()));
        return new Tablet(alias, type(tablet.getType()), http);
    }

    private static TabletType type(Topodata.TabletType type) {
        return switch (type) {
            case PRIMARY -> TabletType.PRIMARY;
            case REPLICA -> TabletType.REPLICA;
            case RDONLY -> TabletType.RDONLY;
            case SPARE -> TabletType.SPARE;
            case EXPERIMENTAL -> TabletType.EXPERIMENTAL;
            case BACKUP -> TabletType.BACKUP;
            case RESTORE -> TabletType.RESTORE;
            case DRAINED -> TabletType.DRAINED;
            default -> TabletType.UNKNOWN;
        };
    }

    private static String problem(StatusRuntimeException e) {
        return switch (e.getStatus().getCode()) {
            case UNAUTHENTICATED -> "asks for a user name and password.";
            case PERMISSION_DENIED -> "refused the user name or password.";
            case UNAVAILABLE -> "cannot be reached.";
            case DEADLINE_EXCEEDED -> "did not answer within " + DEADLINE.toSeconds() + " s.";
            default -> "answered " + e.getMessage() + ".";
        };
    }

    private VtctldBlockingStub call() {
        return stub.withDeadlineAfter(DEADLINE);
    }

    @Override
    public void close() {
        channel.shutdownNow();
    }
}
