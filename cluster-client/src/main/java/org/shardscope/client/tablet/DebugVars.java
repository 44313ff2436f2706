package org.shardscope.client.tablet;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.OptionalLong;
import java.util.Set;

/** Picks a few keys out of {@code /debug/vars}, which has hundreds, without building the rest. */
public final class DebugVars {
    private static final ObjectMapper JSON = new ObjectMapper();

    private DebugVars() {}

    public static JsonNode pick(byte[] body, Set<String> keys) throws IOException {
        ObjectNode picked = JSON.createObjectNode();
        try (JsonParser parser = JSON.createParser(body)) {
            if (parser.nextToken() == JsonToken.START_OBJECT) {
                for (String key = parser.nextFieldName(); key != null; key = parser.nextFieldName()) {
                    parser.nextToken();
                    if (keys.contains(key)) {
                        picked.set(key, parser.readValueAsTree());
                    } else {
                        parser.skipChildren();
                    }
                }
            }
        }
        return picked;
    }

    static OptionalLong counter(JsonNode node) {
        return node.isIntegralNumber() ? OptionalLong.of(node.asLong()) : OptionalLong.empty();
    }
}
