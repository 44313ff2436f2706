package org.shardscope.engine.service;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.URLDecoder;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Serves pages over HTTP. Any user of the machine can ask, and so can a web page in a browser, so a page changes
 * nothing and shows no client's data unless {@link Request#isFrom} says who is asking.
 */
public final class StatusServer implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int BACKLOG = 512;

    /** A web page can point its own name at this machine and then read the answers, but not with one of these. */
    private static final Pattern LOCAL_HOST = Pattern.compile("(?i)(localhost|[\\d.]+|\\[[\\da-f:.]+\\])(:\\d+)?");

    static {
        // The server sends headers and body apart, and Nagle's algorithm would hold the body for 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    /** A request's query string, still encoded, and its Authorization header. Either may be empty. */
    public record Request(String query, String authorization) {
        public Optional<String> first(String name) {
            return all(name).stream().findFirst();
        }

        public boolean isFrom(Account account) {
            String login =
                    Base64.getEncoder().encodeToString((account.user() + ":" + account.password()).getBytes(UTF_8));
            return MessageDigest.isEqual(("Basic " + login).getBytes(UTF_8), authorization.getBytes(UTF_8));
        }

        /** Leaves the password out. */
        @Override
        public String toString() {
            return query;
        }

        public List<String> all(String name) {
            return Arrays.stream(query.split("&"))
                    .filter(pair -> pair.startsWith(name + "="))
                    .map(pair -> URLDecoder.decode(pair.substring(name.length() + 1), UTF_8))
                    .filter(value -> !value.isEmpty())
                    .toList();
        }
    }

    /** A body that is a string is sent as plain text, and any other as JSON. */
    public record Page(int status, Object body) {
        public static Page ok(Object body) {
            return new Page(200, body);
        }
    }

    private final HttpServer server;
    private final Map<String, Function<Request, Page>> pages;

    /** Listens on loopback, on any free port if the preferred one is taken. */
    public StatusServer(int preferredPort, Map<String, Function<Request, Page>> pages) {
        this(onLoopback(preferredPort), pages);
    }

    /** Listens on exactly this address. */
    public StatusServer(InetSocketAddress address, Map<String, Function<Request, Page>> pages) throws IOException {
        this(HttpServer.create(address, BACKLOG), pages);
    }

    private StatusServer(HttpServer server, Map<String, Function<Request, Page>> pages) {
        this.server = server;
        this.pages = pages;
        server.setExecutor(task -> Thread.ofVirtual().name("http").start(task));
        server.createContext("/", this::serve);
        server.start();
    }

    private static HttpServer onLoopback(int preferredPort) {
        try {
            return Loopback.listen(preferredPort, address -> HttpServer.create(address, BACKLOG));
        } catch (IOException e) {
            throw new EngineException("Cannot listen for HTTP: " + e.getMessage(), e);
        }
    }

    public URI uri() {
        String host = server.getAddress().getAddress().getHostAddress();
        return URI.create("http://" + (host.contains(":") ? "[" + host + "]" : host) + ":"
                + server.getAddress().getPort());
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Page page = answer(exchange);
            byte[] body =
                    page.body() instanceof String text ? text.getBytes(UTF_8) : JSON.writeValueAsBytes(page.body());
            String type = page.body() instanceof String ? "text/plain; charset=utf-8" : "application/json";
            exchange.getResponseHeaders().set("Content-Type", type);
            exchange.getResponseHeaders().set("X-Content-Type-Options", "nosniff");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(page.status(), -1);
            } else {
                exchange.sendResponseHeaders(page.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Page answer(HttpExchange exchange) {
        String method = exchange.getRequestMethod();
        URI uri = exchange.getRequestURI();
        String host = exchange.getRequestHeaders().getFirst("Host");
        if (host != null
                && server.getAddress().getAddress().isLoopbackAddress()
                && !LOCAL_HOST.matcher(host).matches()) {
            return new Page(403, "Ask for localhost or 127.0.0.1\n");
        }
        Function<Request, Page> page = pages.get(uri.getPath());
        if (page == null) {
            return new Page(404, "Not found. The pages are " + String.join(", ", new TreeSet<>(pages.keySet())) + "\n");
        }
        if (!method.equals("GET") && !method.equals("HEAD")) {
            return new Page(405, "Only GET and HEAD are served\n");
        }
        return page.apply(new Request(
                Objects.requireNonNullElse(uri.getRawQuery(), ""),
                Objects.requireNonNullElse(exchange.getRequestHeaders().getFirst("Authorization"), "")));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
