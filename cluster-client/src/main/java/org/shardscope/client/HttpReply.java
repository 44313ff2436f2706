package org.shardscope.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import java.io.IOException;

/** What a tablet or a gateway answered over HTTP. */
public final class HttpReply {
    /** vtgate keys its plans by their whole SQL. The body is in memory already, so a limit on lengths would guard nothing. */
    private static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNameLength(Integer.MAX_VALUE)
                            .maxStringLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .build();

    private final String source;
    private final int status;
    private final byte[] body;

    HttpReply(String source, int status, byte[] body) {
        this.source = source;
        this.status = status;
        this.body = body;
    }

    /** A redirect is not followed: a tablet answers an unknown path with 302. */
    public int status() {
        return status;
    }

    /** Not a copy. */
    public byte[] body() {
        return body;
    }

    public String text() {
        return new String(body, UTF_8);
    }

    public JsonNode json() throws ClusterException {
        try {
            return JSON.readTree(body);
        } catch (IOException e) {
            throw new ClusterException(source + " answered HTTP " + status + " without JSON.", e);
        }
    }
}
