package org.shardscope.engine.tablet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;

/** Serves pages over HTTP on loopback. It asks for no password, so no page may change anything or show a secret. */
public final class StatusServer implements AutoCloseable {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int BACKLOG = 512;

    static {
        // The server sends headers and body apart, and Nagle's algorithm would hold the body for 40 ms.
        System.setProperty("sun.net.httpserver.nodelay", "true");
    }

    /** A request's query string, still encoded. */
    public record Parameters(String query) {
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
    private final Map<String, Function<Parameters, Page>> pages;

    public StatusServer(int preferredPort, Map<String, Function<Parameters, Page>> pages) {
        this.pages = pages;
        try {
            server = Loopback.listen(preferredPort, address -> HttpServer.create(address, BACKLOG));
        } catch (IOException e) {
            throw new ClusterException("Cannot listen for HTTP: " + e.getMessage(), e);
        }
        server.setExecutor(task -> Thread.ofVirtual().name("http").start(task));
        server.createContext("/", this::serve);
        server.start();
    }

    public URI uri() {
        return URI.create("http://" + Loopback.HOST + ":" + server.getAddress().getPort());
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            Page page = answer(exchange.getRequestMethod(), exchange.getRequestURI());
            byte[] body =
                    page.body() instanceof String text ? text.getBytes(UTF_8) : JSON.writeValueAsBytes(page.body());
            String type = page.body() instanceof String ? "text/plain; charset=utf-8" : "application/json";
            exchange.getResponseHeaders().set("Content-Type", type);
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(page.status(), -1);
            } else {
                exchange.sendResponseHeaders(page.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Page answer(String method, URI uri) {
        Function<Parameters, Page> page = pages.get(uri.getPath());
        if (page == null) {
            return new Page(404, "Not found. The pages are " + String.join(", ", new TreeSet<>(pages.keySet())) + "\n");
        }
        if (!method.equals("GET") && !method.equals("HEAD")) {
            return new Page(405, "Only GET and HEAD are served\n");
        }
        return page.apply(new Parameters(Objects.requireNonNullElse(uri.getRawQuery(), "")));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
