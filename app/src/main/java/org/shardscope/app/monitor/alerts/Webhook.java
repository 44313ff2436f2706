package org.shardscope.app.monitor.alerts;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor.DiscardOldestPolicy;
import java.util.concurrent.TimeUnit;
import org.shardscope.app.monitor.series.Event;
import org.shardscope.client.support.Waiting;

/** Posts alerts as JSON, in order and in the background. Thread-safe. Its address is a secret, and is never logged. */
public final class Webhook implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger(Webhook.class.getName());
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final Duration BETWEEN_ATTEMPTS = Duration.ofSeconds(2);
    private static final int ATTEMPTS = 3;
    private static final int MOST_WAITING = 200;

    private final ExecutorService posts = new ThreadPoolExecutor(
            0,
            1,
            1,
            TimeUnit.MINUTES,
            new ArrayBlockingQueue<>(MOST_WAITING),
            Thread.ofVirtual().name("webhook").factory(),
            new DiscardOldestPolicy());
    private final String connection;
    private volatile Optional<URI> address = Optional.empty();
    private volatile Optional<String> problem = Optional.empty();

    public Webhook(String connection) {
        this.connection = connection;
    }

    /**
     * Reads an address as a user typed it.
     *
     * @throws IllegalArgumentException if it is no web address
     */
    public static URI parse(String text) {
        String rule = "A webhook is an address that starts with https:// or http://, with no user name in it.";
        try {
            URI address = new URI(text);
            if (!Set.of("http", "https").contains(String.valueOf(address.getScheme()))
                    || address.getHost() == null
                    || address.getUserInfo() != null
                    || address.getPort() > 65_535) {
                throw new IllegalArgumentException(rule);
            }
            return address;
        } catch (URISyntaxException _) {
            throw new IllegalArgumentException(rule);
        }
    }

    public void setAddress(Optional<URI> chosen) {
        address = chosen;
        problem = Optional.empty();
    }

    /** Why the latest alert was not delivered, as a sentence. */
    public Optional<String> problem() {
        return problem;
    }

    public void send(List<Event> alerts) {
        address.ifPresent(target -> alerts.forEach(alert -> posts.execute(() -> deliver(target, alert))));
    }

    private void deliver(URI target, Event alert) {
        // Chat services read "text", and take what is in angle brackets for links and mentions.
        String text = (connection + ": " + alert.text())
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;");
        String body = new ObjectMapper()
                .createObjectNode()
                .put("connection", connection)
                .put("time", Instant.ofEpochMilli(alert.time()).toString())
                .put("subject", alert.subject().name())
                .put("message", alert.text())
                .put("text", text)
                .toString();
        HttpRequest request = HttpRequest.newBuilder(target)
                .timeout(TIMEOUT)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .build();
        Optional<String> failure = post(request);
        for (int attempt = 1; failure.isPresent() && attempt < ATTEMPTS && Waiting.pause(BETWEEN_ATTEMPTS); attempt++) {
            failure = post(request);
        }
        problem = failure.map(
                reason -> "The webhook at %s did not take an alert: %s.".formatted(target.getHost(), reason));
        problem.ifPresent(sentence -> LOG.log(System.Logger.Level.WARNING, sentence));
    }

    private static Optional<String> post(HttpRequest request) {
        HttpClient http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(TIMEOUT)
                .build();
        try {
            // The body is not read, so an endless one holds nothing up.
            int status = http.send(request, HttpResponse.BodyHandlers.ofInputStream())
                    .statusCode();
            return status / 100 == 2 ? Optional.empty() : Optional.of("it answered with status " + status);
        } catch (IOException e) {
            return Optional.of("it cannot be reached (" + e.getClass().getSimpleName() + ")");
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            return Optional.of("sending was stopped");
        } finally {
            http.shutdownNow();
        }
    }

    /** What is waiting is still sent. */
    @Override
    public void close() {
        posts.shutdown();
    }

    /** After {@link #close}, for a process that is about to end. */
    public void awaitSent() throws InterruptedException {
        var _ = posts.awaitTermination(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
    }
}
