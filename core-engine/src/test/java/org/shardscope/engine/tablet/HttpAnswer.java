package org.shardscope.engine.tablet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;

public record HttpAnswer(int status, String body) {
    private static final HttpClient CLIENT =
            HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY).build();

    public static HttpAnswer get(URI server, String path) throws IOException, InterruptedException {
        return request("GET", server, path);
    }

    public static HttpAnswer request(String method, URI server, String path) throws IOException, InterruptedException {
        HttpResponse<String> response = CLIENT.send(
                HttpRequest.newBuilder(server.resolve(path))
                        .method(method, BodyPublishers.noBody())
                        .build(),
                BodyHandlers.ofString());
        return new HttpAnswer(response.statusCode(), response.body());
    }

    public JsonNode json() throws IOException {
        return new ObjectMapper().readTree(body);
    }
}
