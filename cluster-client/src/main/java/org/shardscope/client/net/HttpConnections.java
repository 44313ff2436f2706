package org.shardscope.client.net;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.zip.GZIPInputStream;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.DefaultConnectionReuseStrategy;
import org.apache.hc.core5.http.impl.io.DefaultBHttpClientConnection;
import org.apache.hc.core5.http.impl.io.HttpRequestExecutor;
import org.apache.hc.core5.http.message.BasicClassicHttpRequest;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.jspecify.annotations.Nullable;
import org.shardscope.client.support.Deadline;

/** Sends GET requests along a {@link NetworkPath}, and keeps their connections. It follows no redirect. Thread-safe. */
public final class HttpConnections implements AutoCloseable {
    private static final Duration IDLE_LIFE = Duration.ofSeconds(60);
    private static final int MOST_IDLE_FOR_A_SERVER = 4;
    private static final int MOST_BYTES = 256 << 20;
    private static final HttpRequestExecutor EXCHANGE = new HttpRequestExecutor();

    /** With TLS if it is given. */
    public record Origin(Address address, Optional<Tls> tls) {}

    @SuppressWarnings("ArrayRecordComponent") // A body is large, and is never compared.
    public record Answer(int status, byte[] body) {}

    private record Line(Socket socket, DefaultBHttpClientConnection http, Deadline stale) {}

    private final NetworkPath path;
    private final Map<Origin, Deque<Line>> idle = new HashMap<>();
    private final Set<Call> running = ConcurrentHashMap.newKeySet();
    private final Set<Origin> warmingUp = ConcurrentHashMap.newKeySet();
    private Deadline sweep = Deadline.after(IDLE_LIFE);
    private volatile boolean closed;

    public HttpConnections(NetworkPath path) {
        this.path = path;
    }

    /** The timeout covers connecting and the whole body, since a hung server may stall anywhere. */
    public Answer get(Origin origin, String target, Optional<String> authorization, Duration timeout)
            throws ConnectFailure, TimeoutException, InterruptedException {
        ClassicHttpRequest request = new BasicClassicHttpRequest("GET", null, null, target);
        Address address = origin.address();
        boolean usualPort = address.port() == (origin.tls().isPresent() ? 443 : 80);
        request.addHeader("Host", usualPort ? address.toString().replaceFirst(":\\d+$", "") : address);
        request.addHeader("Accept-Encoding", "gzip");
        authorization.ifPresent(login -> request.addHeader("Authorization", login));
        Call call = new Call(origin, request);
        running.add(call);
        call.thread.start();
        try {
            return call.answer.get(timeout.toNanos(), TimeUnit.NANOSECONDS);
        } catch (ExecutionException e) {
            throw ConnectFailure.explaining(address, e);
        } catch (TimeoutException e) {
            call.abandon();
            throw e;
        } catch (InterruptedException e) {
            call.abort();
            throw e;
        }
    }

    private final class Call {
        private final CompletableFuture<Answer> answer = new CompletableFuture<>();
        private final Thread thread = Thread.ofVirtual().name("http").unstarted(this::run);
        private final Origin origin;
        private final ClassicHttpRequest request;
        private volatile boolean opensConnection;

        Call(Origin origin, ClassicHttpRequest request) {
            this.origin = origin;
            this.request = request;
        }

        private void run() {
            try {
                answer.complete(send());
            } catch (ConnectFailure | IOException | HttpException | InterruptedException | RuntimeException e) {
                answer.completeExceptionally(e);
            } finally {
                running.remove(this);
            }
        }

        private Answer send() throws ConnectFailure, IOException, HttpException, InterruptedException {
            if (takeIdle(origin) instanceof Line kept) {
                try {
                    return exchange(kept);
                } catch (IOException e) {
                    // The server may have closed it meanwhile.
                    if (Thread.currentThread().isInterrupted()) {
                        throw e;
                    }
                }
            }
            if (closed) {
                throw new ConnectFailure(ConnectStage.REACH, "The connection is closed.", null);
            }
            opensConnection = true;
            return exchange(connect(origin));
        }

        private Answer exchange(Line line) throws IOException, HttpException {
            boolean reusable = false;
            try {
                HttpCoreContext context = HttpCoreContext.create();
                ClassicHttpResponse response = EXCHANGE.execute(request, line.http(), context);
                byte[] body = response.getEntity() instanceof HttpEntity entity ? body(entity) : new byte[0];
                reusable = DefaultConnectionReuseStrategy.INSTANCE.keepAlive(request, response, context);
                return new Answer(response.getCode(), body);
            } finally {
                if (!reusable || !keepIdle(origin, line)) {
                    discard(line);
                }
            }
        }

        /** A tunnel can take longer to connect than a poll may wait. So one new connection goes on, to serve the next. */
        void abandon() {
            if (opensConnection && warmingUp.add(origin)) {
                var _ = answer.orTimeout(NetworkPath.CONNECT_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                        .whenComplete((_, failure) -> {
                            warmingUp.remove(origin);
                            if (failure != null) {
                                abort();
                            }
                        });
            } else {
                abort();
            }
        }

        /** An interrupt closes the socket on which a virtual thread waits. */
        void abort() {
            thread.interrupt();
        }
    }

    private static byte[] body(HttpEntity entity) throws IOException {
        byte[] body = bounded(entity.getContent());
        return "gzip".equalsIgnoreCase(entity.getContentEncoding())
                ? bounded(new GZIPInputStream(new ByteArrayInputStream(body)))
                : body;
    }

    private static byte[] bounded(InputStream in) throws IOException {
        byte[] body = in.readNBytes(MOST_BYTES);
        if (in.read() >= 0) {
            throw new IOException(new ConnectFailure(ConnectStage.SESSION, "Its answer is over 256 MB long.", null));
        }
        return body;
    }

    private Line connect(Origin origin) throws ConnectFailure, IOException, InterruptedException {
        Address address = origin.address();
        TlsMaterial material =
                origin.tls().isPresent() ? TlsMaterial.read(origin.tls().get()) : null;
        Socket socket = path.dial(address);
        try {
            DefaultBHttpClientConnection http = new DefaultBHttpClientConnection(Http1Config.DEFAULT);
            http.bind(material == null ? socket : material.secure(socket, address.host(), address.port()));
            return new Line(socket, http, Deadline.after(IDLE_LIFE));
        } catch (IOException | RuntimeException e) {
            socket.close();
            throw e;
        }
    }

    private synchronized @Nullable Line takeIdle(Origin origin) {
        if (sweep.hasPassed()) {
            sweep = Deadline.after(IDLE_LIFE.dividedBy(4));
            for (Deque<Line> lines : idle.values()) {
                while (!lines.isEmpty() && lines.getLast().stale().hasPassed()) {
                    discard(lines.removeLast());
                }
            }
            idle.values().removeIf(Deque::isEmpty);
        }
        return idle.get(origin) instanceof Deque<Line> lines ? lines.pollFirst() : null;
    }

    private synchronized boolean keepIdle(Origin origin, Line line) {
        Deque<Line> lines = idle.computeIfAbsent(origin, _ -> new ArrayDeque<>());
        return !closed
                && lines.size() < MOST_IDLE_FOR_A_SERVER
                && lines.offerFirst(new Line(line.socket(), line.http(), Deadline.after(IDLE_LIFE)));
    }

    private static void discard(Line line) {
        try {
            line.socket().close();
        } catch (IOException _) {
            // It is of no more use either way.
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        running.forEach(Call::abort);
        idle.values().forEach(lines -> lines.forEach(HttpConnections::discard));
        idle.clear();
    }
}
