package org.shardscope.client.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;
import io.grpc.HandlerRegistry;
import io.grpc.InsecureServerCredentials;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerMethodDefinition;
import io.grpc.Status;
import io.grpc.StatusRuntimeException;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.stub.ServerCalls;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;
import org.shardscope.client.ClusterAddress;
import org.shardscope.client.ClusterClient;
import org.shardscope.client.Endpoint;
import vtctlservice.VtctldGrpc;

/** A vtctld that answers with replies recorded from Vitess 23, or as a test says, and keeps the requests. */
final class RecordedVtctld implements AutoCloseable {
    private final Map<String, Function<Message, List<? extends Message>>> answers = new ConcurrentHashMap<>();
    private final List<Message> requests = new CopyOnWriteArrayList<>();
    private final Server server;
    private final ClusterClient client;

    RecordedVtctld() throws IOException {
        this("");
    }

    RecordedVtctld(String callerId) throws IOException {
        server = NettyServerBuilder.forAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), InsecureServerCredentials.create())
                .fallbackHandlerRegistry(new HandlerRegistry() {
                    @Override
                    public ServerMethodDefinition<?, ?> lookupMethod(String name, String authority) {
                        return handler(method(name.substring(name.indexOf('/') + 1)));
                    }
                })
                .build()
                .start();
        Endpoint endpoint = new Endpoint("127.0.0.1", server.getPort(), "", "");
        client = new ClusterClient(
                ClusterAddress.vitess(endpoint).withVtctld(endpoint).withCallerId(callerId));
    }

    int port() {
        return server.getPort();
    }

    Admin admin() {
        return new Admin(client);
    }

    /** The last request, with every field that is set. */
    String lastRequest() {
        return TextFormat.printer()
                .emittingSingleLine(true)
                .printToString(requests.getLast())
                .strip();
    }

    <Q> List<Q> requests(Class<Q> type) {
        return requests.stream().filter(type::isInstance).map(type::cast).toList();
    }

    void answer(String method, Function<Message, Message> reply) {
        answers.put(method, request -> List.of(reply.apply(request)));
    }

    void replay(String recording) {
        JsonNode call = read(recording);
        answers.put(call.path("method").asText(), _ -> {
            if (call.has("error")) {
                throw Status.UNKNOWN
                        .withDescription(call.path("error").asText())
                        .asRuntimeException();
            }
            return replies(call);
        });
    }

    static <R> R recorded(String recording, Class<R> type) {
        return type.cast(replies(read(recording)).getFirst());
    }

    private static JsonNode read(String recording) {
        try (InputStream in = RecordedVtctld.class.getResourceAsStream(recording + ".json")) {
            return new ObjectMapper().readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static MethodDescriptor<?, ?> method(String name) {
        return VtctldGrpc.getServiceDescriptor().getMethods().stream()
                .filter(method -> name.equals(method.getBareMethodName()))
                .findFirst()
                .orElseThrow();
    }

    @SuppressWarnings("unchecked") // A test's reply of the wrong type fails that test.
    private <Q, R> ServerMethodDefinition<Q, R> handler(MethodDescriptor<Q, R> method) {
        return ServerMethodDefinition.create(method, ServerCalls.asyncServerStreamingCall((request, replies) -> {
            requests.add((Message) request);
            try {
                answers.getOrDefault(method.getBareMethodName(), _ -> List.of(emptyReply(method)))
                        .apply((Message) request)
                        .forEach(reply -> replies.onNext((R) reply));
                replies.onCompleted();
            } catch (StatusRuntimeException e) {
                replies.onError(e);
            }
        }));
    }

    private static Message emptyReply(MethodDescriptor<?, ?> method) {
        return (Message)
                ((MethodDescriptor.PrototypeMarshaller<?>) method.getResponseMarshaller()).getMessagePrototype();
    }

    private static List<Message> replies(JsonNode call) {
        Message empty = emptyReply(method(call.path("method").asText()));
        JsonNode response = call.path("response");
        return (response.isArray() ? response.valueStream() : Stream.of(response))
                .map(reply -> message(empty.newBuilderForType(), reply))
                .toList();
    }

    private static Message message(Message.Builder builder, JsonNode json) {
        for (FieldDescriptor field : builder.getDescriptorForType().getFields()) {
            JsonNode value = json.path(field.getJsonName());
            if (field.isMapField()) {
                value.forEachEntry((key, item) -> builder.addRepeatedField(
                        field,
                        value(
                                builder,
                                field,
                                new ObjectMapper()
                                        .createObjectNode()
                                        .put("key", key)
                                        .set("value", item))));
            } else if (field.isRepeated()) {
                value.forEach(item -> builder.addRepeatedField(field, value(builder, field, item)));
            } else if (!value.isMissingNode()) {
                builder.setField(field, value(builder, field, value));
            }
        }
        return builder.build();
    }

    private static Object value(Message.Builder parent, FieldDescriptor field, JsonNode json) {
        return switch (field.getJavaType()) {
            case INT -> json.asInt();
            case LONG -> json.asLong();
            case FLOAT -> json.floatValue();
            case DOUBLE -> json.asDouble();
            case BOOLEAN -> json.asBoolean();
            case STRING -> json.asText();
            case BYTE_STRING -> ByteString.copyFrom(Base64.getDecoder().decode(json.asText()));
            case ENUM -> field.getEnumType().findValueByName(json.asText());
            case MESSAGE -> message(parent.newBuilderForField(field), json);
        };
    }

    @Override
    public void close() {
        client.close();
        server.shutdownNow();
    }
}
